package javascript

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// setUp puts on the test's context the fixtures that a function takes from it, and those that are automatic.
func setUp(m *eval.Machine, extensions []*term, function *term) {
	var wanted []string
	if params := eval.Params(function); len(params) > 0 && params[0].Is(tree.Map) {
		for _, pair := range params[0].Kids {
			if pair.Is(tree.Pair) && pair.Kid(0) != nil {
				wanted = append(wanted, pair.Kid(0).Text)
			}
		}
	}
	for _, extension := range slices.Backward(extensions) {
		for _, pair := range extension.Args {
			if !pair.Is(evidence.Pair) {
				continue
			}
			name, fixture := pair.Args[0].Text, pair.Args[1]
			auto := fixture.Is(evidence.List) && fixture.Arg(1).Field("auto") != nil
			if fixture.Is(evidence.List) && isFunction(fixture.Arg(0)) {
				fixture = fixture.Args[0]
			}
			if m.Noted("fixture "+name) != nil || !auto && !slices.Contains(wanted, name) {
				continue
			}
			m.Note("fixture "+name, fixture)
			if isFunction(fixture) {
				setUp(m, extensions, fixture)
				m.Invoke(fixture, m.Context(), evidence.New(evidence.Op, "use", evidence.Str(name)))
			} else {
				m.SetField(m.Context(), name, fixture)
			}
		}
	}
}

// fixtureUse reads the call by which a fixture hands over its value.
func fixtureUse(m *eval.Machine, c *eval.Call, chain []eval.Link) *term {
	if len(chain) != 1 || !chain[0].Term.IsOp("use") {
		return nil
	}
	if len(c.Args) > 0 {
		m.SetField(m.Context(), chain[0].Term.Args[0].Text, c.Args[0])
	}
	return evidence.Void()
}

// extendExpect reads expect.extend and expect.configure. A set-up file's
// matchers serve tests that never import it, so each is also judged on its own.
func extendExpect(m *eval.Machine, c *eval.Call) {
	first := c.Args.At(0)
	if c.Name == "configure" {
		waitLimit(m, c)
		return
	}
	for i := 0; first.Is(evidence.Map) && i < len(first.Args); i++ {
		name, matcher := first.Args[i].Arg(0), first.Args[i].Arg(1)
		if _, builtIn := eval.Find(expectMatchers, eval.Title(name)); !isFunction(matcher) || builtIn {
			continue
		}
		m.Register(name.Text, matcher)
		if m.File().Role == eval.Support && m.Unit() == m.File() {
			m.Hook(false, func() {
				received := evidence.Named(evidence.Symbol, "received", "", false)
				m.Incidental(matcher.At, evidence.Holds(passes(m, matcher, []*term{received, evidence.Named(evidence.Symbol, "expected", "", false)})))
			})
		}
	}
}

// opaqueMatcher is the function that stands for a custom matcher whose outcome the source does not tell.
const opaqueMatcher = "passes"

// passes returns the condition on which a custom matcher passes.
func passes(m *eval.Machine, matcher *term, args []*term) *term {
	result := m.Callback(matcher, args...)
	if !result.IsOp("either") {
		return evidence.Select(result, "pass")
	}
	// Which return is taken is not known, so the matcher stays opaque unless all of them pass.
	if slices.ContainsFunc(result.Args, func(outcome *term) bool { return !evidence.Select(outcome, "pass").Same(evidence.Boolean(true)) }) {
		return evidence.New(evidence.Call, "", append([]*term{evidence.Named(evidence.Symbol, opaqueMatcher, "", false)}, args...)...)
	}
	return evidence.Boolean(true)
}
