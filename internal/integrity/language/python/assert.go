package python

import (
	"math"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// checked is the value of a statement that asserts.
func checked() *term { return op("checked") }

// onTestCase reports whether a method is called on a test's own object, or on one that is passed for it.
func onTestCase(c *eval.Call) bool {
	return c.Receiver.Is(evidence.Code) && eval.Definition(c.Receiver) == nil || c.Receiver.Is(evidence.Symbol) && c.Receiver.Text == "self"
}

// assertion reads an assert statement, and the assertions of unittest, NumPy and pandas.
func assertion(m *eval.Machine, c *eval.Call, function string) *term {
	switch {
	case function == assertStatement:
		holds(m, c, orNone(c.Args.At(0)))
	case !strings.HasPrefix(c.Name, "assert") && !strings.HasPrefix(c.Name, "fail"):
		return nil
	case eval.Among(c.Name, "assertTrue assert_ failUnless"):
		holds(m, c, orNone(argument(c.Args, 0, "expr")))
	case eval.Among(c.Name, "assertFalse failIf"):
		demand(m, c.Place, evidence.Not(orNone(argument(c.Args, 0, "expr"))))
	default:
		all := comparisonClaims(c.Name, c.Args)
		if all == nil {
			return nil
		}
		record(m, c.Place, all...)
	}
	return checked()
}

// holds records that a condition is asserted, unless the way it is written makes it always true.
func holds(m *eval.Machine, c *eval.Call, condition *term) {
	var why string
	switch operand := c.Node.Kid(1); {
	case condition.IsFalse() && (operand.Is(tree.Bool) || operand.Is(tree.Number)):
		m.Fail(c.Place)
		return
	case operand.Is(tree.List) && len(condition.Args) > 0:
		condition, why = condition.Args[0], "is on a tuple, which is always true"
	case operand.Is(tree.Call) && operand.Text == "generator":
		condition, why = op("all", condition), "is on a generator, which is always true"
	case operand.Is(tree.Func) && eval.IsFunction(condition):
		condition, why = m.Callback(condition), "is on a function, which is always true"
	case condition.IsOp("||") && condition.Args[1].IsTrue():
		condition, why = condition.Args[0], "has an alternative that is always true"
	case condition.Is(evidence.Call) && condition.Args[0].Is(evidence.Member) && spyClaims(condition.Args[0].Args[0], "assert_"+condition.Args[0].Text, nil) != nil:
		uncheckedSpy(m, c.Place, condition.Args[0], arguments(condition), "calls a method that a mock makes up, whose result is always true")
		return
	}
	since := m.Count()
	demand(m, c.Place, condition)
	if why != "" {
		m.Kill(since, evidence.Cause{Why: why, Place: c.Place})
	}
}

// demand records that a condition holds. "all" is read as the loop that it stands for.
func demand(m *eval.Machine, at evidence.Place, condition *term) {
	negated := condition.IsOp("!") && condition.Args[0].IsOp("any")
	if negated {
		condition = condition.Args[0]
	} else if mapped := condition.Arg(0); condition.IsOp("any") && mapped.IsOp("map") {
		record(m, at, evidence.Holds(evidence.Some(mapped.Args[0], mapped.Args[1:]...)))
		return
	} else if !condition.IsOp("all") {
		record(m, at, evidence.Holds(condition))
		return
	}
	each := func(element *term) {
		if negated {
			element = evidence.Not(element)
		}
		demand(m, at, element)
	}
	var mapped func(operands []*term)
	mapped = func(operands []*term) {
		if len(operands) == 1 {
			each(operands[0])
			return
		}
		m.Branch(operands[len(operands)-1], at, func() { mapped(operands[:len(operands)-1]) }, nil)
	}
	if all := condition.Args[0]; all.IsOp("map") {
		mapped(all.Args)
	} else {
		m.Each(all, at, func(_, element *term) { each(element) })
	}
}

// record asserts claims, in the form that Python's spellings of each share.
func record(m *eval.Machine, at evidence.Place, all ...evidence.Claim) {
	var refined claims
	for _, claim := range all {
		if claim.Relation == evidence.Contains {
			claim.Subject = withoutKeys(claim.Subject)
		}
		for _, normal := range claim.Normal() {
			refined = append(refined, refine(normal)...)
		}
		refined = append(refined, exactTypes(claim)...)
	}
	m.Assert(at, refined...)
}

// expectedFirst reports whether the left side of an equality is what is expected of the right.
func expectedFirst(left, right *term) bool {
	writtenOut := func(t *term) bool {
		return t.Complete() && len(t.Args) > 0 && t.At.Source != nil && !t.Has(evidence.Volatile)
	}
	computed := func(t *term) bool { return t.Is(evidence.Call) || t.Is(evidence.Member) || t.Is(evidence.Op) }
	if writtenOut(left) && computed(right) || writtenOut(right) && computed(left) {
		return writtenOut(left)
	}
	// A class that a test defines on the project's bases or decorators is a subject too.
	return right.Has(evidence.Project) && !left.Has(evidence.Project) && !left.Literal() && !eval.Chain(left)[0].Term.Is(evidence.Code)
}

func refine(c evidence.Claim) claims {
	if c.Relation == evidence.Equal && expectedFirst(c.Subject, c.Expected) {
		c.Subject, c.Expected = c.Expected, c.Subject
	}
	s, e := c.Subject, c.Expected
	receiver, method, args := eval.MethodCall(s)
	switch {
	case s.IsOp("search") && (c.Relation == evidence.Truthy || c.Relation == evidence.Equal && e.Is(evidence.Null)):
		return evidence.Claim{Subject: s.Args[0], Relation: evidence.Matches, Expected: s.Args[1], Not: c.Not != (c.Relation == evidence.Equal)}.Normal()
	case c.Relation == evidence.Contains && (s.IsOp("set") || s.IsOp("sorted")):
		c.Subject = s.Args[0]
	case method == "find" && len(args) == 1 && e.Is(evidence.Number):
		return c.About(evidence.Operation("indexOf", receiver, args[0])).Normal()
	case c.Relation == evidence.Truthy && s.IsOp(recorded):
		return c.About(evidence.Len(s)).Normal()
	case c.Relation == evidence.AtLeast && s.IsOp("len") && e.Same(evidence.Num(1)) && !s.Args[0].IsOp("calls") && !s.Args[0].IsOp(recorded):
		c = evidence.Holds(s.Args[0])
	case c.Relation != evidence.Equal, e.Is(evidence.Null):
	case s.IsOp("set") || s.IsOp("sorted") || s.IsOp("Counter"):
		if c.Subject, c.Relation = s.Args[0], evidence.SameMembers; e.IsOp(s.Text) {
			c.Expected = e.Args[0]
		}
	case s.IsOp("keys") && e.Ref == isSet{}:
		c.Subject, c.Relation = s.Args[0], evidence.SameMembers
	case s.IsOp("round") && e.Same(evidence.Num(0)) && difference(s.Args[0]) != nil:
		c.Subject, c.Expected = oriented(difference(s.Args[0]).Args[0], difference(s.Args[0]).Args[1])
		c.Relation, c.Tolerance = evidence.Near, math.Pow(10, -amount(0, s.Arg(1)))
	case s.IsOp("round"):
		if c.Subject, c.Relation, c.Tolerance = s.Args[0], evidence.Near, math.Pow(10, -amount(0, s.Arg(1))); e.IsOp("round") {
			c.Expected = e.Args[0]
		}
	case e.Is(evidence.Symbol) && e.Text == "snapshot":
		c.Relation, c.Expected = evidence.Snapshot, nil
	case s.IsOp("[:]") && amount(0, s.Args[1]) == 0 && s.Args[1].Literal() && s.Args[3].IsVoid() && e.Is(evidence.String):
		c.Subject, c.Relation = s.Args[0], evidence.Prefix
	case s.IsOp("[:]") && amount(0, s.Args[1]) < 0 && s.Args[2].IsVoid() && s.Args[3].IsVoid() && e.Is(evidence.String):
		c.Subject, c.Relation = s.Args[0], evidence.Suffix
	}
	return claims{c}
}

// withoutKeys returns the dict whose keys a value is, since to search or go through either is the same.
func withoutKeys(t *term) *term {
	if t.IsOp("keys") {
		return t.Args[0]
	}
	return t
}

// difference returns the subtraction that a value is, or is the size of; or nil.
func difference(t *term) *term {
	if t.IsOp("abs") {
		t = t.Args[0]
	}
	if t.IsOp("-") && len(t.Args) == 2 {
		return t
	}
	return nil
}

// caseMethods are the methods of unittest.TestCase, and the functions of NumPy that mean the same.
var caseMethods = []eval.Matcher{
	{Names: "assertEqual assertEquals failUnlessEqual assertListEqual assertTupleEqual assertDictEqual assertSetEqual assertSequenceEqual assertMultiLineEqual " +
		"assert_equal assert_array_equal assert_string_equal assert_dict_equal assert_list_equal"},
	{Names: "assertNotEqual assertNotEquals failIfEqual assert_not_equal", Not: true},
	{Names: "assertIs", Rigour: evidence.Identity},
	{Names: "assertIsNot", Rigour: evidence.Identity, Not: true},
	{Names: "assertIsNone", Value: "null"},
	{Names: "assertIsNotNone", Value: "null", Not: true},
	{Names: "assertIn", Relation: evidence.Contains, Takes: eval.Whole},
	{Names: "assertNotIn", Relation: evidence.Contains, Takes: eval.Whole, Not: true},
	{Names: "assertGreater", Relation: evidence.Greater},
	{Names: "assertGreaterEqual", Relation: evidence.AtLeast},
	{Names: "assertLess assert_array_less", Relation: evidence.Less},
	{Names: "assertLessEqual", Relation: evidence.AtMost},
	{Names: "assertCountEqual assertItemsEqual", Relation: evidence.SameMembers},
	{Names: "assertRegex assertRegexpMatches", Relation: evidence.Matches, Takes: eval.Expression},
	{Names: "assertNotRegex assertNotRegexpMatches", Relation: evidence.Matches, Takes: eval.Expression, Not: true},
	{Names: "assertStartsWith", Relation: evidence.Prefix},
	{Names: "assertEndsWith", Relation: evidence.Suffix},
	{Names: "assertLen", Of: "len"},
	{Names: "assertEmpty", Of: "len", Value: "0"},
}

// operandNames are the keywords by which the first two operands can be passed.
var operandNames = [2]string{"first actual member obj left a x expr1 text", "second desired expected container cls right b y expr2 expected_regex"}

func operands(args eval.Args) (first, second *term) {
	found := [2]*term{args.At(0), args.At(1)}
	for i, names := range operandNames {
		for name := range strings.FieldsSeq(names) {
			if found[i] == nil {
				found[i] = args.Keyword(name)
			}
		}
	}
	return orNone(found[0]), orNone(found[1])
}

// comparisonClaims returns nil for a name that no table knows.
func comparisonClaims(function string, args eval.Args) claims {
	first, second := operands(args)
	if row, ok := eval.Find(caseMethods, function); ok {
		if row.Relation == evidence.Equal && row.Value == "" && row.Of == "" {
			first, second = oriented(first, second)
		}
		return row.Claims(first, eval.Args{second}, false)
	}
	switch function {
	case "assertIsInstance":
		return claims{evidence.Holds(instanceOf(first, second))}
	case "assertNotIsInstance":
		return claims{evidence.Holds(evidence.Not(instanceOf(first, second)))}
	case "assertHasAttr", "assertNotHasAttr":
		return claims{{Subject: builtinCall("hasattr", first, second), Relation: evidence.Truthy, Not: function != "assertHasAttr"}}
	case "assertIsSubclass", "assertNotIsSubclass":
		return claims{{Subject: builtinCall("issubclass", first, second), Relation: evidence.Truthy, Not: function != "assertIsSubclass"}}
	case "assertDictContainsSubset":
		return claims{{Subject: second, Relation: evidence.Partial, Expected: first}}
	}
	first, second = oriented(first, second)
	if near := closeness(function, second, args); near != nil {
		return append(claims{{Subject: first, Expected: near, Not: strings.HasPrefix(function, "assertNot")}}, frameChecks(function, first, args)...)
	}
	return nil
}

// oriented puts the subject first, since unittest has no rule for it.
func oriented(a, b *term) (subject, expected *term) {
	if a.Literal() && !b.Literal() && (b.Has(evidence.Project) || a.Primitive()) {
		return b, a
	}
	return a, b
}

func instanceOf(value, classes *term) *term {
	if classes.IsOp("|") {
		classes = evidence.ListOf(classes.Args...)
	}
	return evidence.AnyOf(classes.OneOrMore(), func(class *term) *term {
		if class.IsOp("|") {
			return instanceOf(value, class)
		}
		return evidence.Operation("instanceof", value, class)
	})
}

// unseenCheck reads an assertion that no table knows and the tests do not define, such as Django's assertContains.
func unseenCheck(m *eval.Machine, c *eval.Call, _ string) *term {
	if !eval.SoundsLikeAssertion(c.Name) || strings.HasPrefix(c.Name, "expect") || strings.HasPrefix(c.Name, "Expect") || c.Name == "assert_type" {
		return nil
	}
	subject, args := c.Receiver, c.Args
	if (subject == nil || onTestCase(c) || subject.Is(evidence.Module)) && args.At(0) != nil {
		subject, args = args[0], args[1:]
	}
	args = slices.DeleteFunc(slices.Clone(args), func(arg *term) bool { return arg.Is(evidence.Pair) && strings.Contains(arg.Args[0].Text, "msg") })
	m.Opaque(c)
	m.Assert(c.Place, eval.Unknown(subject, c.Name, args, false))
	return c.Term
}

// discard finds a check that is written and has no effect.
func discard(m *eval.Machine, value *term, at evidence.Place) {
	if !m.Running() || m.InCallback() {
		return
	}
	since := m.Count()
	switch {
	case value.Predicate() && !value.IsOp("&&") && !value.IsOp("||"):
		record(m, at, evidence.Holds(value))
		m.Kill(since, evidence.Cause{Why: "is a comparison with no assert, so nothing checks it", Place: at})
	case value.Is(evidence.Member):
		uncheckedSpy(m, at, value, nil, "names a check and does not call it")
	case value.Is(evidence.Call) && value.Args[0].Is(evidence.Member) && !strings.HasPrefix(value.Args[0].Text, "assert"):
		uncheckedSpy(m, at, value.Args[0], arguments(value), "calls a method that a mock makes up, which checks nothing")
	}
}
