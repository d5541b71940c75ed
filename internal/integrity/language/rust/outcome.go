package rust

import (
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// present is the Ref of a value that was wrapped in Some or Ok.
type present struct{}

// failure is the value of Err(error).
func failure(err *term) *term {
	return eval.MapOf([]*term{evidence.New(evidence.Pair, "", evidence.Str("Err"), err)})
}

// errorOf is what an Err holds.
func errorOf(result *term) *term {
	switch {
	case result.Field("Err") != nil:
		return result.Field("Err")
	case result.IsOp("caught"):
		return eval.Thrown(result.Args[0])
	}
	return evidence.New(evidence.Op, "error", result)
}

// failed is the condition that a value is None or an Err.
func failed(value *term) *term {
	_, wrapped := value.Ref.(present)
	switch {
	case value.IsOp("?:"):
		return eval.Distribute(value, func(one *term) *term {
			if one.IsOp("?:") {
				return evidence.New(evidence.Op, "==", one, evidence.Nil())
			}
			return failed(one)
		})
	case value.IsOp("caught"):
		return evidence.Operation("throws", value.Args[0])
	case value.IsOp("error"): // of result.err()
		return evidence.Not(failed(value.Args[0]))
	case value.Has(evidence.Volatile):
	case wrapped:
		return evidence.Boolean(false)
	case value.Is(evidence.Null), value.Field("Err") != nil:
		return evidence.Boolean(!value.IsVoid())
	case value.Literal():
		return evidence.Boolean(false)
	}
	return evidence.New(evidence.Op, "==", value, evidence.Nil())
}

// equals is the condition "subject == expected".
func equals(subject, expected *term) *term {
	switch {
	case expected.IsVoid() && !subject.Literal(): // Ok(())
		return evidence.Not(failed(subject))
	case subject.Is(evidence.List) && subject.Has(evidence.Symbolic) && subject.Complete() && !subject.Has(evidence.Volatile) && expected.Is(evidence.List) && len(subject.Args) == len(expected.Args):
		all := evidence.Boolean(true)
		for i, part := range subject.Args {
			all = evidence.Operation("&&", all, equals(part, expected.Args[i]))
		}
		return all
	case expected.Is(evidence.Null) && expected.Constant():
		return failed(subject)
	case expected.Field("Err") != nil && subject.Field("Err") == nil:
		return evidence.Operation("&&", failed(subject), equals(errorOf(subject), expected.Field("Err")))
	case subject.IsOp("error") && expected.Ref == present{}: // result.err() == Some(error)
		return evidence.Operation("&&", failed(subject.Args[0]), evidence.Operation("==", subject, expected))
	case subject.Is(evidence.Member) && subject.Args[0].Is(evidence.Symbol) && subject.Same(expected): // one variant, twice
		return evidence.Boolean(true)
	}
	return evidence.Operation("==", subject, expected)
}

// demand records that the test fails unless a condition holds, though it is not there to check that.
func demand(m *eval.Machine, at evidence.Place, condition *term) {
	if m.Running() && m.Noted(mustPanic) == nil && condition.Has(evidence.Project) {
		m.Incidental(at, evidence.Holds(condition))
	}
}

// ignore records that a failure of a call goes unseen, which matters if the test used to demand its success.
func ignore(m *eval.Machine, at evidence.Place, value *term, why string) {
	switch {
	case value.IsOp("caught"), value.IsOp("joined"):
		from, _ := value.Args[1].Float()
		to, _ := value.Args[2].Float()
		if int(to) <= m.Count() {
			m.KillBetween(int(from), int(to), evidence.Cause{Why: "panics into a result that is thrown away", Place: at})
		}
	case isFuture(value):
		defer m.Kill(m.Count(), evidence.Cause{Why: "is in a future that nothing awaits", Place: at})
		m.Invoke(value)
	case (value.Is(evidence.Call) || value.IsOp("?:")) && value.Has(evidence.Project) && m.Running() && m.Noted("unwrapped") != value:
		defer m.Kill(m.Count(), evidence.Cause{Why: why, Place: at})
		m.Incidental(at, evidence.Holds(evidence.Not(failed(value))))
	}
}

func isFuture(value *term) bool { return eval.Definition(value).Has(tree.Async) }

// awaited returns the value of a future that the tests define, and any other value as it is.
func awaited(m *eval.Machine, value *term) *term {
	if value.Is(evidence.Code) && eval.IsFunction(m.Select(value, "into_future")) {
		value = m.Invoke(m.Select(value, "into_future"))
	}
	if isFuture(value) {
		return m.Invoke(value)
	}
	return value
}

// outcome reads the constructors and the methods of Option and Result.
func outcome(m *eval.Machine, c *eval.Call) *term {
	value, first := c.Receiver, c.Args.Get(0)
	if value == nil || value.Is(evidence.Symbol) && among(value.Text, "Option Result") {
		switch c.Name {
		case "Some", "Ok":
			if first = first.With(0); first.Ref == nil {
				first.Ref = present{}
			}
			return first
		case "Err":
			return failure(first)
		}
		return nil
	}
	switch c.Name {
	case "unwrap", "expect":
		return unwrap(m, c.Place, value)
	case "unwrap_err", "expect_err":
		if m.Running() && m.Noted(mustPanic) == nil {
			assertThat(m, c.Place, failed(value))
		}
		return errorOf(value)
	case "is_ok", "is_some":
		return succeeded(m, value)
	case "is_err", "is_none":
		return evidence.Not(succeeded(m, value))
	case "map_or":
		if first.Same(evidence.Boolean(false)) {
			return evidence.Operation("&&", evidence.Not(failed(value)), m.Invoke(c.Args.Get(1), value))
		}
	case "is_ok_and", "is_some_and":
		return evidence.Operation("&&", evidence.Not(failed(value)), m.Invoke(first, value))
	case "is_err_and":
		return evidence.Operation("&&", failed(value), m.Invoke(first, errorOf(value)))
	case "err":
		return errorOf(value)
	case "ok", "map_err", "context", "with_context", "ok_or", "ok_or_else":
		if c.Name == "ok" && c.Node != nil && m.Unit().Span(int(c.Place.End), min(int(c.Place.End)+1, len(m.Unit().Text))).Text() == ";" {
			ignore(m, c.Place, value, "has its result thrown away")
		}
		return value
	case "unwrap_or", "unwrap_or_default", "unwrap_or_else":
		if eval.Definition(first) != nil && panics(eval.Definition(first).Kid(1)) {
			return unwrap(m, c.Place, value)
		}
		ignore(m, c.Place, value, "falls back on a default when the call fails")
		return evidence.Operation("??", value, first)
	}
	return nil
}

// succeeded is the opposite of failed. That a search finds something is written as "any" would be.
func succeeded(m *eval.Machine, value *term) *term {
	all, method, args := eval.MethodCall(value)
	if method == "next" {
		all, method, args = eval.MethodCall(all)
	}
	if among(method, "find position filter") && eval.IsFunction(args.At(0)) {
		return anyOf(m, all, args[0])
	}
	return evidence.Not(failed(value))
}

func unwrap(m *eval.Machine, at evidence.Place, value *term) *term {
	if value.IsOp("?:") && m.Noted(mustPanic) == nil { // a helper's verdict
		assertThat(m, at, evidence.Not(failed(value)))
		for value.IsOp("?:") && failed(value.Args[1]).Same(evidence.Boolean(true)) {
			value = value.Args[2]
		}
		return value
	}
	if !value.IsOp("joined") {
		demand(m, at, evidence.Not(failed(value)))
	}
	if value.IsOp("caught") || value.IsOp("joined") {
		return value.Args[0]
	}
	m.Note("unwrapped", value)
	return value
}

// verdict reads what a test function returns: an Err fails it, and so does a property's false.
func verdict(m *eval.Machine, at evidence.Place, value *term) {
	if value.Predicate() || value.IsOp("&&") || value.IsOp("||") {
		m.Assert(at, evidence.Holds(value))
		return
	}
	if holds, known := failed(value).Truth(); known && holds {
		m.Fail(at)
	} else if !known && value.Is(evidence.Call) {
		demand(m, at, evidence.Not(failed(value)))
	}
}

// contained runs code whose panic becomes a result. That result holds the Counts between which the code asserted.
func contained(m *eval.Machine, label string, function *term) *term {
	since := m.Count()
	call := m.AttemptCall(function)
	result := evidence.New(evidence.Op, label, call, evidence.Num(float64(since)), evidence.Num(float64(m.Count())))
	result.Hash = evidence.Mix(evidence.HashText(label), call.Hash)
	return result
}
