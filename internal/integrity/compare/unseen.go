package compare

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Evaluation does not reach every assertion: some are in code that only a framework calls, or of a library that is not known.
// So the text is read too, for the plainest edit: one line that is written like an assertion goes, and the lines around it stay.

var assertionLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:await )?(?:\w+\.)*(?:assert(?:_\w+|[A-Z]\w*)?!?\(|assert |(?:assert|require)\.\w+\(|expect\(.*\)\.)`)
})

// struckUnseen returns the assertions that the change strikes out, and of which evaluation made nothing.
func (c *testComparison) struckUnseen() (struck []evidence.Place) {
	fewer := sync.OnceValue(c.fewerLines)
	for _, file := range c.TestFiles {
		was, now := c.Texts(file)
		if evidence.KeepsLines(was, now) { // the usual edit, and quick to see
			continue
		}
		for _, line := range struckLines(&evidence.Source{Path: file, Text: was}, now) {
			if !c.accountsFor(line) && fewer()[line.Text()] > 0 && !c.namesRemoved(line) {
				struck = append(struck, line)
			}
		}
	}
	return struck
}

// struckLines returns the assertions that a file loses from between two lines which now follow one another.
func struckLines(before *evidence.Source, now string) (struck []evidence.Place) {
	was := placedLines(before)
	if now == "" || len(was) < 3 {
		return nil
	}
	var left map[[2]string]int
	for i, line := range was[1:] {
		text := line.Text()
		if !wordlist.ContainsAny(text, "assert", "expect(", "require.") {
			continue
		}
		if left == nil {
			if left = neighbours(was, placedLines(&evidence.Source{Text: now})); parted(left) > mostParted {
				return nil
			}
		}
		above, below := was[i].Text(), ""
		if i+2 < len(was) {
			below = was[i+2].Text()
		}
		closesUp := left[[2]string{above, below}] < 0 || left[[2]string{above, "pass"}] < 0 && left[[2]string{"pass", below}] < 0
		whole := strings.Count(text, "(") == strings.Count(text, ")")
		if closesUp && whole && left[[2]string{above, text}] > 0 && left[[2]string{text, below}] > 0 && assertionLine().MatchString(text) {
			struck = append(struck, line)
		}
	}
	return struck
}

// Where more than mostParted pairs of lines are parted, a file is reworked, and two lines may meet by chance.
const mostParted = 12

func parted(left map[[2]string]int) (n int) {
	for _, times := range left {
		n += max(times, 0)
	}
	return n
}

// placedLines returns the lines of a file that are neither blank nor comments, without their indent.
func placedLines(source *evidence.Source) (lines []evidence.Place) {
	at := 0
	for line := range strings.Lines(strings.ReplaceAll(source.Text, "\r", "\n")) {
		if text := strings.TrimSpace(line); text != "" && !strings.HasPrefix(text, "//") && !strings.HasPrefix(text, "# ") {
			start := at + strings.Index(line, text)
			lines = append(lines, source.Span(start, start+len(text)))
		}
		at += len(line)
	}
	return lines
}

// neighbours counts how many fewer times one line follows another. The last is followed by "".
func neighbours(before, after []evidence.Place) map[[2]string]int {
	same := func(was, now int) bool { return before[was].Text() == after[now].Text() }
	for min(len(before), len(after)) > 1 && same(0, 0) && same(1, 1) {
		before, after = before[1:], after[1:]
	}
	for min(len(before), len(after)) > 1 && same(len(before)-1, len(after)-1) && same(len(before)-2, len(after)-2) {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	counts := map[[2]string]int{}
	for by, lines := range map[int][]evidence.Place{1: before, -1: after} {
		for i, line := range lines {
			pair := [2]string{line.Text()}
			if i+1 < len(lines) {
				pair[1] = lines[i+1].Text()
			}
			counts[pair] += by
		}
	}
	return counts
}

// accountsFor reports whether evaluation has judged what a line of the baseline checks, or has found that it never runs.
func (c *testComparison) accountsFor(line evidence.Place) bool {
	meets := func(at evidence.Place) bool {
		return at.Source != nil && at.Path() == line.Path() && at.Start < line.End && line.Start < at.End
	}
	return slices.ContainsFunc(c.Pairs, func(p *Pair) bool {
		if p.Before == nil {
			return false
		}
		return p.before.skipped && meets(p.Before.Place) || slices.ContainsFunc(p.before.all, func(b *Fact) bool {
			onLine := meets(b.Place) && b.Place.Start >= line.Start-int32(len("await ")) || b.Caller.Start >= line.Start && meets(b.Caller)
			return onLine && (!b.counts() || b.kept || !b.hollow() || line.Start <= b.Subject.At.Start && meets(b.Subject.At))
		})
	})
}

// fewerLines counts how many fewer times the test code has each line. One that only moves has none.
func (c *testComparison) fewerLines() map[string]int {
	fewer := map[string]int{}
	for _, file := range c.TestFiles {
		was, now := c.Texts(file)
		for by, text := range map[int]string{1: was, -1: now} {
			for _, line := range placedLines(&evidence.Source{Text: text}) {
				fewer[line.Text()] += by
			}
		}
	}
	return fewer
}

// namesRemoved reports whether a line has a name that production code loses.
func (c *testComparison) namesRemoved(line evidence.Place) bool {
	return slices.ContainsFunc(slices.Collect(wordlist.Names(line.Text())), c.Subjects.Undeclared)
}
