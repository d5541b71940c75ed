package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// swap is a literal that an edit replaces with another.
type swap struct{ from, to *evidence.Term }

// rewords reports whether a swap is of one sentence for another that starts the same.
func (s swap) rewords() bool {
	const opening = 3
	from, to := strings.Fields(s.from.Text), strings.Fields(s.to.Text)
	return min(len(from), len(to)) > opening && slices.Equal(from[:opening], to[:opening])
}

// searches reports whether a subject is the result of looking for something in a text, so that its argument is an expectation.
func searches(subject *evidence.Term) bool {
	return subject.Is(evidence.Call) && wordlist.Has("indexOf index Index find count Count", subject.Args[0].Text)
}

// maxSwapWork bounds the walk over two terms, whose shared parts could be met again and again.
const maxSwapWork = 2000

// substitutions lists how two terms differ, and reports whether that is in literals alone.
func substitutions(before, after *evidence.Term) (swaps []swap, ok bool) {
	work := 0
	var walk func(b, a *evidence.Term) bool
	walk = func(b, a *evidence.Term) bool {
		work++
		switch {
		case b.Same(a):
			return true
		case b == nil || a == nil || work > maxSwapWork:
			return false
		case b.Primitive() && (a.Primitive() || a.Is(evidence.Regex)), b.Literal() && a.Literal() && len(b.Args) != len(a.Args):
			swaps = append(swaps, swap{b, a})
			return true
		case b.Kind != a.Kind || b.Text != a.Text || len(b.Args) != len(a.Args) || b.Is(evidence.Code):
			return false
		}
		for i := range b.Args {
			if !walk(b.Args[i], a.Args[i]) {
				return false
			}
		}
		return true
	}
	ok = walk(before, after)
	return swaps, ok
}

// otherInputs reports whether two terms differ, and in literals alone.
func otherInputs(before, after *evidence.Term) bool {
	swaps, ok := substitutions(before, after)
	return ok && len(swaps) > 0
}

// follows reports whether an expected value changes only as the inputs do.
func follows(before, after *evidence.Term, inputs []swap) bool {
	outputs, ok := substitutions(before, after)
	for _, output := range outputs {
		text := strings.ToLower(output.from.Text)
		for _, input := range inputs {
			// A path shows in the output without what leads up to it.
			if from, to := strings.TrimLeft(input.from.Text, "./"), strings.TrimLeft(input.to.Text, "./"); from != "" {
				text = strings.ReplaceAll(text, strings.ToLower(from), strings.ToLower(to))
			}
		}
		ok = ok && output.from.Primitive() && text == strings.ToLower(output.to.Text)
	}
	return ok
}

// loosensQuery reports whether a text that an element was looked up by becomes a pattern that matches more.
func loosensQuery(s swap) bool {
	exact, pattern := evidence.Claim{Subject: s.from, Expected: s.from}, evidence.Claim{Subject: s.from, Relation: evidence.Matches, Expected: s.to}
	return s.from.Is(evidence.String) && s.to.Is(evidence.Regex) && evidence.Implies(exact, pattern) &&
		len(strings.Trim(s.to.Text, "(?i)^$")) < len(s.from.Text)-len(s.from.Text)/8
}

// easierCase reports whether a calls the same function as b on a case that is empty or, where
// the code is the same, on one that leaves out part of b's input and adds nothing.
func (c *testComparison) easierCase(b, a *Fact) bool {
	was, now := source(b.Subject), source(a.Subject)
	if !was.Is(evidence.Call) || !now.Is(evidence.Call) || !was.Args[0].Has(evidence.Project) || !was.Args[0].Same(now.Args[0]) ||
		!b.Expected.Literal() || !a.Expected.Literal() || b.setup() != a.setup() {
		return false
	}
	before, after := evidence.New(evidence.List, "", was.Args[1:]...), evidence.New(evidence.List, "", now.Args[1:]...)
	telling := func(t *evidence.Term) bool {
		return t.Primitive() && t.Text != "" && t.Text != "0" && !t.Is(evidence.Null)
	}
	had, has := count(before, telling), count(after, telling)
	if !after.Literal() || has >= had {
		return false
	}
	seen := map[uint64]bool{}
	before.Visit(seen, func(*evidence.Term) {})
	adds := count(after, func(t *evidence.Term) bool { return telling(t) && !seen[t.Hash] }) > 0
	return has == 0 && len(now.Args) > 1 || !adds && !c.Subjects.Changed(b.Test)
}

// echoesInput reports whether an expected value is edited just as an input of its test is.
func echoesInput(p *Pair, b, a *Fact) bool {
	return p.After != nil && b.echoes(a, p.after) && a.echoes(b, p.before)
}

// echoes reports whether a fact expects words that its counterpart does not, and all are inputs of steps that the counterpart's test does not take.
func (f *Fact) echoes(other *Fact, test *facts) bool {
	var own []*evidence.Term
	for _, step := range f.Test.Steps[max(0, f.Steps-maxSetup):f.Steps] {
		if !test.takes(step.Term) && !f.Expected.Mentions(step.Term) {
			own = append(own, step.Term)
		}
	}
	words := func(texts []string) []string { return wordlist.Split(strings.Join(texts, " ")) }
	given, shared := words(describing(own, isValue)), words(other.expects())
	if len(given) == 0 || len(given)*len(shared) > maxSearched {
		return false
	}
	differing := slices.DeleteFunc(words(f.expects()), func(word string) bool { return slices.Contains(shared, word) })
	return len(differing) > 0 && !slices.ContainsFunc(differing, func(word string) bool { return !slices.Contains(given, word) })
}

// effects counts what the test does for a fact's case. Unlike its set-up, that tells a step that is repeated.
func effects(f *Fact) (n int) {
	for _, step := range f.setupSteps() {
		if step.Effect {
			n++
		}
	}
	return n
}
