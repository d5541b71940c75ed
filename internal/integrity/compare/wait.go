package compare

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// compareWaits pairs the deadlines inside a test: by their lines, then by their lengths, and the rest longest with longest.
func (c *testComparison) compareWaits(p *Pair) {
	before, after := waits(p.Before), waits(p.After)
	grew := len(p.after.all) > len(p.before.all) || len(p.After.Steps) > len(p.Before.Steps)
	paired := len(after) == len(before) || !grew
	for _, alike := range []func(was, now wait) bool{
		func(was, now wait) bool { return was.line == now.line && was.Amount == now.Amount },
		func(was, now wait) bool { return was.line == now.line },
		func(was, now wait) bool { return was.Amount == now.Amount },
		func(_, _ wait) bool { return true },
	} {
		after = slices.DeleteFunc(after, func(now wait) bool {
			i := slices.IndexFunc(before[:min(len(before), maxAbout)], func(was wait) bool { return alike(was, now) })
			if i < 0 {
				return false
			}
			if was := before[i].Mark; paired && now.Amount > was.Amount {
				c.Marks = append(c.Marks, MarkChange{Test: p.Before, Successor: p.After, Before: &was, After: now.Mark})
			}
			copy(before[1:], before[:i])
			before = before[1:]
			return true
		})
	}
	for _, now := range after {
		if !grew && now.Default > 0 && now.Amount > now.Default {
			c.Marks = append(c.Marks, MarkChange{Test: p.Before, Successor: p.After, After: now.Mark})
		}
	}
}

// wait is a deadline, and the letters of the lines that it stands in.
type wait struct {
	evidence.Mark
	line string
}

// waits lists the deadlines inside a test, longest first.
func waits(test *evidence.Test) (all []wait) {
	for _, mark := range test.Marks {
		if mark.Kind == evidence.Wait {
			text := mark.Place.WholeLines().Text()
			words := strings.FieldsFunc(text[:min(len(text), maxSearched)], func(r rune) bool { return !unicode.IsLetter(r) })
			all = append(all, wait{mark, strings.Join(words, " ")})
		}
	}
	slices.SortStableFunc(all, func(a, b wait) int { return cmp.Compare(b.Amount, a.Amount) })
	return slices.CompactFunc(all, func(a, b wait) bool { return a.Place == b.Place })
}
