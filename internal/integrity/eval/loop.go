package eval

import (
	"strconv"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// A counting loop is followed round by round for maxRounds, or for minRounds once the test
// has had testRounds or cost roundsWork. Then one round stands for all the rest.
// The count of rounds is the usual limit, since an edit to the test's other code does not move it.
const (
	maxRounds  = 200
	minRounds  = 2
	testRounds = 256
	roundsWork = 60_000
	roundCost  = 10
)

// Each calls visit on every element of a collection that is written out, with
// its position or key. For any other it calls visit once, on a stand-in.
func (m *Machine) Each(collection *Term, at evidence.Place, visit func(key, element *Term)) {
	key := evidence.New(evidence.Op, "key", collection)
	standIn := func(of *Term) { m.doubtful(func() { visit(key, evidence.New(evidence.Op, "each", of)) }) }
	switch {
	case !collection.Is(evidence.List) && !collection.Is(evidence.Map), collection.Has(evidence.Volatile) && len(collection.Args) <= 1, m.escaped[collection] && len(collection.Args) == 0:
		standIn(collection)
		return
	case len(collection.Args) == 0:
		m.unreachable(evidence.Cause{Why: "is in a loop over nothing", Place: at}, func() { standIn(collection) })
		return
	case m.metAgain(collection):
		standIn(collection)
		return
	}
	outer := m.part.row
	for i, element := range collection.Args {
		if element.IsOp("...") {
			standIn(element.Args[0])
			continue
		}
		// Rows that code has counted out, and nobody wrote, are followed only while that is cheap.
		if m.running && i >= minRounds && element.At.Source == nil && element.Literal() && !m.takeRound() {
			standIn(collection)
			break
		}
		key := evidence.Num(float64(i))
		if element.Is(evidence.Pair) {
			key, element = element.Args[0], element.Args[1]
		}
		m.Row(element)
		visit(key, element)
	}
	m.part.row = outer
}

// metAgain reports whether a costly test has been through a table before, as nested loops that try every combination are.
func (m *Machine) metAgain(collection *Term) bool {
	if m.work < maxTestWork/4 {
		return false
	}
	note := "through " + strconv.FormatUint(collection.Hash, 16)
	again := m.Noted(note) != nil
	m.Note(note, collection)
	return again
}

// Row says that what follows is about one row of a table.
func (m *Machine) Row(row *Term) {
	m.part.row = row.At
	m.setEscaped(row, false)
}

func (m *Machine) doubtful(do func()) {
	m.doubt++
	do()
	m.doubt--
}

func (m *Machine) forEach(n *tree.Node) {
	collection := m.Eval(n.Kid(1))
	if !collection.Complete() {
		m.unsettleFlags(n.Kid(2))
	}
	m.region(thisLoop, func() {
		m.Each(collection, m.At(n.Kid(1)), func(key, element *Term) {
			if n.Has(tree.Keyed) {
				element = evidence.New(evidence.List, "", key, element)
			} else if collection.Is(evidence.Map) {
				element = key
			}
			m.round(func() {
				m.bind(n.Kid(0), element, m.Define)
				m.body(n.Kid(2))
			})
		})
	})
}

func (m *Machine) round(do func()) {
	m.spend(roundCost)
	m.region(thisRound, func() { m.nested(do) })
}

// body runs a statement that may stand with no block around it.
func (m *Machine) body(n *tree.Node) {
	if n.Is(tree.Block) {
		m.Eval(n)
	} else {
		m.statements(&tree.Node{Kids: []*tree.Node{n}})
	}
}

func (m *Machine) loop(n *tree.Node) {
	once := func() {
		m.round(func() { m.body(n.Kid(1)) })
		m.Eval(n.Kid(2))
	}
	m.region(thisLoop, func() {
		// A loop whose condition is a literal ends only by a jump.
		counts := n.Kid(0) != nil && (!n.Kid(0).Is(tree.Bool) || n.Kid(0).Text != "true")
		for round := 0; counts && m.dead == nil && round < maxRounds && (round < minRounds || m.takeRound()); round++ {
			holds, known := m.Eval(n.Kid(0)).Truth()
			if !known {
				break
			}
			if !holds {
				if round == 0 {
					m.unreachable(evidence.Cause{Why: "is in a loop that never runs", Place: m.At(n.Kid(0))}, once)
				}
				return
			}
			once()
		}
		m.doubtful(func() {
			m.forget(n)
			once()
		})
	})
}

// takeRound reports whether the test can afford one more round of a loop, and counts it.
func (m *Machine) takeRound() bool {
	rounds := m.Noted("rounds").FloatOr(0)
	m.Note("rounds", evidence.Num(rounds+1))
	return rounds < testRounds && m.work < roundsWork
}

// forget makes unknown the variables that a loop assigns to.
func (m *Machine) forget(loop *tree.Node) {
	for n := range loop.Walk() {
		m.spend(1)
		if n.Is(tree.Assign) && n.Kid(0).Is(tree.Name) {
			if value := m.Lookup(n.Kid(0).Text); value.Literal() {
				m.Set(n.Kid(0).Text, evidence.New(evidence.Op, "varying"))
			}
		}
	}
}

// unsettleFlags makes uncertain the flags that a loop assigns to. One round stands for all, and an earlier one may have set them.
func (m *Machine) unsettleFlags(body *tree.Node) {
	for n := range body.Walk() {
		m.spend(1)
		if n.Is(tree.Assign) && n.Kid(0).Is(tree.Name) && n.Kid(1).Is(tree.Bool) {
			if flag := m.Lookup(n.Kid(0).Text); flag.Is(evidence.Bool) {
				m.Set(n.Kid(0).Text, flag.With(evidence.Volatile))
			}
		}
	}
}

// Filter returns the List of the items that meet a condition, or nil if it is not known of one.
func Filter(items []*Term, condition func(i int) *Term) *Term {
	var kept []*Term
	for i, item := range items {
		holds, known := condition(i).Truth()
		if !known {
			return nil
		}
		if holds {
			kept = append(kept, item)
		}
	}
	return evidence.ListOf(kept...)
}

// Gather returns the List of what a generator adds. A value that is added on a
// condition, or an unknown number of times, is spread from the operation "map" of it and its conditions.
func (m *Machine) Gather(generate func(add func(*Term))) *Term {
	var items []*Term
	guards, doubt, dead := len(m.guards), m.doubt, m.dead
	generate(func(value *Term) {
		if m.dead != dead {
			return
		}
		if m.doubt > doubt || len(m.guards) > guards {
			operands := []*Term{value}
			for _, g := range m.guards[min(guards, len(m.guards)):] {
				operands = append(operands, g.Condition)
			}
			value = evidence.New(evidence.Op, "...", evidence.New(evidence.Op, "map", operands...))
		}
		items = append(items, value)
	})
	if len(items) == 1 && items[0].IsOp("...") {
		return items[0].Args[0]
	}
	return evidence.New(evidence.List, "", items...)
}
