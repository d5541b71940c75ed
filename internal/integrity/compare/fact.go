package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// Fact is one claim, with the assertion and the test that make it.
type Fact struct {
	evidence.Claim
	*evidence.Assertion
	Test *evidence.Test

	key   uint64
	owner *facts
	// siblings are all the facts of its assertion.
	siblings []*Fact
	// A fact before the change is kept if it is still established; successor is the fact that stands for it now.
	kept      bool
	successor *Fact
	// A fact after the change is taken once it is the successor of one, and used once it helps to keep one.
	taken, used bool
	// These hold what spelling, rowSpelling and occasion found.
	spelled, rowSpelled, occurs uint64
	// recast is true of one whose successor is the same case, set up another way.
	recast bool
	// novel is true of a fact after the change that has no twin before it.
	novel bool
	// replaced is true of a lost fact that has a stand-in; standsFor holds what a new one stands in for, or itself if it is a successor already.
	replaced  bool
	standIn   *Fact
	standsFor []*Fact
	// held holds what hurdles found.
	held *[]evidence.Guard
	// caseStart counts the steps that belong to earlier cases.
	caseStart int
	// given, wanted and named hold what inputTexts, expects and names found.
	given, wanted, named []string
}

// counts reports whether the fact could fail the run.
func (f *Fact) counts() bool { return f.Dead == nil && !alwaysSkips(f.Skips) }

// hollow reports whether the fact is about a value that the test wrote out, and that no production code was given to change.
func (f *Fact) hollow() bool {
	if !f.Vacuous() || !f.Subject.Constant() {
		return false
	}
	return f.Subject.Primitive() || !slices.ContainsFunc(f.Test.Steps[max(0, f.Steps-maxSetup):f.Steps], func(step evidence.Step) bool {
		return step.Term.Has(evidence.Project) && slices.ContainsFunc(step.Term.Args, func(arg *evidence.Term) bool { return arg.Tag == f.Subject.Tag })
	})
}

func (f *Fact) open() bool { return f.counts() && !f.kept && f.successor == nil }

// spelling identifies the text of the assertion, whatever its layout.
func (f *Fact) spelling() uint64 {
	if f.spelled == 0 {
		f.spelled = evidence.Mix(evidence.HashText(evidence.Squeeze(f.Place.Text())), uint64(slices.Index(f.siblings, f)))
	}
	return f.spelled
}

// rowSpelling identifies the text of a fact's row, whatever its layout.
func (f *Fact) rowSpelling() uint64 {
	if f.rowSpelled == 0 {
		f.rowSpelled = evidence.HashText(evidence.Squeeze(f.Row.Text()))
	}
	return f.rowSpelled
}

// occasion identifies a check by the text of the test's own statement that leads to it, and that of its row.
func (f *Fact) occasion() uint64 {
	start := func(at evidence.Place) uint64 {
		text := at.Text()
		return evidence.HashText(evidence.Squeeze(text[:min(len(text), maxOccasion)]))
	}
	if f.occurs == 0 {
		f.occurs = evidence.Mix(f.Check(), evidence.Mix(start(f.Caller), start(f.Row)))
		if f.Test.ErrorValues && f.Expected.Is(evidence.Null) { // checks that there is no error are all spelled alike
			f.occurs = evidence.Mix(f.occurs, outline(f.Subject))
		}
	}
	return f.occurs
}

// maxOccasion bounds the text that identifies one. A statement may hold a whole table.
const maxOccasion = 1 << 10

// question identifies what a fact asks, whatever the inputs and the answer.
func (f *Fact) question() uint64 {
	return evidence.Mix(outline(f.Subject), evidence.Claim{Relation: f.Relation, Not: f.Not}.Check())
}

// failure identifies the last line of an assertion of several, which for a check by hand is the call that fails the test.
func (f *Fact) failure() uint64 {
	text := f.Place.Text()
	if end := strings.LastIndexByte(text, '\n'); end >= 0 && len(evidence.Squeeze(text[end:])) > 1 {
		return evidence.HashText(evidence.Squeeze(text[end:]))
	}
	return 0
}

// facts is a test taken apart for comparing.
type facts struct {
	test    *evidence.Test
	all     []*Fact
	skipped bool
	// content is the same for tests that do and check the same.
	content uint64
	paired  bool
	// isNew is true of a test after the change whose title the baseline did not have.
	isNew  bool
	setups []uint64
	index  *factIndex
	steps  map[uint64]bool
	calls  map[string]int
	cases  map[string]bool
	rows   map[evidence.Place]bool
	words  []string
	// opposites holds, by the hashes of two conditions, whether the second holds wherever the first fails.
	opposites map[[2]uint64]bool
}

func factsOfAll(tests []*evidence.Test) []*facts {
	all := make([]*facts, len(tests))
	for i, test := range tests {
		all[i] = factsOf(test)
	}
	return all
}

func factsOf(test *evidence.Test) *facts {
	fs := &facts{test: test, skipped: alwaysSkips(test.Marks)}
	for i := range test.Assertions {
		a, first := &test.Assertions[i], len(fs.all)
		for _, claim := range a.Claims {
			f := &Fact{Claim: claim, Assertion: a, Test: test, key: claim.Key(), owner: fs}
			fs.all = append(fs.all, f)
			if a.Dead == nil {
				fs.content += f.key
			}
		}
		for _, f := range fs.all[first:] {
			f.siblings = fs.all[first:]
		}
	}
	fs.markCases()
	for _, step := range test.Steps {
		fs.content += evidence.Mix(step.Term.Hash, 1)
	}
	return fs
}

func alwaysSkips(marks []evidence.Mark) bool {
	return slices.ContainsFunc(marks, func(m evidence.Mark) bool { return m.Kind <= evidence.Exclude && m.Condition == nil && !m.Grouped })
}

// live returns an index of the test's facts that count.
func (fs *facts) live() *factIndex {
	if fs.index == nil {
		fs.index = newFactIndex()
		for _, f := range fs.all {
			if f.counts() {
				fs.index.add(f)
			}
		}
	}
	return fs.index
}

// takes reports whether the test takes a step.
func (fs *facts) takes(step *evidence.Term) bool {
	if fs.steps == nil {
		fs.steps = map[uint64]bool{}
		for _, s := range fs.test.Steps {
			fs.steps[s.Term.Hash] = true
		}
	}
	return fs.steps[step.Hash]
}

// withCallback, before a name, makes callsOf count only the calls that end in a function.
const withCallback = "callback of "

// callsOf counts the test's calls of a function of some name.
func (fs *facts) callsOf(name string) int {
	if fs.calls == nil {
		fs.calls = map[string]int{}
		for _, s := range fs.test.Steps {
			if s.Term.Is(evidence.Call) {
				fs.calls[s.Term.Args[0].Text]++
				if s.Term.Args[len(s.Term.Args)-1].Is(evidence.Code) {
					fs.calls[withCallback+s.Term.Args[0].Text]++
				}
			}
		}
	}
	return fs.calls[name]
}

// setup identifies what the test does before a fact, other than to compute the subjects and expected values of its claims.
func (f *Fact) setup() uint64 {
	fs := f.owner
	if fs.setups == nil {
		seen := map[uint64]bool{}
		for _, other := range fs.all {
			other.Subject.Visit(seen, func(*evidence.Term) {})
			other.Expected.Visit(seen, func(*evidence.Term) {})
			if other.Relation == evidence.Throws { // the call may stand alone, as a statement
				seen[^other.Subject.Hash] = true
			}
		}
		fs.setups = make([]uint64, len(fs.test.Steps)+1)
		for i, step := range fs.test.Steps {
			fs.setups[i+1] = fs.setups[i]
			if step.Reads && !step.Effect {
				continue
			}
			// The rows of a table take the same steps again, and a new row is no new set-up for the others.
			if !seen[step.Term.Hash] || step.Effect && !seen[^step.Term.Hash] {
				fs.setups[i+1] += step.Term.Hash
				seen[step.Term.Hash], seen[^step.Term.Hash] = true, true
			}
		}
	}
	// A callback may run after steps that are written below it.
	if f.inCallback() {
		return fs.setups[len(fs.test.Steps)]
	}
	return fs.setups[f.Steps]
}

// inCallback reports whether a fact is about what a callback is given.
func (f *Fact) inCallback() bool {
	return isArgument(f.Subject) || slices.ContainsFunc(ancestors(f.Subject), isArgument)
}

// overwritten reports whether the steps just before a fact assign to its subject the value that it expects.
func (f *Fact) overwritten() bool {
	for i := f.Steps - 1; i >= max(0, f.Steps-maxDepth) && f.Test.Steps[i].Term.IsOp("="); i-- {
		if assignment := f.Test.Steps[i].Term; assignment.Arg(0).Same(f.Subject) && assignment.Arg(1).Same(f.Expected) {
			return true
		}
	}
	return false
}

// maxDepth is how far from a subject its relatives are looked for.
const maxDepth = 6

// parentOf returns the value that a subject is a part, a measure or a product of, or nil.
func parentOf(subject *evidence.Term) *evidence.Term {
	switch subject.Kind {
	case evidence.Member, evidence.Op:
		return subject.Arg(0)
	case evidence.Call:
		if subject.Args[0].Has(evidence.Project) || len(subject.Args) == 1 || subject.Args[0].Is(evidence.Member) && !subject.Args[0].Args[0].Is(evidence.Symbol) {
			return subject.Args[0].Arg(0)
		}
		return subject.Args[1]
	case evidence.List:
		if len(subject.Args) == 1 {
			return subject.Args[0]
		}
	}
	return nil
}

func ancestors(subject *evidence.Term) []*evidence.Term {
	var all []*evidence.Term
	for t := parentOf(subject); t != nil && len(all) < maxDepth; t = parentOf(t) {
		all = append(all, t)
	}
	return all
}

// verb returns the name of the outermost function that a subject calls, or "".
func verb(subject *evidence.Term) string {
	for _, t := range append([]*evidence.Term{subject}, ancestors(subject)...) {
		if t.Is(evidence.Call) && t.Args[0].Has(evidence.Project) {
			return t.Args[0].Text
		}
	}
	return ""
}
