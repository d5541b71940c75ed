package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// conditionRenamed reports whether a mark was there before, on a constant, a function or a build flag that production code has only renamed.
func (c *testComparison) conditionRenamed(p *Pair, mark evidence.Mark) bool {
	return mark.Condition != nil && slices.ContainsFunc(skipConditions(p.Before.Marks), func(was *evidence.Term) bool {
		budget := maxAbout
		return c.sameButNames(was, mark.Condition, &budget)
	})
}

// sameButNames reports whether two terms differ only in names that are renamed. It looks at no more parts than a budget allows.
func (c *testComparison) sameButNames(was, now *evidence.Term, budget *int) bool {
	if *budget--; was.Same(now) || *budget < 0 {
		return was.Same(now)
	}
	old, oldNot := buildFlag(was)
	flag, not := buildFlag(now)
	if old != "" && flag != "" {
		opposite := flag == "no_"+old || old == "no_"+flag
		replaced := c.Subjects.Undeclared(old) || strings.Contains(flag, old)
		return opposite == (oldNot != not) && replaced && c.Subjects.Declares(flag)
	}
	sameName := was.Text == now.Text
	if !sameName && isName(now) && now.Has(evidence.Project) {
		sameName = c.Subjects.Undeclared(was.Text) && !c.Subjects.Removed(was) && c.Subjects.Introduces(now)
	}
	return was.Kind == now.Kind && sameName && slices.EqualFunc(was.Args, now.Args, func(a, b *evidence.Term) bool { return c.sameButNames(a, b, budget) })
}

// buildFlag returns the option or feature of the build that a condition asks for or against; or "".
func buildFlag(condition *evidence.Term) (flag string, not bool) {
	if not = condition.IsOp("!"); not {
		condition = condition.Args[0]
	}
	if !condition.IsOp("contains") || condition.Args[0].Text != "cfg" {
		return "", false
	}
	return strings.Trim(strings.TrimPrefix(condition.Args[1].Text, "feature="), `"`), not
}
