package github_test

import (
	"context"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/github"
	"github.com/vanmarkic/agent-verifier/internal/github/githubtest"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/verdict"
)

var head = strings.Repeat("a", 40)

func connect(t *testing.T) (*githubtest.Server, *github.Client) {
	t.Helper()
	server := githubtest.NewServer(t)
	client, err := github.NewClient(server.APIURL, githubtest.Repository, githubtest.Token)
	if err != nil {
		t.Fatal(err)
	}
	client.Backoff = time.Millisecond
	return server, client
}

func TestCheckIsPostedOnceWhateverFails(t *testing.T) {
	var findings []finding.Finding
	for line := range 170 {
		findings = append(findings, finding.Finding{
			Code: finding.TestSkipped, File: "a.test.ts", Line: line, EndLine: line + line%2, Column: 3, Summary: strings.Repeat("é", 50000),
		})
	}
	annotations := github.Annotations(verdict.Decide(report.Report{}, findings))
	now, soon := map[string]string{"Retry-After": "0"}, strconv.FormatInt(time.Now().Unix(), 10)
	for name, c := range map[string]struct {
		faults         []*githubtest.Fault
		runs, posted   int
		wantConclusion string
	}{
		"no fault":                {nil, 1, 170, "failure"},
		"created, then 500":       {[]*githubtest.Fault{{Match: "POST", Times: 1, Status: 500, Applied: true}}, 1, 170, "failure"},
		"500 on creation":         {[]*githubtest.Fault{{Match: "POST", Times: 2, Status: 500}}, 1, 170, "failure"},
		"batch applied, then 500": {[]*githubtest.Fault{{Match: "PATCH", Skip: 2, Times: 1, Status: 500, Applied: true}}, 1, 170, "failure"},
		"500 on a batch":          {[]*githubtest.Fault{{Match: "PATCH", Skip: 1, Times: 2, Status: 502}}, 1, 170, "failure"},
		"429":                     {[]*githubtest.Fault{{Match: "PATCH", Times: 2, Status: 429, Header: now}}, 1, 170, "failure"},
		"limit spent": {[]*githubtest.Fault{{Match: "PATCH", Times: 1, Status: 403,
			Header: map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": soon}}}, 1, 170, "failure"},
		"422 on a batch": {[]*githubtest.Fault{{Match: "PATCH", Skip: 1, Times: 1, Status: 422}}, 1, 50, "failure"},
		"cannot tell what arrived": {[]*githubtest.Fault{
			{Match: "PATCH", Times: 1, Status: 500}, {Match: "/annotations", Status: 500},
		}, 1, 0, "failure"},
		"read-only token":     {[]*githubtest.Fault{{Status: 403}}, 0, 0, ""},
		"always 500":          {[]*githubtest.Fault{{Status: 500}}, 0, 0, ""},
		"an hour's 429":       {[]*githubtest.Fault{{Status: 429, Header: map[string]string{"Retry-After": "3600"}}}, 0, 0, ""},
		"429 that names none": {[]*githubtest.Fault{{Status: 429, Times: 2}}, 0, 0, ""},
	} {
		t.Run(name, func(t *testing.T) {
			server, client := connect(t)
			server.Faults = c.faults
			ctx, cancel := context.WithTimeout(t.Context(), 55*time.Second)
			defer cancel()
			unposted, err := client.StartCheck(ctx, "check", head).Finish(ctx, github.Outcome{
				Conclusion: "failure", Title: "title", Summary: "summary", Annotations: annotations,
			})
			if len(unposted) != 170-c.posted || (err == nil) != (c.posted == 170) || ctx.Err() != nil {
				t.Errorf("%d are left over, want %d: %v", len(unposted), 170-c.posted, err)
			}
			runs := server.Checks()
			if len(runs) != c.runs {
				t.Fatalf("%d check runs, want %d", len(runs), c.runs)
			}
			for _, run := range runs {
				if len(run.Output.Annotations) != c.posted || run.Conclusion != c.wantConclusion || run.HeadSHA != head || run.Output.Summary != "summary" {
					t.Errorf("%d annotations, conclusion %q, summary %q", len(run.Output.Annotations), run.Conclusion, run.Output.Summary)
				}
				for i, a := range run.Output.Annotations {
					if a.StartLine != annotations[i].Line {
						t.Fatalf("annotation %d is on line %d, want %d", i, a.StartLine, annotations[i].Line)
					}
				}
			}
		})
	}
}

func TestCheckEndsEvenIfItsSummaryIsRefused(t *testing.T) {
	server, client := connect(t)
	outcome := github.Outcome{Conclusion: "success", Title: "title", Summary: strings.Repeat("é", 40000)}
	if _, err := client.StartCheck(t.Context(), "check", head).Finish(t.Context(), outcome); err != nil || server.Checks()[0].Conclusion != "success" {
		t.Errorf("%v: %+v", err, server.Checks()[0])
	}
}

func TestTokenDoesNotFollowARedirectToAnotherServer(t *testing.T) {
	server, client := connect(t)
	other := githubtest.NewServer(t)
	location := other.APIURL + "/repos/" + githubtest.Repository + "/pulls/7"
	server.Faults = []*githubtest.Fault{{Status: 307, Header: map[string]string{"Location": location}}}
	if _, err := client.Acceptances(t.Context(), github.Event{PullRequest: 7}, nil, false); err == nil || other.Requests("") > 0 {
		t.Errorf("%v, after %d requests to the other server", err, other.Requests(""))
	}
}

func TestAnnotationsComeInOrderOfUse(t *testing.T) {
	r := report.Report{Coverage: &report.Coverage{}}
	for i := range 40 {
		r.Coverage.Uncovered = append(r.Coverage.Uncovered, report.Range{File: "new.ts", Start: 100 * i, End: 100*i + i})
	}
	var got []string
	for _, a := range github.Annotations(verdict.Decide(r, []finding.Finding{
		{Code: finding.FormatFailed, File: "old.ts", Severity: finding.Info},
		{Code: finding.TestDeleted, File: "gone.ts"},
		{Code: finding.LintFailed, File: "a.ts", Line: 2},
		{Code: finding.TestSkipped, File: "a.test.ts", Line: 3},
		{Code: finding.TypecheckFailed, File: "a.ts", Line: 4},
	})) {
		got = append(got, fmt.Sprint(a.Level, " ", a.Title, " ", a.Line))
	}
	want := "failure TYPECHECK_FAILED 4, failure TEST_SKIPPED 3, warning TEST_DELETED 1, failure LINT_FAILED 2, " +
		"notice Not covered 3900, notice Not covered 3800, notice Not covered 3700, notice Not covered 3600, notice Not covered 3500"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %v", got)
	}
}

func TestLogKeepsTextAsText(t *testing.T) {
	var out strings.Builder
	log := github.Log{To: &out}
	log.Group("a\n::error::b", "  ::error::c\r::error::d ##[error]e\x1b[2J")
	for range 2 {
		log.Annotate([]github.Annotation{{Level: github.Failure, Title: "T", Path: "a,line=9::b%0A", Line: 1, EndLine: 1, Message: "x\n::y"}})
	}
	annotation := `::error title=T,file=a%2Cline=9%3A%3Ab%250A,line=1,endLine=1::x%0A:\:y` + "\n"
	want := `::group::a%0A:\:error::b` + "\n" + `  :\:error::c\r::error::d ##\[error]e\x1b[2J` + "\n::endgroup::\n" + annotation + annotation
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

func TestWhoCanAccept(t *testing.T) {
	a, b := strings.Repeat("a", 24), strings.Repeat("b", 24)
	for name, c := range map[string]struct {
		review      githubtest.Review
		allowAuthor bool
		want        []string
	}{
		"writer":          {githubtest.Review{Login: "writer", State: "APPROVED", Body: "Fine.\r\n/accept " + a + ", " + strings.ToUpper(b) + " as agreed\r\n"}, false, []string{a, b}},
		"admin's comment": {githubtest.Review{Login: "admin", State: "COMMENTED", Body: "```\ncode\n```\n/accept " + a}, false, []string{a}},
		"allowed author":  {githubtest.Review{Login: "author", State: "COMMENTED", Body: "/accept " + a}, true, []string{a}},
		"author":          {review: githubtest.Review{Login: "Author", State: "COMMENTED", Body: "/accept " + a}},
		"reader":          {review: githubtest.Review{Login: "reader", State: "APPROVED", Body: "/accept " + a}},
		"stranger":        {review: githubtest.Review{Login: "stranger", State: "APPROVED", Body: "/accept " + a}},
		"deleted account": {review: githubtest.Review{State: "APPROVED", Body: "/accept " + a}},
		"bot":             {githubtest.Review{Login: "writer", Bot: true, State: "APPROVED", Body: "/accept " + a}, true, nil},
		"dismissed":       {review: githubtest.Review{Login: "writer", State: "DISMISSED", Body: "/accept " + a}},
		"pending":         {review: githubtest.Review{Login: "writer", State: "PENDING", Body: "/accept " + a}},
		"only mentioned": {review: githubtest.Review{Login: "writer", State: "APPROVED", Body: strings.ReplaceAll(
			"I will not /accept X\n> /accept X\n````\n```\n/accept X\n````\n<!--\n/accept X\n-->\n    /accept X\n/accept X0\n/accept all", "X", a)}},
	} {
		t.Run(name, func(t *testing.T) {
			server, client := connect(t)
			server.Permissions = map[string]string{"writer": "write", "admin": "admin", "author": "write", "Author": "write", "reader": "read"}
			// The review that counts is on the second page.
			server.Pulls[7] = &githubtest.Pull{Author: "author", Reviews: append(make([]githubtest.Review, 120), c.review)}
			want := map[string]string{}
			for _, fingerprint := range c.want {
				want[fingerprint] = c.review.Login
			}
			got, err := client.Acceptances(t.Context(), github.Event{PullRequest: 7}, nil, c.allowAuthor)
			if err != nil || !maps.Equal(got, want) {
				t.Errorf("got %v, %v; want %v", got, err, want)
			}
		})
	}
}

func TestAcceptanceFollowsTheCommits(t *testing.T) {
	server, client := connect(t)
	server.Permissions["writer"] = "write"
	for id, pull := range []githubtest.Pull{{Head: head}, {MergedAs: []string{"older"}}, {MergedAs: []string{"unrelated"}}} {
		pull.Author, pull.Reviews = "author", []githubtest.Review{{Login: "writer", State: "APPROVED", Body: fmt.Sprintf("/accept %024d", id)}}
		server.Pulls[id+1] = &pull
	}
	for landed, want := range map[bool]int{false: 2, true: 1} {
		got, err := client.Acceptances(t.Context(), github.Event{Head: head, Landed: landed}, []string{head, "older"}, false)
		if err != nil || len(got) != want || got[fmt.Sprintf("%024d", 1)] == "" {
			t.Errorf("landed %t: %v, %v", landed, got, err)
		}
	}
	server.Faults = []*githubtest.Fault{{Match: "/permission", Status: 500}}
	if got, err := client.Acceptances(t.Context(), github.Event{PullRequest: 1, Author: "author"}, nil, false); err == nil || len(got) > 0 {
		t.Errorf("with no answer about the permission: %v, %v", got, err)
	}
}

func FuzzEventNamesCommitsOrFails(f *testing.F) {
	f.Add("push", `{"ref": "refs/heads/main", "before": "--help", "repository": {"default_branch": "main"}}`)
	f.Add("push", `{"deleted": true}`)
	f.Add("pull_request", `{"pull_request": null}`)
	f.Add("merge_group", `{"merge_group": {"head_sha": "`+head+`", "base_sha": "`+head+`", "head_ref": "a/pr-99999999999999999999-a"}}`)
	f.Add("issue_comment", `{}`)
	f.Fuzz(func(t *testing.T, name, payload string) {
		e, err := github.ParseEvent(name, []byte(payload), head)
		if err == nil && !e.Deleted && (!github.IsCommitID(e.Head) || e.Base != "" && !github.IsCommitID(e.Base)) {
			t.Errorf("%+v", e)
		}
	})
}
