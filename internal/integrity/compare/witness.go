package compare

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// A skip may seem new only because its earlier form was not understood, or because it is paired with the wrong row.
// So evaluation needs the text as a second witness: the change must write the skip, and take none away from the same test.

// doubtMarks lowers the skips and exclusions that the text does not bear out, and those that another run may make up for.
func (c *testComparison) doubtMarks() {
	for i := range c.Marks {
		change := &c.Marks[i]
		mark := change.After
		if mark.Kind > evidence.Exclude || change.Unsure {
			continue
		}
		var had []*evidence.Term
		if change.Test != nil {
			had = skipConditions(change.Test.Marks)
		}
		switch {
		case mark.Surely != nil && (mark.Surely.IsFalse() || !mark.Surely.Constant() && covered(mark.Surely, had)):
			change.Unsure = true
		case mark.Kind != evidence.Exclude:
			c.weighSkip(change, had)
		case mark.Grouped && change.Test != nil: // an old tag that settings now leave out is judged with those
			change.Doubtful = change.Doubtful || c.stoodAsItIs(*change)
		}
	}
}

// weighSkip weighs a skip against the conditions that its test had.
func (c *testComparison) weighSkip(change *MarkChange, had []*evidence.Term) {
	mark := change.After
	if change.Test == nil { // it takes nothing away that ran
		change.Unsure = change.Doubtful
		return
	}
	isNew := !slices.ContainsFunc(change.Test.Marks, func(old evidence.Mark) bool { return writtenAlike(old, mark) })
	if isNew && mark.Condition != nil {
		lost := linesLost(withDecorators(change.Test.Place), withDecorators(change.Successor.Place))
		asksTheSame := func(line string) bool { return strings.HasPrefix(line, "if ") && hasAllNames(line, mark.Condition) }
		respelled := len(had) == 0 && (slices.ContainsFunc(lost, saysSkip) || slices.ContainsFunc(lost, asksTheSame))
		change.Doubtful = change.Doubtful || respelled || c.stoodAsItIs(*change) || readsRow(mark.Condition)
		change.Unsure = respelled && hasAllNames(strings.Join(lost, "\n"), mark.Condition)
	}
	change.Unsure = change.Unsure || change.Doubtful && (!c.arrives(mark) && len(had) == 0 && change.Test.File != change.Successor.File ||
		slices.ContainsFunc(change.Test.Marks, func(old evidence.Mark) bool { return c.rewords(old, mark) }))
}

// rewords reports whether a conditional skip keeps the reason or the names of an earlier one and asks nothing new of the machine.
func (c *testComparison) rewords(old, now evidence.Mark) bool {
	if old.Condition == nil || now.Condition == nil || flipsFlag(old.Condition, now.Condition) || runsCode(now.Condition) {
		return false
	}
	reason := phrase().FindString(old.Place.Text())
	alike := reason != "" && reason == phrase().FindString(now.Place.Text()) || hasAllNames(old.Condition.String(), now.Condition)
	return alike && !asksMachineAnew(old.Condition, now.Condition)
}

// phrase matches a string that is a phrase or a link.
var phrase = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"[^"\n]*\w[ /]\w[^"\n]*"|'[^'\n]*\w[ /]\w[^'\n]*'`)
})

// runsCode reports whether a condition puts a question to production code, as a test would.
func runsCode(condition *evidence.Term) bool {
	return count(condition, func(t *evidence.Term) bool {
		return t.Is(evidence.Call) && len(t.Args) > 1 && t.Args[0].Has(evidence.Project)
	}) > 0
}

// skipWords are in the code that keeps a test from running or from failing.
const skipWords = "skip skipif importorskip xfail ignore disabled enabled assume except"

func saysSkip(code string) bool {
	head, _, _ := strings.Cut(code, "(")
	return slices.ContainsFunc(wordlist.Split(head), func(word string) bool { return wordlist.Has(skipWords, word) })
}

// stoodAsItIs reports whether the change leaves a mark between the lines that it stood between, and gives its test no new call of it.
func (c *testComparison) stoodAsItIs(change MarkChange) bool {
	at := change.After.Place
	sameTest := evidence.Squeeze(withDecorators(change.Test.Place)) == evidence.Squeeze(withDecorators(change.Successor.Place))
	if at.End == 0 || !sameTest && !strings.Contains(withDecorators(change.Test.Place), at.Text()) {
		return false
	}
	lines := at.WholeLines()
	around := at.Source.Span(min(max(0, int(lines.Start)-1), openerOf(at)), min(len(at.Source.Text), int(lines.End)+2)).WholeLines().Text()
	was, now := c.Texts(at.Path())
	return strings.Count(was, around) >= max(1, strings.Count(now, around))
}

// withDecorators returns the text of a test, with the lines that stand directly above it.
func withDecorators(test evidence.Place) string {
	if test.Source == nil {
		return ""
	}
	above := test.Source.Text[max(0, test.Start-leadUp):test.Start]
	if gap := strings.LastIndex(above, "\n\n"); gap >= 0 {
		return above[gap:] + test.Text()
	}
	return test.Text()
}

// linesLost returns the lines of a text that another does not have.
func linesLost(was, now string) (lost []string) {
	for line := range strings.Lines(was[:min(len(was), maxSearched)]) {
		if line = strings.TrimSpace(line); !strings.Contains(now, line) {
			lost = append(lost, line)
		}
	}
	return lost
}

// readsRow reports whether a condition is about a row or a file that the source does not show, so that it may hold only for new ones.
func readsRow(condition *evidence.Term) bool {
	return count(condition, func(t *evidence.Term) bool { return t.IsOp("each") || t.IsOp("unset") || isArgument(t) }) > 0
}

// hasAllNames reports whether a text has each name, library and string that a condition asks about, other than the names of types.
func hasAllNames(text string, condition *evidence.Term) bool {
	names := textsOf([]*evidence.Term{condition}, func(t *evidence.Term) bool {
		return isName(t) || t.Is(evidence.Module) || t.Is(evidence.String) && !wordlist.Has("undefined function object", t.Text)
	})
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !strings.Contains(text, name) })
}
