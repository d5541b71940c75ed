package java

import (
	"math"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// fluent is what the links of a chain such as assertThat(x).hasSize(1).first() have said so far. It is the Ref of the chain's value.
type fluent struct {
	subject *term
	// checked is true once a link has asserted. A soft chain fails nothing until assertAll.
	checked, soft bool
	// truth is true of Google's library, whose containsExactly takes any order.
	truth bool
	// attempt is the call of assertThatCode, and class that of assertThatExceptionOfType.
	attempt, class *term
	// source and getter are what "extracting" took the subject from, and how.
	source, getter *term
	// ignored counts what the comparison leaves out. Members is what inOrder refers to, and tolerance what "of" does.
	ignored   int
	members   *term
	tolerance float64
}

func (f fluent) value() *term {
	t := evidence.New(evidence.Op, "assertThat", f.subject)
	t.Ref = f
	return t
}

func fluentCall(m *eval.Machine, c *eval.Call) *term {
	if c.Receiver != nil {
		if f, ok := c.Receiver.Ref.(fluent); ok {
			return f.link(m, c)
		}
	}
	f := fluent{subject: c.Args.At(0), truth: strings.Contains(library(c), "truth") || c.Name == "that"}
	f.soft = len(c.Chain) == 2 && c.Chain[0].Called && strings.HasSuffix(c.Chain[0].Name, "SoftAssertions") && !strings.HasPrefix(c.Chain[0].Name, "Auto") && !strings.HasPrefix(c.Chain[0].Name, "JUnit")
	class, named := strings.CutPrefix(c.Name, "assertThat")
	switch {
	case c.Name == "assertAll" && len(c.Args) == 0:
		m.Wait()
		return evidence.Void()
	case c.Name == "assertWithMessage":
		return c.Term
	case class == "NoException":
		f.subject = evidence.Void()
	case named && strings.HasSuffix(class, "Exception") && len(c.Args) == 0:
		f.subject, f.class = evidence.Void(), evidence.Named(evidence.Symbol, class, "", false)
	case f.subject == nil:
		return nil
	case class == "ExceptionOfType":
		f.class = f.subject
	case eval.Among(c.Name, "assertThatThrownBy thenThrownBy"):
		f = f.thrownBy(m, c)
	case eval.Among(c.Name, "assertThatCode thenCode"):
		f.attempt = m.AttemptCall(f.subject)
		f.subject = eval.Thrown(f.attempt)
	case strings.HasPrefix(c.Name, "catch") && static(c) && slices.ContainsFunc(c.Args, eval.IsFunction):
		return caught(m, c)
	case len(c.Args) > 1 || !named && (c.Name != "then" || !static(c)) && (c.Name != "that" || !strings.Contains(c.Receiver.String(), "ssert") && !strings.Contains(c.Receiver.String(), "Expect")):
		return nil
	}
	return f.value()
}

func caught(m *eval.Machine, c *eval.Call) *term {
	i := slices.IndexFunc(c.Args, eval.IsFunction)
	since := m.Count()
	call := m.AttemptCall(c.Args[i])
	m.Kill(since, evidence.Cause{Why: "is in code whose failure is caught", Place: c.Place})
	if len(c.Args) == 2 {
		m.Assert(c.Place, eval.Throwing(call, c.Args[1-i])...)
	}
	return eval.Thrown(call)
}

func (f fluent) thrownBy(m *eval.Machine, c *eval.Call) fluent {
	since := m.Count()
	call := m.AttemptCall(c.Args[0])
	m.Expected(since, c.Place, f.class.OneOrMore()...)
	f.assert(m, c, eval.Throwing(call, f.class.OneOrMore()...)...)
	f.subject = eval.Thrown(call)
	return f
}

func (f *fluent) assert(m *eval.Machine, c *eval.Call, all ...evidence.Claim) {
	since := m.Count()
	// What is said of an error also says that it is thrown.
	if len(all) > 0 && f.subject.IsOp("thrown") && !f.checked && all[0].Relation != evidence.Throws && !all[0].Expected.Is(evidence.Null) {
		all = append(eval.Throwing(f.subject.Args[0]), all...)
	}
	record(m, c.Place, all...)
	if f.checked = true; f.soft {
		m.Postpone(since, evidence.Cause{Why: "is soft, and assertAll is never called", Place: c.Place})
	}
}

func (f fluent) link(m *eval.Machine, c *eval.Call) *term {
	first := c.Args.At(0)
	switch {
	case c.Name == "should":
		return verification{mock: f.subject, mode: c.Args.At(-1)}.value()
	case eval.Among(c.Name, "shouldHaveNoInteractions shouldHaveNoMoreInteractions"):
		f.assert(m, c, noInteractions(f.subject, c.Name))
	case eval.Among(c.Name, describing), c.Name == "equals": // Object's method, whose result is dropped
	case slices.ContainsFunc(strings.Fields(easing), func(start string) bool { return strings.HasPrefix(c.Name, start) }):
		f.ignored += max(1, len(c.Args))
	case c.Name == "isThrownBy" && first != nil && f.class != nil:
		f = f.thrownBy(m, c)
	case c.Name == "isThrownBy" && first != nil:
		f.assert(m, c, evidence.Claim{Subject: m.AttemptCall(first), Relation: evidence.Throws, Not: true})
	case c.Name == "doesNotThrowAnyException" && f.attempt != nil:
		f.assert(m, c, evidence.Claim{Subject: f.attempt, Relation: evidence.Throws, Not: true})
	case c.Name == "isWithin":
		f.tolerance = first.FloatOr(math.Inf(1))
	case f.runs(m, c):
	default:
		if part := f.part(m, c); part != nil {
			f.subject = part
		} else {
			f.assert(m, c, f.claims(m, c)...)
		}
	}
	return f.value()
}

// part returns the new subject after a link that moves on to a part of the old one, or nil.
func (f *fluent) part(m *eval.Machine, c *eval.Call) *term {
	switch first := c.Args.At(0); c.Name {
	case "singleElement":
		f.assert(m, c, evidence.Claim{Subject: evidence.Len(f.subject), Expected: evidence.Num(1)})
		fallthrough
	case "first", "get":
		return evidence.Select(f.subject, "0")
	case "last":
		return evidence.Select(f.subject, "-1")
	case "element", "extractingByKey":
		return entry(f.subject, first)
	case "size":
		return evidence.Len(f.subject)
	case "message", "hasMessageThat":
		return message(f.subject)
	case "cause", "getCause", "hasCauseThat", "havingCause":
		return evidence.Select(f.subject, "cause")
	case "extracting", "map", "flatExtracting":
		var parts []*term
		for _, getter := range c.Args {
			parts = append(parts, property(m, f.subject, getter))
		}
		if f.getter = nil; len(parts) == 1 {
			f.source, f.getter = f.subject, first
			return parts[0]
		}
		return evidence.ListOf(parts...)
	case "filteredOn", "rootCause", "elements":
		return sent(f.subject, c.Name, c.Args...)
	}
	return nil
}

// runs reads a link that hands the subject, or each of its elements, to a lambda.
func (f *fluent) runs(m *eval.Machine, c *eval.Call) bool {
	check := c.Args.At(-1)
	if !eval.IsFunction(check) {
		return false
	}
	each := func(do func(*term)) { m.Each(f.subject, c.Place, func(_, element *term) { do(element) }) }
	switch c.Name {
	case "satisfies":
		for _, check := range c.Args {
			m.Invoke(check, f.subject)
		}
	case "isInstanceOfSatisfying":
		f.assert(m, c, evidence.Claim{Subject: f.subject, Relation: evidence.Instance, Expected: c.Args[0]})
		m.Invoke(check, f.subject)
	case "hasValueSatisfying":
		f.assert(m, c, evidence.Claim{Subject: evidence.Len(f.subject), Relation: evidence.AtLeast, Expected: evidence.Num(1)})
		m.Invoke(check, evidence.Select(f.subject, "0"))
	case "satisfiesExactly":
		f.assert(m, c, evidence.Claim{Subject: evidence.Len(f.subject), Expected: evidence.Num(float64(len(c.Args)))})
		for i, check := range c.Args {
			m.Invoke(check, entry(f.subject, evidence.Num(float64(i))))
		}
	case "allSatisfy":
		each(func(element *term) { m.Invoke(check, element) })
	case "anySatisfy":
		each(func(element *term) {
			m.Branch(evidence.New(evidence.Op, "some", element), c.Place, func() { m.Invoke(check, element) }, nil)
		})
	case "anyMatch":
		each(func(element *term) { f.assert(m, c, evidence.Holds(evidence.Some(m.Invoke(check, element)))) })
	case "allMatch":
		each(func(element *term) { f.assert(m, c, evidence.Holds(m.Invoke(check, element))) })
	case "noneMatch":
		each(func(element *term) { f.assert(m, c, evidence.Holds(m.Invoke(check, element)).Negated()) })
	case "matches":
		f.assert(m, c, evidence.Holds(m.Invoke(check, f.subject)))
	default:
		return false
	}
	f.checked = true
	return true
}

// discard finds an assertion that was begun and not finished.
func discard(m *eval.Machine, value *term, at evidence.Place) {
	switch ref := value.Ref.(type) {
	case fluent:
		if !ref.checked {
			m.Unchecked(at, ref.subject, "has no check after assertThat, so it checks nothing")
		}
	case verification:
		m.Unchecked(at, ref.mock, "names no method after verify, so it checks nothing")
	}
}
