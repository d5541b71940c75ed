// Package python reads Python, and knows pytest, unittest, unittest.mock and
// the testing helpers of NumPy and pandas.
package python

import (
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

type (
	term   = evidence.Term
	claims = []evidence.Claim
)

// Language returns the language.
var Language = sync.OnceValue(func() *eval.Language {
	return &eval.Language{
		Lower: lower, Role: role, Collected: collected, Blocks: blocks, Resolve: resolve, OwnGlobal: ownGlobal, Ambient: conftest,
		Collect: collect, Call: call, Member: member, Operator: operator, Discard: discard, With: with,
		FailureTypes: []string{"AssertionError", "Exception", "BaseException", "failureException"},
		Constructor:  "__init__", LocalAssignment: true,
		Wrappers:     true,
		Suppressions: suppressions, Signals: signals, Cues: cues,
	}
})

// call offers a call to each part of the package in turn.
func call(m *eval.Machine, c *eval.Call) *term {
	if receive, ok := c.Term.Args[0].Ref.(receiver); ok {
		receive(orNone(c.Args.At(0)))
		return evidence.Void()
	}
	if callee := c.Term.Args[0]; callee.Is(evidence.Call) && nameOf(callee) == "functools.partial" && arguments(callee).At(0) != nil {
		return callPartial(m, arguments(callee), c.Args)
	}
	function := qualified(c.Chain)
	// six takes the test case as a first argument.
	if c.Chain[0].Term.Origin == "six" && strings.HasPrefix(c.Name, "assert") && len(c.Args) > 0 {
		c.Args = c.Args[1:]
	}
	for _, read := range []func(*eval.Machine, *eval.Call, string) *term{
		assertion, control, warningControl, raising, double, builtin, method, unseenCheck,
	} {
		if value := read(m, c, function); value != nil {
			return value
		}
	}
	handOverManagers(m, c)
	return nil
}

// callPartial calls the function that functools.partial was given, with the arguments of both.
func callPartial(m *eval.Machine, fixed, given eval.Args) *term {
	first, second := fixed.Positional(), given.Positional()
	keywords := eval.MapOf(slices.Concat(fixed[len(first):], given[len(second):])).Items()
	keywords = slices.SortedStableFunc(slices.Values(keywords), func(a, b *term) int { return strings.Compare(orNone(a.Arg(0)).Text, orNone(b.Arg(0)).Text) })
	return m.Invoke(first[0], slices.Concat(first[1:], second, keywords)...)
}

// qualified names a library's function however it was imported: "pytest.mark.skip", "len".
// It returns "" for the project's code, and for a member of a value.
func qualified(chain []eval.Link) string {
	root := chain[0].Term
	if root.Has(evidence.Project) || !root.Is(evidence.Symbol) && !root.Is(evidence.Module) {
		return ""
	}
	whole := root.Origin
	for i, link := range chain {
		switch {
		case link.Called && i < len(chain)-1:
			return ""
		case link.Term.Is(evidence.Module):
		case whole == "":
			whole = link.Name
		default:
			whole += "." + link.Name
		}
	}
	return strings.TrimPrefix(strings.TrimPrefix(whole, "unittest."), "builtins.")
}

// nameOf is qualified for a value, which may be a function or a call of one.
func nameOf(t *term) string { return qualified(eval.Chain(t)) }

// arguments returns those of a call, and none for any other value.
func arguments(t *term) eval.Args {
	if !t.Is(evidence.Call) {
		return nil
	}
	return t.Args[1:]
}

// argument returns what is passed at a position or under a keyword, or nil.
func argument(args eval.Args, position int, keyword string) *term {
	if value := args.At(position); value != nil {
		return value
	}
	return args.Keyword(keyword)
}

// valueOf returns the value of an argument, without its keyword.
func valueOf(arg *term) *term {
	if arg.Is(evidence.Pair) {
		return arg.Args[1]
	}
	return arg
}

func op(label string, operands ...*term) *term { return evidence.New(evidence.Op, label, operands...) }

func builtinCall(function string, args ...*term) *term {
	return evidence.New(evidence.Call, "", append([]*term{evidence.Named(evidence.Symbol, function, "", false)}, args...)...)
}

func orNone(t *term) *term {
	if t == nil {
		return evidence.Nil()
	}
	return t
}
