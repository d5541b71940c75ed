package gate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/diagnostic"
	"github.com/vanmarkic/agent-verifier/internal/gate/process"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
)

// testFindings reports each test that failed or did not finish, and each file that broke outside its tests.
func (r *commandRun) testFindings() []finding.Finding {
	var found []finding.Finding
	for _, broken := range r.outcome.Broken {
		found = append(found, r.brokenFinding(broken))
	}
	// A test that fails because its subtest does is no second failure.
	parents := map[string]bool{}
	key := func(file string, titles []string) string { return file + "\x00" + strings.Join(titles, "\x00") }
	bad := slices.DeleteFunc(slices.Clone(r.outcome.Tests), func(t runner.Test) bool { return t.Status == runner.Passed || t.Status == runner.Skipped })
	for _, test := range bad {
		for n := 1; n < len(test.Titles); n++ {
			parents[key(test.File, test.Titles[:n])] = true
		}
	}
	for _, status := range []runner.Status{runner.Failed, runner.Unfinished} {
		for _, test := range bad {
			if test.Status == status && !parents[key(test.File, test.Titles)] {
				found = append(found, r.testFinding(test))
			}
		}
	}
	return found
}

func (r *commandRun) testFinding(test runner.Test) finding.Finding {
	cause := r.relativise(gist(test.Message))
	f := finding.Finding{
		Code: finding.TestFailed, File: test.File, Line: cmp.Or(runner.LineIn(test.Message, test.File), test.Line),
		Summary: title(test) + " fails", Evidence: r.evidence(withoutLibraryFrames(test.Message)), Reproduce: r.reproduceCommand(),
	}
	if test.Status == runner.Unfinished {
		f.Summary, cause = title(test)+" did not finish", ""
	}
	if cause != "" {
		f.Summary += ": " + cause
	}
	if len(test.Rerun) > 0 {
		f.Reproduce = r.reproduce(test.Dir, test.Rerun)
	}
	// Masked before it is cut, or the start of a secret in a title would show.
	f.Summary = summary(process.Mask(f.Summary, r.job.Secrets))
	f.Fingerprint = finding.Fingerprint(f.Code, f.File, strings.Join(test.Titles, "\x00"), stable(cause), r.sourceLine(f.File, f.Line))
	return f
}

func (r *commandRun) brokenFinding(broken runner.Broken) finding.Finding {
	lines := withoutLibraryFrames(broken.Message)
	tree := r.tree(r.job.Dir())
	f := finding.Finding{Code: finding.TestFailed, Evidence: r.evidence(lines), Reproduce: r.reproduceCommand()}
	cause := gist(broken.Message)
	if f.File = r.tree(".").Exact(broken.Path); f.File != "" {
		f.Line = max(runner.LineIn(broken.Message, f.File), 1)
	}
	// A compiler's message names the real place.
	var reader diagnostic.Reader
	for _, line := range lines {
		reader.Line(line)
	}
	if at := slices.IndexFunc(reader.Found, func(d diagnostic.Diagnostic) bool { return d.Name != "" && tree.File(d.Name) != "" }); at >= 0 && f.File == "" {
		d := reader.Found[at]
		f.File, f.Line, f.Column, cause = tree.File(d.Name), d.Line, d.Column, d.Message
	}
	cause = r.relativise(cause)
	f.Summary = summary("The tests of " + cmp.Or(broken.Path, r.command.Name) + " could not run: " + cause)
	f.Fingerprint = finding.Fingerprint(f.Code, f.File, broken.Path, stable(cause))
	return f
}

// incompleteResults reports a run that exited with 0 and did not show that any test, or every test, ran.
func (r *commandRun) incompleteResults(last runner.Ran) []finding.Finding {
	if !r.outcome.Tested {
		return nil
	}
	for _, step := range r.outcome.Steps {
		if len(step.Results.Gaps) > 0 || len(r.outcome.Gaps) == 0 && script.Plays([]script.Step{step.Step}, script.Tests) {
			last = step
		}
	}
	ran := slices.ContainsFunc(r.outcome.Tests, func(t runner.Test) bool { return t.Status != runner.Skipped })
	switch {
	case len(r.outcome.Gaps) > 0 && ran:
		return []finding.Finding{r.aboutStep(finding.TestFailed, last, "The results of "+r.command.Name+" are incomplete: "+r.outcome.Gaps[0])}
	case len(r.outcome.Gaps) > 0:
		return []finding.Finding{r.aboutStep(finding.NoTestsRan, last, "Nothing shows that "+r.command.Name+" ran a test: "+r.outcome.Gaps[0])}
	case !ran:
		return []finding.Finding{r.aboutStep(finding.NoTestsRan, last, r.command.Name+" ran no test")}
	}
	return nil
}

func title(test runner.Test) string { return `Test "` + strings.Join(test.Titles, " > ") + `"` }

// innermost returns the most deeply nested test with a status.
func innermost(tests []runner.Test, status runner.Status) (found runner.Test, ok bool) {
	for _, test := range tests {
		if test.Status == status && len(test.Titles) > len(found.Titles) {
			found, ok = test, true
		}
	}
	return found, ok
}

// causes matches, best first, the line of a message that says what went wrong: as
// pytest marks it, as testify labels it, as an error names itself, or after the place that Go and Rust print.
var causes = sync.OnceValue(func() []*regexp.Regexp {
	const rest = `(.*:\n\s*.*|.*)`
	return []*regexp.Regexp{
		regexp.MustCompile(`(?m)^E +` + rest),
		regexp.MustCompile(`(?m)^\s*Error: {2,}\t` + rest),
		regexp.MustCompile(`(?m)^(?:thread .* panicked at .*\n|\s*\S+\.go:\d+(?::\d+)?: )(\S.*)`),
		regexp.MustCompile(`(?m)^\s*(\w*Error(?: \[\w+\])?: .*:\n\s*.*|\w*Error(?: \[\w+\])?: .*|panic: .*)`),
		regexp.MustCompile(`(\S.*)`),
	}
})

func gist(message string) string {
	for _, cause := range causes() {
		if match := cause.FindStringSubmatch(message); match != nil {
			return strings.TrimSpace(match[1])
		}
	}
	return ""
}

func withoutLibraryFrames(message string) []string {
	return slices.DeleteFunc(strings.Split(message, "\n"), func(line string) bool {
		frame := strings.HasPrefix(strings.TrimSpace(line), "at ")
		return frame && (strings.Contains(line, "node_modules") || strings.Contains(line, "node:") || strings.Contains(line, "<anonymous>)"))
	})
}
