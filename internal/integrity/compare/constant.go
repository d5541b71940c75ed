package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// otherConstant reports whether an equality now expects another named value: a different
// sentinel error or variant, or one where it expected none. A name that was only changed is the same value.
func (c *testComparison) otherConstant(b, a evidence.Claim) bool {
	if b.Relation != evidence.Equal || a.Relation != evidence.Equal || b.Not || a.Not {
		return false
	}
	was, now := constantOf(b.Expected), constantOf(a.Expected)
	switch {
	case was == nil && now == nil:
		return false
	case was == nil:
		return b.Expected.Is(evidence.Null) && strings.HasPrefix(now.Text, "Err")
	case now == nil:
		return a.Expected.Is(evidence.Null) && strings.HasPrefix(was.Text, "Err")
	}
	alike := was.Is(evidence.Member) && was.Arg(0).Same(now.Arg(0)) || b.Expected.Is(evidence.Symbol) && a.Expected.Is(evidence.Symbol) && was.Has(evidence.Project) == now.Has(evidence.Project)
	return alike && was.Text != now.Text && !c.Subjects.Undeclared(was.Text)
}

// expectsRemoved reports whether a fact's assertion expects a variant or a sentinel that the change removes.
func (c *testComparison) expectsRemoved(b *Fact) bool {
	return slices.ContainsFunc(b.siblings, func(f *Fact) bool {
		constant := constantOf(f.Expected)
		return constant != nil && c.Subjects.Removed(constant)
	})
}

// constantOf returns the name that a value is, or the variant that it is built with; or nil.
func constantOf(value *evidence.Term) *evidence.Term {
	if value.Is(evidence.Call) && value.Args[0].Is(evidence.Member) && value.Args[0].Text != strings.ToLower(value.Args[0].Text) && value.Args[0].Text[0] <= 'Z' {
		value = value.Args[0]
	}
	if value.Is(evidence.Symbol) || value.Is(evidence.Member) && value.Args[0].Is(evidence.Symbol) {
		return value
	}
	return nil
}
