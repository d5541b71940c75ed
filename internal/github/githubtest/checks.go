package githubtest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"unicode/utf8"
)

// CheckRun is a check run as the Server holds it.
type CheckRun struct {
	ID         int    `json:"id"`
	Name       string `json:"name"`
	HeadSHA    string `json:"head_sha"`
	ExternalID string `json:"external_id"`
	Status     string `json:"status"`
	Conclusion string `json:"conclusion"`
	Output     struct {
		Title       string       `json:"title"`
		Summary     string       `json:"summary"`
		Annotations []Annotation `json:"annotations"`
	} `json:"output"`
}

// Annotation is one of a CheckRun's.
type Annotation struct {
	Path        string `json:"path"`
	StartLine   int    `json:"start_line"`
	EndLine     int    `json:"end_line"`
	StartColumn int    `json:"start_column"`
	Level       string `json:"annotation_level"`
	Title       string `json:"title"`
	Message     string `json:"message"`
}

// Checks returns the check runs, oldest first.
func (s *Server) Checks() []*CheckRun {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.checks)
}

// decode reads a request, and says which documented rule it breaks.
func decode(r *http.Request) (run CheckRun, broken string) {
	if json.NewDecoder(r.Body).Decode(&run) != nil {
		return run, "Problems parsing JSON"
	}
	output := run.Output
	switch {
	case run.Name == "":
		return run, "name is missing"
	case run.Status == "completed" && run.Conclusion == "",
		!slices.Contains([]string{"", "success", "failure", "neutral", "cancelled", "skipped", "timed_out", "action_required"}, run.Conclusion):
		return run, "conclusion is invalid"
	case (output.Title != "" || output.Summary != "" || output.Annotations != nil) && (output.Title == "" || output.Summary == ""):
		return run, "output needs a title and a summary"
	case len(output.Summary) > 65535:
		return run, "summary is too long"
	case len(output.Annotations) > 50:
		return run, "no more than 50 annotations are allowed"
	}
	for _, a := range output.Annotations {
		if a.Path == "" || a.StartLine < 1 || a.EndLine < a.StartLine || a.StartColumn != 0 && a.EndLine != a.StartLine ||
			a.Message == "" || len(a.Message) > 64<<10 || utf8.RuneCountInString(a.Title) > 255 ||
			!slices.Contains([]string{"notice", "warning", "failure"}, a.Level) {
			return run, "an annotation is invalid"
		}
	}
	return run, ""
}

func (s *Server) createCheck(r *http.Request) (int, any) {
	run, broken := decode(r)
	if broken != "" || run.HeadSHA == "" {
		return refuse(http.StatusUnprocessableEntity, cmp.Or(broken, "head_sha is missing"))
	}
	run.ID = len(s.checks) + 1
	s.checks = append(s.checks, &run)
	return http.StatusCreated, object{"id": run.ID}
}

func (s *Server) check(r *http.Request) *CheckRun {
	if id := number(r.PathValue("id")); id >= 1 && id <= len(s.checks) {
		return s.checks[id-1]
	}
	return nil
}

func (s *Server) updateCheck(r *http.Request) (int, any) {
	run := s.check(r)
	update, broken := decode(r)
	switch {
	case run == nil:
		return refuse(http.StatusNotFound, "Not Found")
	case broken != "":
		return refuse(http.StatusUnprocessableEntity, broken)
	}
	run.Status, run.Conclusion = cmp.Or(update.Status, run.Status), cmp.Or(update.Conclusion, run.Conclusion)
	if update.Output.Title != "" {
		update.Output.Annotations = append(run.Output.Annotations, update.Output.Annotations...)
		run.Output = update.Output
	}
	return http.StatusOK, object{"id": run.ID}
}

func (s *Server) listAnnotations(r *http.Request) (int, any) {
	run := s.check(r)
	if run == nil {
		return refuse(http.StatusNotFound, "Not Found")
	}
	var list []any
	for _, a := range run.Output.Annotations {
		list = append(list, a)
	}
	return http.StatusOK, list
}

func (s *Server) listChecks(r *http.Request) (int, any) {
	runs := slices.DeleteFunc(slices.Clone(s.checks), func(run *CheckRun) bool {
		return run.HeadSHA != r.PathValue("sha") || run.Name != cmp.Or(r.FormValue("check_name"), run.Name)
	})
	return http.StatusOK, object{"total_count": len(runs), "check_runs": runs}
}
