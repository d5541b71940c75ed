package gate

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/diagnostic"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
)

// stepFindings turns what one step's tools said into findings. A step that failed gives at least one.
func (r *commandRun) stepFindings(ctx context.Context, ran runner.Ran) []finding.Finding {
	// gofmt lists the files that it would change, and exits with 0.
	failed := ran.Process.ExitCode != 0 || ran.Step.Plain && ran.Step.Calls[0].Name == "gofmt" && len(ran.Diagnostics) > 0
	if !failed {
		return r.checkedNothing(ran)
	}
	found, explained := r.diagnosed(ran)
	if explained {
		r.placeFormatting(ctx, ran.Step, found)
		return found
	}
	f := r.aboutStep(r.code(), ran, fmt.Sprintf("%s exited with %d", r.command.Name, ran.Process.ExitCode))
	if ran.Process.Signal != "" {
		f.Summary = r.command.Name + " was ended by " + ran.Process.Signal
	}
	if len(ran.Preview) > 0 {
		f.Summary = summary(f.Summary + ": " + r.relativise(strings.TrimSpace(diagnostic.Headline(ran.Preview))))
	}
	f.File, f.Line = r.firstPlace(ran)
	if script.Plays([]script.Step{ran.Step}, script.Tests) && len(ran.Results.Tests) == 0 && saysNoTests(ran.Preview) {
		f.Code, f.Summary = finding.NoTestsRan, r.command.Name+" found no test"
	}
	return append(found, f)
}

var anyPlace = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([^\s("']+\.\w+)(?::|", line )(\d+)`) })

// firstPlace returns the first line of the project that a failure's output names, as a stack trace would.
func (r *commandRun) firstPlace(ran runner.Ran) (file string, line int) {
	for _, match := range anyPlace().FindAllStringSubmatch(strings.Join(ran.Preview, "\n"), -1) {
		if file = r.tree(ran.Step.Dir).Exact(match[1]); file != "" {
			line, _ = strconv.Atoi(match[2])
			break
		}
	}
	return file, line
}

func saysNoTests(output []string) bool {
	text := strings.ToLower(strings.Join(output, "\n"))
	return slices.ContainsFunc([]string{"no test files found", "no tests found", "no tests ran", "deselected in"}, func(s string) bool { return strings.Contains(text, s) })
}

func (r *commandRun) checkedNothing(ran runner.Ran) []finding.Finding {
	for _, d := range ran.Diagnostics {
		if d.Kind == diagnostic.NothingChecked && len(ran.Step.Calls) > 0 && len(ran.Results.Gaps)+len(ran.Results.Tests) == 0 {
			return []finding.Finding{r.aboutStep(r.code(), ran, r.command.Name+" checked nothing: "+d.Message)}
		}
	}
	return nil
}

// diagnosed returns the findings of a failed step, and whether they account for its failure.
func (r *commandRun) diagnosed(ran runner.Ran) (found []finding.Finding, explained bool) {
	dir := ran.Step.Dir
	if len(ran.Step.Calls) > 0 {
		dir = ran.Step.Calls[0].Dir
	}
	tree, formatter := r.tree(dir), ran.Step.Plain && ran.Step.Calls[0].Role == script.Formats
	placed := func(d diagnostic.Diagnostic) bool { return d.Name != "" && tree.File(d.Name) != "" }
	// Warnings fail a step only where they are all that it has, as under ESLint's --max-warnings.
	onlyWarnings := ran.Step.Plain && ran.Step.Calls[0].Has("--max-warnings") &&
		!slices.ContainsFunc(ran.Diagnostics, func(d diagnostic.Diagnostic) bool { return d.Kind != diagnostic.Warning })
	seen := map[string]bool{}
	occurrences := map[string]int{}
	foreign := false
	for _, d := range ran.Diagnostics {
		if d.Kind == diagnostic.Warning && !onlyWarnings || d.Kind == diagnostic.NothingChecked || d.Kind == diagnostic.Missing {
			continue
		}
		file := ""
		if d.Name != "" && formatter {
			// A formatter also walks into ignored and vendored files, which are no part of the project.
			if file = tree.Exact(d.Name); file == "" && r.onDisk(dir, d.Name) || goIgnores(file) {
				foreign = true
				continue
			}
		} else if placed(d) {
			file = tree.File(d.Name)
		}
		// What an unknown command or a test prints is a diagnostic only if it names one of our files.
		if file == "" && d.Kind != diagnostic.BelowFloor && !speaksForItself(ran.Step, d) {
			continue
		}
		f := r.diagnosticFinding(ran.Step, d, file, formatter)
		key := f.Place() + f.Summary
		if f.Code == finding.FormatFailed || d.Kind == diagnostic.Unformatted {
			key = cmp.Or(file, key)
		}
		if !seen[key] {
			seen[key] = true
			occurrences[f.Fingerprint]++
			f.Fingerprint = finding.Fingerprint(f.Code, f.File, f.Fingerprint, strconv.Itoa(occurrences[f.Fingerprint]))
			found = append(found, f)
		}
	}
	slices.SortStableFunc(found, func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(r.distance(a.File), r.distance(b.File)), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	// What was not read may hold a touched file, and a crash is no verdict on the files before it.
	complete := !ran.Partial && ran.Process.ExitCode <= 2 || ran.Process.ExitCode == exitBlackCannotParse
	return found, slices.ContainsFunc(found, failing) || complete && (len(found) > 0 || foreign)
}

const exitBlackCannotParse = 123

// distance puts the change's own files first, and findings with no file last.
func (r *commandRun) distance(file string) int {
	switch {
	case r.touched[file]:
		return 0
	case file != "":
		return 1
	}
	return 2
}

func speaksForItself(step script.Step, d diagnostic.Diagnostic) bool {
	return slices.ContainsFunc(step.Calls, func(c script.Call) bool { return c.Role != script.Tests }) ||
		strings.Contains(d.Output[0], " [ERROR] ")
}

func (r *commandRun) diagnosticFinding(step script.Step, d diagnostic.Diagnostic, file string, formatter bool) finding.Finding {
	message := r.relativise(d.Message)
	f := finding.Finding{
		Code: r.codeOf(step), Summary: summary(message), File: file, Evidence: r.evidence(d.Output), Reproduce: r.reproduceStep(step),
	}
	if file != "" {
		f.Line, f.Column = d.Line, d.Column
	}
	switch {
	case d.Kind == diagnostic.BelowFloor:
		f.Code, f.Summary = finding.CoverageBelowFloor, summary("The project's own threshold is not met: "+message)
	case d.Kind == diagnostic.Unformatted && message == "":
		f.Summary = cmp.Or(file, d.Name) + " is not formatted"
	}
	// Angular names no place for a bundle over its budget, so the budget stands for it.
	if settings := path.Join(step.Dir, "angular.json"); file == "" && strings.Contains(message, "maximum budget") {
		if f.Line = r.lineHolding(settings, `"budgets"`); f.Line > 0 {
			f.File = settings
		}
	}
	if file != "" && f.Line == 0 {
		f.Line = r.firstAddedLine(file)
	}
	identity := r.sourceLine(file, f.Line)
	if formatter && file != "" {
		identity = r.source(file)
		r.rateFormatting(&f, step.Calls[0])
	}
	f.Fingerprint = finding.Fingerprint(f.Code, file, r.command.Name, stable(message), identity)
	return f
}
