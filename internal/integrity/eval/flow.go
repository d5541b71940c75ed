package eval

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// reach is how far the effect of a jump lasts.
type reach uint8

const (
	thisBranch reach = iota
	thisRound
	thisLoop
	thisFunction
)

// flow says whether, and on what conditions, the current statement runs.
type flow struct {
	guards []guard
	// dead is set while code that cannot run is evaluated, to find the assertions in it.
	dead      *evidence.Cause
	deadUntil reach
	// doubt counts the unknown conditions, loops and callbacks around the statement.
	doubt int
	// callbacks counts the functions around it that unknown code calls.
	callbacks int
	// stops counts the failures and skips so far. A branch that has one leaves no guard behind.
	stops int
	// byRow is true under a condition that the row of a table has decided.
	byRow bool
	// attempt is the innermost try block.
	attempt *attempt
}

type guard struct {
	evidence.Guard
	until reach
	// dead is true of one that is met in code that cannot run.
	dead bool
}

func (m *Machine) statement(n *tree.Node) *Term {
	switch n.Kind {
	case tree.Block:
		return m.block(n)
	case tree.Declare:
		if !n.Has(tree.Hoisted) {
			m.declareNow(n)
		}
	case tree.Assign:
		return m.assign(n)
	case tree.If:
		return m.choose(n)
	case tree.ForEach:
		m.forEach(n)
	case tree.Loop:
		m.loop(n)
	case tree.Try:
		m.try(n)
	case tree.With:
		m.with(n)
	case tree.Return:
		if value := m.Eval(n.Kid(0)); m.dead == nil {
			m.frame.results, m.frame.when = append(m.frame.results, value), append(m.frame.when, m.returnedWhen())
		}
		m.jump(n, thisFunction, "comes after a return")
	case tree.Throw:
		m.throw(n)
	case tree.Break:
		m.jump(n, thisLoop, "comes after a break")
	case tree.Continue:
		m.jump(n, thisRound, "comes after a continue")
	}
	return evidence.Void()
}

func (m *Machine) block(n *tree.Node) (value *Term) {
	if n.Has(tree.Inline) {
		return m.statements(n)
	}
	guards := len(m.guards)
	m.nested(func() { value = m.statements(n) })
	if n.Has(tree.Breakable) {
		m.land(guards, func(r reach) bool { return r == thisLoop })
	}
	return value
}

func (m *Machine) statements(block *tree.Node) *Term {
	m.hoist(block)
	value := evidence.Void()
	for _, n := range block.Kids {
		if n == nil {
			continue
		}
		floating := len(m.floating)
		value = m.Eval(n)
		if n.Is(tree.Func) {
			m.keep(n, value, len(m.closures))
		} else if n.Kind < tree.Block {
			m.discard(value, n, floating)
		}
	}
	return value
}

func (m *Machine) discard(value *Term, n *tree.Node, floating int) {
	if steps := m.test.Steps; len(steps) > 0 && steps[len(steps)-1].Term == value {
		steps[len(steps)-1].Effect = true
	}
	m.abandon(floating, m.At(n))
	m.LeaveUnused(n)
	if m.language.Discard != nil {
		m.language.Discard(m, value, m.At(n))
	}
}

func (m *Machine) jump(n *tree.Node, until reach, why string) {
	m.die(evidence.Cause{Why: why, Place: m.At(n)}, until)
}

func (m *Machine) die(cause evidence.Cause, until reach) {
	if m.dead == nil {
		m.dead, m.deadUntil = &cause, until
	}
}

// Leave ends the current function, as a call that never returns does.
func (m *Machine) Leave(why string, at evidence.Place) {
	m.die(evidence.Cause{Why: why, Place: at}, thisFunction)
}

// land ends the effect of the jumps that reach no further than here.
func (m *Machine) land(guards int, ends func(reach) bool) {
	if m.dead != nil && m.deadUntil != thisBranch && ends(m.deadUntil) {
		m.dead = nil
	}
	kept := slices.DeleteFunc(m.guards[guards:], func(g guard) bool { return ends(g.until) })
	m.guards = m.guards[:guards+len(kept)]
}

// region runs code whose jumps land at its end. In dead code they have no effect to end.
func (m *Machine) region(until reach, do func()) {
	guards, dead, deadUntil := len(m.guards), m.dead, m.deadUntil
	m.deadUntil = thisBranch
	do()
	m.land(guards, func(r reach) bool { return r <= until })
	if dead != nil {
		m.deadUntil = deadUntil
	}
}

func (m *Machine) choose(n *tree.Node) *Term {
	condition := m.lookUps(m.Eval(n.Kid(0)))
	var yes, no *Term
	m.Branch(condition, m.At(n.Kid(0)), func() { yes = m.Eval(n.Kid(1)) }, func() { no = m.Eval(n.Kid(2)) })
	switch holds, known := condition.Truth(); {
	case known && holds, yes.Same(no):
		return yes
	case known:
		return no
	case m.language.ErrorValues && yes != nil && no != nil:
		return Choose(condition, yes, no)
	}
	return evidence.New(evidence.Op, "?:", condition, yes, no)
}

// lookUps decides the parts of a condition that look for a value in a collection which is written out, and which nothing has changed.
func (m *Machine) lookUps(condition *Term) *Term {
	switch x, y := condition.Arg(0), condition.Arg(1); {
	case condition.IsOp("!"):
		if decided := m.lookUps(x); decided != x {
			return evidence.Not(decided)
		}
	case condition.IsOp("&&"), condition.IsOp("||"):
		if first, second := m.lookUps(x), m.lookUps(y); first != x || second != y {
			return evidence.Operation(condition.Text, first, second)
		}
	case condition.IsOp("contains") && x.Constant() && y.Constant() && y.Is(evidence.String):
		if x.Complete() && len(x.Args) > 0 && !m.escaped[x] {
			m.spend(len(x.Args))
			return evidence.Boolean(slices.ContainsFunc(x.Args, func(item *Term) bool { return item.Same(y) || item.Is(evidence.Pair) && item.Args[0].Same(y) }))
		}
	}
	return condition
}

// Branch runs the two arms of a condition, either of which may be nil. An arm
// that cannot be taken runs as dead code; if both can, each runs under a guard.
func (m *Machine) Branch(condition *Term, at evidence.Place, then, otherwise func()) {
	if holds, known := condition.Truth(); known {
		if !holds {
			then, otherwise = otherwise, then
		}
		guards, alive := len(m.guards), m.dead == nil
		if byRow := m.byRow; then != nil {
			m.byRow = byRow || m.InRow() && condition.At.Source == nil // a flag that is written out is no condition
			then()
			m.byRow = byRow
		}
		// A jump that a table row decides is better explained by its condition.
		if alive && m.dead != nil && len(m.guards) == guards {
			m.dead = &evidence.Cause{Why: m.dead.Why + " that is always taken", Place: at, Decided: true}
		}
		m.unreachable(evidence.Cause{Why: "is under a condition that never holds", Place: at, Decided: true}, otherwise)
		return
	}
	first := m.arm(condition, at, then)
	if first.stopped && otherwise != nil {
		otherwise() // the failure of the first arm already demands the opposite
		return
	}
	second := m.arm(evidence.Not(condition), at, otherwise)
	if first.left != nil && second.left != nil && !second.stopped {
		m.die(*first.left, min(first.until, second.until))
		return
	}
	m.guards = append(append(m.guards, first.guards...), second.guards...)
}

// outcome is how an arm ended.
type outcome struct {
	// left is set if it jumped away; stopped, if it failed or skipped.
	left    *evidence.Cause
	until   reach
	stopped bool
	// guards are what the code after the arm runs under.
	guards []guard
}

func (m *Machine) arm(condition *Term, at evidence.Place, do func()) (o outcome) {
	if do == nil {
		return o
	}
	guards, stops, dead := len(m.guards), m.stops, m.dead
	m.guards = append(m.guards, guard{Guard: evidence.Guard{Condition: condition, Place: at}, dead: dead != nil})
	m.doubt++
	do()
	m.doubt--
	o.stopped = m.stops > stops
	if dead == nil && !o.stopped {
		o.left, o.until = m.dead, m.deadUntil
		for _, inner := range m.guards[guards+1:] {
			inner.Condition = evidence.Operation("||", evidence.Not(condition), inner.Condition)
			o.guards = append(o.guards, inner)
		}
		if o.left != nil {
			o.guards = []guard{{Guard: evidence.Guard{Condition: evidence.Not(condition), Place: at}, until: o.until}}
		}
	}
	m.guards, m.stops, m.dead = m.guards[:guards], stops, dead
	return o
}

// unreachable evaluates code that cannot run, so that its assertions are known to be dead.
func (m *Machine) unreachable(cause evidence.Cause, do func()) {
	if do == nil {
		return
	}
	outer := m.flow
	m.die(cause, thisBranch)
	m.deadUntil = thisBranch
	do()
	m.flow = outer
}
