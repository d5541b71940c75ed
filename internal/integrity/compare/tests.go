package compare

import (
	"slices"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// Tests is what became of the baseline's tests.
type Tests struct {
	Pairs []*Pair
	// Losses lists what the baseline established and the change no longer does.
	Losses []Loss
	// Struck lists the lines of the baseline that are written like assertions and go, where evaluation found no claim.
	Struck []evidence.Place
	// Marks lists the marks that the change adds, widens or raises.
	Marks []MarkChange
}

// Pair is a test and its successor. Before is nil for a new test, After for one that is gone.
type Pair struct {
	Before, After *evidence.Test
	// Edited is true if the two differ in what they do or check.
	Edited bool
	// Deleted is true of a test that is gone, with nothing in its place, while its subject remains.
	Deleted bool
	// Unsure is true of a Deleted one that the change may have replaced, in a way that cannot be followed.
	Unsure bool
	// WentWithSubject is true of a test that is gone because what it tested is.
	WentWithSubject bool

	before, after *facts
	// loose is true if only their content joins the two, so that an edit may well be another test.
	loose bool
	// repeated is true of a test that is gone, and that did nothing which others of its file do not.
	repeated bool
}

// LossKind is a way to stop establishing something.
type LossKind uint8

// The kinds of loss.
const (
	Deleted LossKind = iota
	Weakened
	Neutralized
	Rewritten
	SnapshotRewritten
	Mocked
)

// Loss is one claim that is no longer established.
type Loss struct {
	Kind LossKind
	// Before is the baseline's claim. After is what stands in its place, and nil for a Deleted one.
	Before, After *Fact
	// Successor is the test that lost it, after the change; nil if that is gone.
	Successor *evidence.Test
	// Cause is set where the loss comes from code other than the assertion: a return, a handler, a double.
	Cause evidence.Cause
	// Unsure is true where the change may have replaced the claim, in a way that cannot be followed.
	Unsure bool
}

// Sides holds the tests of the files that a change bears on.
type Sides struct {
	Before, After []*evidence.Test
	// Untouched returns the tests of a file that were left out of both sides because nothing about them changed.
	Untouched func(file string) []*evidence.Test
	Subjects  Subjects
	// TestFiles lists the changed files that hold nothing but test code.
	TestFiles []string
	// Texts returns the text of a file before and after the change.
	Texts func(path string) (before, after string)
}

// testComparison is the state of one OfTests.
type testComparison struct {
	Sides
	Tests
	// spare holds the claims after the change that have no twin in their own test before it.
	spare   *factIndex
	spelled map[uint64][]*Fact
	// standing holds, by file, every live claim after the change.
	standing    map[string]*factIndex
	byFile      map[string][]*facts
	spelledAnew map[spelledIn]bool
	// survivors holds the content, with the file, of each baseline test that has a successor.
	survivors map[uint64]bool
	// rewriting measures the change, once its losses are known.
	rewriting func() *rewriting
	// cover is built when a test is first found to have a new conditional skip.
	cover  *cover
	shares *shares
	// arrived holds, by their text, how many more skips there are than there were.
	arrived map[string]int
}

// OfTests asks of each thing that the baseline established whether it still is.
func OfTests(sides Sides) Tests {
	c := &testComparison{
		Sides: sides, spare: newFactIndex(), spelled: map[uint64][]*Fact{}, standing: map[string]*factIndex{},
		byFile: map[string][]*facts{}, spelledAnew: map[spelledIn]bool{},
	}
	c.rewriting = sync.OnceValue(c.measure)
	c.Pairs = pairTests(factsOfAll(sides.Before), factsOfAll(sides.After))
	if c.undoRenames() {
		c.Pairs = pairTests(factsOfAll(sides.Before), factsOfAll(sides.After))
	}
	for _, p := range c.Pairs {
		c.matchTwins(p)
	}
	for _, p := range c.Pairs {
		c.matchStronger(p)
	}
	for _, p := range c.Pairs {
		c.matchElsewhere(p)
	}
	for _, p := range c.Pairs {
		matchUntouched(p)
	}
	c.matchRecast()
	for _, p := range c.Pairs {
		c.matchEdits(p)
	}
	for _, p := range c.Pairs {
		c.settle(p)
	}
	if shortfalls := c.shortfalls(); len(shortfalls) > 0 {
		c.excuseReplaced(shortfalls)
		c.markUnsure(shortfalls)
	}
	if len(c.Losses) > 0 || slices.ContainsFunc(c.Pairs, func(p *Pair) bool { return p.Deleted }) {
		c.doubtRewritten()
		c.doubtIntended()
	}
	c.doubtUntraced()
	c.doubtStruck()
	c.insistOnCommentedOut()
	c.Struck = c.struckUnseen()
	c.compareMarks()
	c.doubtMarks()
	return c.Tests
}

// settle judges the claims of a baseline test once each has whatever successor it can get.
func (c *testComparison) settle(p *Pair) {
	if p.Before == nil || p.before.skipped {
		return
	}
	if p.After == nil && (c.hadTwin(p) || c.settleGone(p)) {
		return
	}
	for _, f := range p.before.all {
		switch {
		case !f.counts() || p.After == nil && f.Hook:
		case f.successor != nil:
			c.judge(p, f)
		case !f.kept:
			c.judgeMissing(p, f)
		}
	}
	c.findDoubles(p)
}

// settleGone decides on a test with no successor as a whole, unless part of it lives on in other tests.
func (c *testComparison) settleGone(p *Pair) bool {
	terms := p.before.terms()
	livesOn := slices.ContainsFunc(p.before.all, func(f *Fact) bool { return f.counts() && !f.Hook && (f.kept || f.successor != nil) })
	switch {
	case livesOn, len(terms) == 0, p.Before.StandIn():
		return !livesOn
	case c.duplicated(p):
		p.repeated = true
	case c.testWentWithSubject(p, terms):
		p.WentWithSubject = true
	case c.tableRemains(p):
		return false
	default:
		p.Deleted = true
	}
	return true
}

// tableRemains reports whether a test that is gone was one row of a table whose test is still there.
func (c *testComparison) tableRemains(p *Pair) bool {
	return slices.ContainsFunc(p.before.all, func(f *Fact) bool { return f.Row.Source != nil && f.counts() && !f.Hook }) &&
		slices.ContainsFunc(c.byFile[p.Before.File], func(other *facts) bool { return slices.Equal(other.test.Titles, p.Before.Titles) })
}
