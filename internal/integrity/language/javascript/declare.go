package javascript

import (
	"math"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

const (
	testNames   = "it test specify xit xtest xspecify fit ftest"
	suiteNames  = "describe suite context xdescribe xcontext fdescribe"
	beforeNames = "beforeEach beforeAll before suiteSetup"
	afterNames  = "afterEach afterAll after suiteTeardown"
	// testModifiers are the members by which some runners' modules declare a test.
	testModifiers = "skip only todo failing serial macro"
	// builders are the links that take an argument of their own, and give a function that declares.
	builders = "each for skipIf runIf if todoIf extend"
	// The runners' own timeouts, in milliseconds.
	usualTimeout, mochaTimeout, playwrightTimeout = 5000, 2000, 30000
)

// modifiers are the names and options that mark a test.
var modifiers = []struct {
	names string
	kind  evidence.MarkKind
}{
	{"skip todo fixme skipIf todoIf xit xtest xspecify xdescribe xcontext", evidence.Skip},
	{"fails failing fail expectFailure", evidence.ExpectFail},
	{"only fit ftest fdescribe", evidence.Focus},
	{"timeout", evidence.Timeout},
	{"retry retries", evidence.Retries},
}

func modifier(name string) (evidence.MarkKind, bool) {
	for _, row := range modifiers {
		if eval.Among(name, row.names) {
			return row.kind, true
		}
	}
	return 0, false
}

// declarer is what a chain such as "it.skip.each(rows)" declares.
type declarer struct {
	suite bool
	marks []evidence.Mark
	// table holds the rows; with whole, a row is one argument and is not spread.
	table *term
	whole bool
	// fixtures holds the argument of each "extend".
	fixtures []*term
	// macroArgs holds what AVA passes to the test's function after its context.
	macroArgs []*term
}

// readDeclarer reads a chain, and reports whether it declares tests.
func readDeclarer(chain []eval.Link, at evidence.Place) (d declarer, ok bool) {
	root := chain[0]
	switch {
	case root.Term.IsOp("?:"): // (cond ? it : it.skip)
		condition := root.Term.Args[0]
		d, ok = readDeclarer(bare(eval.Chain(root.Term.Args[1])), at)
		other, otherOK := readDeclarer(bare(eval.Chain(root.Term.Args[2])), at)
		d.marks, ok = append(onlyIf(condition, d.marks), onlyIf(evidence.Not(condition), other.marks)...), ok && otherOK
	case root.Term.Origin == "node:test":
		ok = eval.Among(root.Name, testNames+" "+suiteNames+" skip todo only")
	default:
		ok = framework(chain, testNames+" "+suiteNames) || eval.Among(root.Name, "it test describe")
	}
	for _, link := range chain {
		kind, marks := modifier(link.Name)
		switch {
		case link.Name == "skipIf" || link.Name == "todoIf":
			d.marks = append(d.marks, evidence.Mark{Place: at, Condition: link.Args.At(0)})
		case link.Name == "runIf" && link.Args.At(0).IsOp("!"):
			d.marks = append(d.marks, evidence.Mark{Place: at, Condition: link.Args[0].Args[0]})
		case (link.Name == "runIf" || link.Name == "if") && link.Args.At(0) != nil:
			d.marks = append(d.marks, evidence.Mark{Place: at, Condition: evidence.Not(link.Args.At(0))})
		case link.Name == "each" || link.Name == "for":
			d.table, d.whole = rows(link.Args.At(0)), link.Name == "for"
		case link.Name == "extend" && link.Args.At(0).Is(evidence.Map):
			d.fixtures = append(d.fixtures, link.Args[0])
		case marks && kind <= evidence.Focus:
			d.marks = append(d.marks, evidence.Mark{Kind: kind, Place: at})
		}
		d.suite = d.suite || eval.Among(link.Name, suiteNames)
	}
	return d, ok
}

func onlyIf(condition *term, marks []evidence.Mark) []evidence.Mark {
	for i := range marks {
		if inner := marks[i].Condition; inner != nil {
			marks[i].Condition = evidence.Operation("&&", condition, inner)
		} else {
			marks[i].Condition = condition
		}
	}
	return marks
}

// rows turns a tagged template, whose first line names the columns, into a list of objects.
func rows(table *term) *term {
	if !table.IsOp("tagged") {
		return table
	}
	columns := strings.Fields(strings.ReplaceAll(table.Args[0].Text, "|", " "))
	var all, pairs []*term
	for i := 1; i < len(table.Args) && len(columns) > 0; i += 2 {
		pairs = append(pairs, pair(columns[len(pairs)], table.Args[i]))
		if len(pairs) == len(columns) {
			row := eval.MapOf(pairs)
			row.At = pairs[0].Args[1].At.WholeLines()
			all, pairs = append(all, row), nil
		}
	}
	return evidence.ListOf(all...)
}

// declaration reads a call that declares a test, a suite or a hook.
func declaration(m *eval.Machine, c *eval.Call, chain []eval.Link) *term {
	body := bodyOf(c.Args)
	if eval.Among(c.Name, beforeNames+" "+afterNames) && body != nil && (len(chain) == 1 || eval.Among(chain[0].Name, "test it this")) {
		m.Hook(eval.Among(c.Name, afterNames), func() {
			for _, mark := range options(c, evidence.Wait) {
				m.Mark(mark)
			}
			if d, ok := readDeclarer(chain, c.Place); ok {
				setUp(m, d.fixtures, body)
			}
			runBody(m, body)
		})
		return evidence.Void()
	}
	if _, known := readDeclarer(chain, c.Place); !known && body != nil && !m.Running() {
		chain = asWritten(c, chain)
	}
	head := c.Place
	if c.Node != nil {
		head = m.At(c.Node.Kid(0))
	}
	d, ok := readDeclarer(chain, head)
	subtest := len(chain) == 2 && chain[0].Name == "this" && c.Name == "test"
	wrapper := len(chain) == 1 && !m.Running() && c.Args.At(0).Is(evidence.String) && soundsLikeTest(c.Name)
	switch {
	case !ok && (body == nil || !subtest && !wrapper):
		return nil
	case eval.Among(c.Name, builders):
		return c.Term
	case c.Name == "macro" && c.Args.At(0).Is(evidence.Map):
		return evidence.OrVoid(c.Args[0].Field("exec"))
	case c.Name == "macro":
		return evidence.OrVoid(c.Args.At(0))
	case eval.Among(c.Name, "step use configure setTimeout slow info"), body == nil && (m.Running() || !c.Args.At(0).Is(evidence.String)):
		return nil
	case len(d.marks) > 0 && isFunction(c.Args.At(0)) && len(c.Args) > 1 && !isFunction(c.Args.At(1)):
		return nil // Playwright's test.skip(() => condition, reason)
	}
	if at := slices.IndexFunc(c.Args, isFunction); at >= 0 && chain[0].Term.Origin == "ava" {
		body, d.macroArgs = c.Args[at], c.Args[at+1:]
	} else {
		d.marks = append(d.marks, options(c, evidence.Timeout)...)
	}
	for i, mark := range d.marks {
		d.marks[i].NeedsOption = mark.Kind == evidence.Focus && chain[0].Term.Origin == "tap"
		if mark.Kind == evidence.Timeout && chain[0].Term.Origin == "node:test" {
			d.marks[i].Default = math.Inf(1)
		}
	}
	title := eval.Title(c.Args.At(0))
	if d.suite {
		d.declareSuite(m, title, body, head)
	} else {
		d.declareTest(m, title, body, c.Place, head)
	}
	return evidence.New(evidence.Op, "declared")
}

func soundsLikeTest(name string) bool {
	rest := strings.TrimPrefix(strings.TrimPrefix(name, "it"), "test")
	return rest != name && rest != "" && rest[0] >= 'A' && rest[0] <= 'Z'
}

// bodyOf returns the function that a declaration runs, which may be wrapped in a call such as fakeAsync.
func bodyOf(args eval.Args) *term {
	for i, arg := range slices.Backward(args) {
		if isFunction(arg) || i > 0 && arg.Is(evidence.Call) && bodyOf(arg.Args[1:]) != nil || len(args) == 1 && arg.Is(evidence.Call) && bodyOf(arg.Args[1:]) != nil {
			return arg
		}
	}
	if last := args.At(-1); len(args) == 2 && last.Has(evidence.Symbolic) && !last.Is(evidence.Map) {
		return last
	}
	return nil
}

func runBody(m *eval.Machine, body *term, args ...*term) {
	for body.Is(evidence.Call) && bodyOf(body.Args[1:]) != nil {
		if tokens := body.Arg(1); tokens.Is(evidence.List) { // Angular's inject([A, B], (a, b) => {})
			args = nil
			for _, token := range tokens.Args {
				args = append(args, evidence.New(evidence.Call, "", body.Args[0], token))
			}
		}
		waits := body.Args[0].Text != "fakeAsync"
		body = bodyOf(body.Args[1:])
		if waits {
			defer m.Wait()
		}
	}
	m.Capture(eval.Definition(body).Kid(1))
	mayWait := len(eval.Params(body)) > len(args) // it may be given a callback to say when it is done
	if mayWait {
		m.Note(takesDone, evidence.Boolean(true))
	}
	m.Invoke(body, append(slices.Clip(args), m.Context(), m.Context())...)
	if mayWait {
		m.Wait()
	}
}

func (d declarer) eachRow(m *eval.Machine, at evidence.Place, do func(args ...*term)) {
	if d.table == nil {
		do()
		return
	}
	m.Each(d.table, at, func(_, row *term) {
		switch {
		case d.whole:
			do(row)
		case row.Is(evidence.List):
			do(row.Args...)
		case row.Has(evidence.Symbolic) && !row.Is(evidence.Map) && row.IsOp("each"):
			do(row, evidence.Select(row, "1"), evidence.Select(row, "2"), evidence.Select(row, "3"))
		default:
			do(row)
		}
	})
}

func (d declarer) declareSuite(m *eval.Machine, title string, body *term, head evidence.Place) {
	d.eachRow(m, head, func(args ...*term) {
		m.Suite(title, d.marks, func() {
			if body != nil {
				m.Invoke(body, args...)
			}
		})
	})
}

func (d declarer) declareTest(m *eval.Machine, title string, body *term, whole, head evidence.Place) {
	if body == nil {
		m.Test(title, whole, append(d.marks, evidence.Mark{Kind: evidence.Skip, Place: head}), func() {})
		return
	}
	m.Test(title, whole, d.marks, func() {
		setUp(m, d.fixtures, body)
		switch {
		case len(d.macroArgs) > 0:
			runBody(m, body, append([]*term{m.Context()}, d.macroArgs...)...)
		case d.table == nil:
			runBody(m, body)
		default:
			d.eachRow(m, head, func(args ...*term) { m.Part("", nil, func() { runBody(m, body, args...) }) })
		}
	})
}
