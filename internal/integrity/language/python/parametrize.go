package python

import (
	"maps"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// maxCombinations bounds the product of stacked tables. Past it, each row is tried with stand-ins for the other tables.
const maxCombinations = 1000

// table is the rows that one decorator, or one fixture, gives a test.
type table struct {
	// names is empty where a row is passed by position.
	names []string
	// whole is true where a row is one value, and not a tuple of them.
	whole bool
	// indirect holds the names whose value goes to the fixture of that name.
	indirect []string
	rows     *term
	at       evidence.Place
}

// choice is one row from each table.
type choice struct {
	values, params map[string]*term
	positional     []*term
	marks          []*term
}

func tableOf(decorator *term) (t table, ok bool) {
	args := arguments(decorator)
	t.at = decorator.At
	switch function := nameOf(decorator); {
	case function == "pytest.mark.parametrize":
		names := argument(args, 0, "argnames")
		t.rows, t.names = argument(args, 1, "argvalues"), namesIn(names)
		t.whole = len(t.names) == 1 && names.Is(evidence.String)
		if t.indirect = namesIn(args.Keyword("indirect")); args.Keyword("indirect").IsTrue() && len(t.indirect) == 0 {
			t.indirect = t.names
		}
	case strings.HasSuffix(function, "parameterized.expand"):
		t.rows = args.At(0)
	case strings.HasSuffix(function, "parameterized.parameters"), function == "ddt.data":
		t.rows = evidence.ListOf(args...)
	}
	return t, t.rows != nil
}

func namesIn(t *term) (names []string) {
	for _, part := range t.OneOrMore() {
		if part.Is(evidence.String) {
			names = slices.AppendSeq(names, wordlist.Names(part.Text))
		}
	}
	return names
}

// with returns the choice extended by a row.
func (ch choice) with(t table, row *term) choice {
	if mark := row.Arg(0); len(arguments(row)) == 1 && mark.Is(evidence.Call) && strings.HasPrefix(nameOf(mark), "pytest.mark.") {
		// Before pytest 4, a mark was applied to its row.
		ch.marks, row = slices.Concat(ch.marks, []*term{mark}), row.Args[1]
	}
	values := []*term{row}
	switch {
	case nameOf(row) == "pytest.param":
		values = arguments(row).Positional()
		ch.marks = slices.Concat(ch.marks, arguments(row).Keyword("marks").OneOrMore())
	case t.whole:
	case row.Is(evidence.List):
		values = row.Args
	case len(t.names) > 0:
		values = nil
	}
	if len(t.names) == 0 {
		ch.positional = slices.Concat(ch.positional, values)
	}
	ch.values, ch.params = maps.Clone(ch.values), maps.Clone(ch.params)
	for i, name := range t.names {
		value := evidence.Select(row, evidence.Num(float64(i)).Text)
		if i < len(values) {
			value = values[i]
		}
		if slices.Contains(t.indirect, name) {
			ch.params[name] = value
		} else {
			ch.values[name] = value
		}
	}
	return ch
}

// test declares a function once for each combination of its rows.
func (c *collector) test(g *group, title string, function *term, marks []evidence.Mark) {
	own := c.m.Decorators(function)
	slices.Reverse(own)
	decorators := slices.Clip(own)
	for outer := g; outer != nil; outer = outer.parent {
		decorators = append(decorators, outer.decorators...)
	}
	var tables []table
	asked := needs(function)
	for _, decorator := range decorators {
		asked = append(asked, usedFixtures(decorator)...)
		if t, ok := tableOf(decorator); ok {
			tables = append(tables, t)
		}
	}
	tables = g.fixtures.tables(asked, tables)
	marks = append(marks, c.marks(own)...)
	combine(c.m, tables, func(ch choice) {
		c.m.Test(title, function.At, slices.Concat(marks, c.marks(ch.marks)), func() {
			c.m.Takes(needs(function))
			captureShared(c.m, eval.Definition(function))
			(&request{m: c.m, group: g, choice: ch}).run(function, decorators, len(own))
		})
	})
}

// captureShared keeps unknown the counters and flags that a test's inner functions declare nonlocal or global.
func captureShared(m *eval.Machine, test *tree.Node) {
	for n := range test.Kid(1).Walk() {
		if n.Is(tree.Func) && n.Has(tree.Inline) && n.Text != "" {
			m.Capture(n)
		}
	}
}

func combine(m *eval.Machine, tables []table, visit func(choice)) {
	var from func(tables []table, ch choice)
	from = func(tables []table, ch choice) {
		if len(tables) == 0 {
			visit(ch)
			return
		}
		m.Each(iterable(tables[0].rows), tables[0].at, func(_, row *term) { from(tables[1:], ch.with(tables[0], row)) })
	}
	none := choice{values: map[string]*term{}, params: map[string]*term{}}
	combinations := 1
	for _, t := range tables {
		combinations = min(combinations*max(1, len(t.rows.OneOrMore())), maxCombinations+1)
	}
	if combinations <= maxCombinations || len(tables) == 1 {
		from(tables, none)
		return
	}
	for i := range tables {
		varied := slices.Clone(tables)
		for j := range varied {
			if j != i {
				varied[j].rows = op("rows " + strings.Join(varied[j].names, ","))
			}
		}
		from(varied, none)
	}
}
