package rust

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// matchers are the assertion macros of claims, more-asserts and their like, without "assert_" and "!".
var matchers = []eval.Matcher{
	{Names: "ok some", Value: "null", Not: true},
	{Names: "err none", Value: "null"},
	{Names: "ok_eq some_eq"},
	{Names: "lt", Relation: evidence.Less},
	{Names: "le", Relation: evidence.AtMost},
	{Names: "gt", Relation: evidence.Greater},
	{Names: "ge", Relation: evidence.AtLeast},
	{Names: "contains", Relation: evidence.Contains},
	{Names: "not_contains", Relation: evidence.Contains, Not: true},
}

func assertThat(m *eval.Machine, at evidence.Place, condition *term) {
	m.Assert(at, evidence.Holds(condition))
}

func assertEqual(m *eval.Machine, at evidence.Place, subject, expected *term) {
	if option, method, args := eval.MethodCall(subject); method == "map" && expected.Ref == (present{}) && isFunction(args.At(0)) {
		subject = applied(m, args[0], option)
	}
	if subject.Is(evidence.Map) && subject.Has(evidence.Project) && subject.At != expected.At && subject.Same(expected) {
		subject = subject.With(evidence.Volatile) // the project says whether two such values are equal
	}
	if subject.Same(expected) || subject.Constant() { // keep it readable, though it folds
		m.Assert(at, evidence.Claim{Subject: subject, Expected: expected})
	} else {
		assertThat(m, at, equals(subject, expected))
	}
}

// assertData is snapbox's comparison, in which "[..]" stands for any text within a line, and a line "..." for any lines.
func assertData(m *eval.Machine, at evidence.Place, subject, expected *term) {
	if chain := eval.Chain(expected); len(chain) == 2 && chain[1].Name == "raw" {
		assertEqual(m, at, subject, chain[0].Term)
		return
	}
	if !expected.Is(evidence.String) || !wordlist.ContainsAny("\n"+expected.Text+"\n", "[..]", "\n...\n") {
		assertEqual(m, at, subject, expected)
		return
	}
	pattern := strings.NewReplacer(`\[\.\.\]`, ".*", "\n"+`\.\.\.`, `(\n.*)*`).Replace(regexp.QuoteMeta(expected.Text))
	m.Assert(at, evidence.Claim{Subject: subject, Relation: evidence.Matches, Expected: evidence.New(evidence.Regex, "^"+pattern+"$")})
}

// assertion reads an assertion macro, and reports whether it is one.
func (c invocation) assertion() bool {
	name := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(c.name, "debug_"), "prop_"), "!")
	kind, asserts := strings.CutPrefix(name, "assert_")
	row, known := eval.Find(matchers, kind)
	m, at := c.m, c.m.At(c.node)
	pair := func() (subject, expected *term) {
		return eval.Orient(m, c.arg(0), c.arg(1), c.written(0), c.written(1))
	}
	switch {
	case name == "assume":
		m.Branch(c.arg(0), at, nil, func() { m.Leave("comes after an assumption that fails", at) })
	case name == "assert" && len(c.args) > 0 && spell(c.args[0]) == "false":
		c.fail()
	case among(name, "assert ensure"):
		assertThat(m, at, c.arg(0))
	case !asserts:
		return false
	case kind == "data_eq":
		subject, expected := pair()
		assertData(m, at, subject, expected)
	case among(kind, "eq str_eq json_eq equal"):
		subject, expected := pair()
		assertEqual(m, at, subject, expected)
	case kind == "ne":
		assertThat(m, at, evidence.Not(equals(pair())))
	case kind == "matches":
		assertThat(m, at, c.matches())
	case strings.HasSuffix(kind, "snapshot"):
		m.Assert(at, c.snapshot())
	case among(kind, "relative_eq abs_diff_eq ulps_eq approx_eq float_eq"):
		subject, expected := pair()
		m.Assert(at, evidence.Claim{Subject: subject, Relation: evidence.Near, Expected: expected, Tolerance: c.tolerance()})
	case known && row.Value != "":
		m.Assert(at, row.Claims(c.arg(0), nil, false)...)
	case known:
		m.Assert(at, row.Claims(c.arg(0), eval.Args{c.arg(1)}, false)...)
	default:
		return false
	}
	return true
}

// tolerance reads approx's "epsilon = x", or a bare third argument.
func (c invocation) tolerance() (tolerance float64) {
	for i := 2; i < len(c.args); i++ {
		code := c.args[i]
		if len(code) > 2 && among(code[1].Text, "= <=") {
			code = code[2:]
		}
		if len(code) > 0 {
			amount, _ := evaluate(c.m, code[0], code).Float()
			tolerance += amount
		}
	}
	return tolerance
}

// snapshot reads one of insta's macros: an optional name, the value, and then an inline snapshot after "@".
func (c invocation) snapshot() evidence.Claim {
	claim := evidence.Claim{Relation: evidence.Snapshot}
	args := c.args
	if i := slices.IndexFunc(args, func(arg tokens) bool { return len(arg) == 2 && is(arg[0], "@") }); i >= 0 {
		claim.Expected = evidence.Str(evidence.SnapshotText(unquote(args[i][1].Text)))
		claim.Expected.At, args = c.m.At(args[i][1]), args[:i]
	}
	subject := 0
	if len(args) > 1 && len(args[1]) > 0 && (!args[1][0].Is(tree.List) || args[1][0].Text != "{") {
		subject = 1
	}
	claim.Subject = c.arg(subject)
	return claim
}

// libraryCheck reads the methods that assert, in expect-test and assert_cmd, and those that set a deadline.
func libraryCheck(m *eval.Machine, c *eval.Call) *term {
	start := slices.IndexFunc(c.Chain, func(link eval.Link) bool { return link.Called && link.Name == "assert" && len(link.Args) == 0 })
	switch {
	case among(c.Name, "assert_eq assert_debug_eq") && c.Receiver.Is(evidence.String):
		m.Assert(c.Place, evidence.Claim{Subject: c.Args.Get(0), Relation: evidence.Snapshot, Expected: c.Receiver})
	case c.Name == "assert_eq" && c.Receiver == nil && len(c.Args) == 2: // snapbox's, which takes the expected value first
		subject, expected := eval.Orient(m, c.Args[1], c.Args[0], c.Node.Kid(2), c.Node.Kid(1))
		assertEqual(m, c.Place, subject, expected)
	case start > 0 && start < len(c.Chain)-1 && among(c.Name, "success failure code stdout stderr"):
		m.Assert(c.Place, outputClaims(c.Chain[start].Term.Args[0], c.Name, c.Args.Get(0))...)
	case c.Name == "quickcheck" && eval.IsFunction(c.Args.At(0)):
		verdict(m, c.Args[0].At, m.CallbackOf(c.Args[0]))
	case among(c.Name, "recv_timeout timeout wait_timeout"):
		m.Wait()
		if amount, ok := c.Args.Get(0).Float(); ok {
			m.Mark(evidence.Mark{Kind: evidence.Wait, Place: c.Place, Amount: amount, Default: math.Inf(1)})
			if len(c.Args) == 2 && c.Receiver == nil {
				return c.Args[1]
			}
			return m.Invoke(c.Term.Args[0], c.Args[1:]...)
		}
		return nil
	case m.Running() && eval.SoundsLikeAssertion(c.Name) && !among(c.Name, "assert expect") && !strings.HasPrefix(c.Name, "expect_") && (c.Receiver != nil || len(c.Args) > 0):
		operands := c.Args
		if c.Receiver != nil {
			operands = append(eval.Args{c.Receiver}, operands...)
		}
		m.Assert(c.Place, eval.Unknown(operands[0], c.Name, operands[1:], false))
		return nil
	default:
		return nil
	}
	return c.Term
}

func outputClaims(command *term, name string, expected *term) claims {
	if among(name, "success failure") {
		return claims{{Subject: evidence.Select(command, "code"), Expected: evidence.Num(0), Not: name == "failure"}}
	}
	subject, chain := evidence.Select(command, name), eval.Chain(expected)
	operator := ""
	for _, row := range conditions {
		if row.name == chain[0].Name {
			operator = row.operator
		}
	}
	switch {
	case !expected.Is(evidence.Call) || expected.Has(evidence.Project):
		return claims{{Subject: subject, Expected: expected}}
	case operator != "" && (len(chain) == 1 || len(chain) == 2 && chain[1].Name == "not"):
		return claims{{Subject: evidence.Operation(operator, subject, chain[0].Args.Get(0)), Relation: evidence.Truthy, Not: len(chain) == 2}}
	}
	return claims{eval.Unknown(subject, "meets", eval.Args{expected}, false)}
}

// expectedCall reads a statement of mockall: mock.expect_send().with(eq(1)).times(2).
func expectedCall(m *eval.Machine, value *term, at evidence.Place) {
	chain := eval.Chain(value)
	i := slices.IndexFunc(chain, func(link eval.Link) bool {
		return link.Called && strings.HasPrefix(link.Name, "expect_") && len(link.Args) == 0
	})
	if i < 1 {
		return
	}
	calls := evidence.Operation("calls", chain[i].Term)
	for _, link := range chain[i+1:] {
		switch count := link.Args.Get(0); {
		case link.Name == "times" && count.IsOp(opRange):
			assertThat(m, at, inRange(count, evidence.Len(calls)))
		case link.Name == "times":
			m.Assert(at, evidence.Claim{Subject: evidence.Len(calls), Expected: count})
		case among(link.Name, "never once"):
			m.Assert(at, evidence.Claim{Subject: evidence.Len(calls), Expected: evidence.Num(float64(slices.Index([]string{"never", "once"}, link.Name)))})
		case among(link.Name, "with withf"):
			m.Assert(at, evidence.Claim{Subject: calls, Relation: evidence.Contains, Expected: evidence.ListOf(link.Args...)})
		}
	}
}
