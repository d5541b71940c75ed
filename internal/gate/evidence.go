package gate

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/diagnostic"
	"github.com/vanmarkic/agent-verifier/internal/gate/locate"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
)

// Limits on what one gate reports. The log has the rest.
const (
	maxFindings = 50
	maxWarnings = 10
	maxSummary  = 300
)

// aboutStep makes a finding of a step as a whole.
func (r *commandRun) aboutStep(code finding.Code, ran runner.Ran, what string) finding.Finding {
	// Without a parser for the output, any number in it may be a timing.
	cause := strings.Map(func(c rune) rune {
		if '0' <= c && c <= '9' {
			return -1
		}
		return c
	}, stable(r.relativise(diagnostic.Headline(ran.Preview))))
	return finding.Finding{
		Code: code, Summary: summary(r.relativise(what)), Reproduce: r.reproduceStep(ran.Step),
		Evidence:    r.evidence(diagnostic.Shorten(ran.Preview, r.Preview)),
		Fingerprint: finding.Fingerprint(code, "", r.command.Name, r.command.Run, cause),
	}
}

func summary(s string) string { return text.Cut(strings.Join(strings.Fields(s), " "), maxSummary) }

func (r *commandRun) evidence(lines []string) string {
	return strings.Join(diagnostic.Clip(strings.Split(r.relativise(strings.Join(lines, "\n")), "\n"), r.Preview), "\n")
}

// preview shows the failures of a gate, and not the banner before them.
func (r *commandRun) preview(findings []finding.Finding) []string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, strings.Split(f.Evidence, "\n")...)
	}
	return diagnostic.Clip(lines, r.Preview)
}

// abridge keeps the first findings, and says on the last of them how many more there are.
func abridge(found []finding.Finding, limit int) []finding.Finding {
	if more := len(found) - limit; more > 0 {
		found = found[:limit]
		found[limit-1].Summary += fmt.Sprintf(" (and %d more in the log)", more)
	}
	return found
}

// relativise takes the place of the tree out of a tool's text, since that differs between machines and runs.
func (r *commandRun) relativise(s string) string {
	root := r.Space.Root()
	return strings.NewReplacer("file://"+filepath.ToSlash(root)+"/", "", root+string(filepath.Separator), "", filepath.ToSlash(root)+"/", "").Replace(s)
}

// volatile matches what differs between two runs of the same failure: temporary
// paths, times, durations, addresses, ports, process ids, random ids and line numbers.
var volatile = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(` + regexp.QuoteMeta(os.TempDir()) + `|/tmp|/var/folders)[/\\]\S*|\d{4}-\d\d-\d\d[T ][\d:.]+|` +
		`\b[\d.]+ ?([nµum]?s|sec|seconds?)\b|0x[0-9a-f]{6,}|:\d+|\(\d{3,}\)|\bline \d+|` +
		`\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b[0-9a-f]{16,}\b`)
})

func stable(s string) string {
	return strings.Join(strings.Fields(volatile().ReplaceAllString(s, "")), " ")
}

func (r *commandRun) tree(dir string) *locate.Tree {
	if r.trees[dir] == nil {
		r.trees[dir] = &locate.Tree{Files: r.Change.Head, Root: r.Space.Root(), Dir: dir}
	}
	return r.trees[dir]
}

// onDisk reports whether a name that a tool printed is a file, though perhaps an ignored one.
func (r *commandRun) onDisk(dir, name string) bool {
	if !filepath.IsAbs(name) {
		name = filepath.Join(r.Space.Root(), path.Join(dir, name))
	}
	_, err := os.Lstat(name)
	return err == nil
}

// sourceLines returns a file's lines. One that cannot be read only makes a fingerprint coarser.
func (r *commandRun) sourceLines(file string) []string {
	if _, ok := r.sources[file]; !ok {
		data, _ := fs.ReadFile(r.Change.Head, file)
		r.sources[file] = strings.Split(string(change.Text(data)), "\n")
	}
	return r.sources[file]
}

// sourceLine returns a line's code without its layout.
func (r *commandRun) sourceLine(file string, line int) string {
	if lines := r.sourceLines(file); line >= 1 && line <= len(lines) {
		return bare(lines[line-1])
	}
	return ""
}

// lineHolding returns the first line of a file that holds some text, or 0.
func (r *commandRun) lineHolding(file, text string) int {
	return 1 + slices.IndexFunc(r.sourceLines(file), func(line string) bool { return strings.Contains(line, text) })
}

func (r *commandRun) source(file string) string { return bare(strings.Join(r.sourceLines(file), "")) }

// bare drops from code what a formatter may add or change.
func bare(code string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune(" \t\r\n;,'\"", c) {
			return -1
		}
		return c
	}, code)
}

func (r *commandRun) addedLines(file string) []int {
	if _, ok := r.added[file]; !ok && r.touched[file] {
		r.added[file], _ = r.Change.AddedLines(file) // With none, the baseline's own run still decides.
	}
	return r.added[file]
}

// firstAddedLine places a finding whose tool names only a file.
func (r *commandRun) firstAddedLine(file string) int {
	if lines := r.addedLines(file); len(lines) > 0 {
		return lines[0]
	}
	return 1
}
