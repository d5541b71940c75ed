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
	// assumed is true of a chain that skips the test, and does not fail it.
	assumed bool
	// truth is true of Google's library, whose containsExactly takes any order.
	truth bool
	// attempt is the call of assertThatCode, and class that of assertThatExceptionOfType.
	attempt, class *term
	// source and getter are what "extracting" took the subject from, and how.
	source, getter *term
	// ignored counts what the comparison leaves out. Tolerance is what "of" refers to.
	ignored   int
	tolerance float64
	// members is what inOrder refers to, and ordering what it then says of them.
	members  *term
	ordering evidence.Relation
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
	root := c.Chain[0]
	f := fluent{subject: c.Args.At(0), truth: strings.Contains(library(c), "truth") || c.Name == "that", soft: len(c.Chain) == 2 && defers(root)}
	f.assumed = slices.ContainsFunc(c.Chain, func(link eval.Link) bool { return eval.Among(link.Name, "assume assumeThat") })
	kind, begins := beginning(c)
	switch {
	case c.Name == "assertAll" && len(c.Args) == 0:
		m.Wait()
		return evidence.Void()
	case c.Name == "assertWithMessage":
		return c.Term
	case strings.HasPrefix(c.Name, "catch") && static(c) && slices.ContainsFunc(c.Args, callable):
		return caught(m, c)
	case !begins:
		return nil
	case kind == "NoException":
		f.subject = evidence.Void()
	case strings.HasSuffix(kind, "Exception") && len(c.Args) == 0:
		f.subject, f.class = evidence.Void(), evidence.Named(evidence.Symbol, kind, "", false)
	case f.subject == nil:
		return nil
	case kind == "ExceptionOfType":
		f.class = f.subject
	case kind == "ThrownBy":
		f = f.thrownBy(m, c)
	case kind == "Code":
		f.attempt = m.AttemptCall(f.subject)
		f.subject = eval.Thrown(f.attempt)
	case len(c.Args) > 1:
		return nil
	}
	return f.value()
}

// beginning reports whether a call starts a chain, and returns what its name adds: "ThrownBy" for assertThatThrownBy.
func beginning(c *eval.Call) (kind string, begins bool) {
	if kind, found := strings.CutPrefix(c.Name, "assertThat"); found {
		return kind, true
	}
	if strings.HasSuffix(c.Name, "Assert") && len(c.Args) == 1 && !c.Term.Args[0].Has(evidence.Project) && strings.Contains(library(c), "assertj") {
		return "", true // one of AssertJ's classes, made by hand
	}
	if c.Name == "that" {
		verb := c.Receiver.String()
		return "", strings.Contains(verb, "ssert") || strings.Contains(verb, "Expect") || strings.Contains(verb, "assume")
	}
	kind, found := strings.CutPrefix(c.Name, "then")
	return kind, found && static(c) || c.Name == "assumeThat"
}

// defers reports whether a chain starts at soft assertions that nothing but assertAll makes fail.
func defers(root eval.Link) bool {
	return root.Called && strings.HasSuffix(root.Name, "SoftAssertions") && !strings.HasPrefix(root.Name, "Auto") && !strings.HasPrefix(root.Name, "JUnit")
}

// caught reads catchThrowable and its kin, which fail on an error of another class than they name.
func caught(m *eval.Machine, c *eval.Call) *term {
	i := slices.IndexFunc(c.Args, callable)
	since := m.Count()
	call := m.AttemptCall(c.Args[i])
	m.Kill(since, evidence.Cause{Why: "is in code whose failure is caught", Place: c.Place})
	if class := strings.TrimPrefix(c.Name, "catch"); len(c.Args) == 2 {
		m.Assert(c.Place, eval.Throwing(call, c.Args[1-i])...)
	} else if strings.HasSuffix(class, "Exception") && class != "Exception" {
		m.Assert(c.Place, eval.Throwing(call, evidence.Named(evidence.Symbol, class, "", false))...)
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
	if f.assumed {
		f.checked = true
		m.Mark(evidence.Mark{Kind: evidence.Skip, Place: c.Place, Condition: evidence.Not(holding(all))})
		return
	}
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
	case eval.Among(c.Name, "shouldHaveNoInteractions shouldHaveZeroInteractions shouldHaveNoMoreInteractions"):
		f.assert(m, c, noInteractions(f.subject, c.Name))
	case eval.Among(c.Name, describing), c.Name == "equals": // Object's method, whose result is dropped
	case c.Name == "ignoringCase":
		f.subject = blurred(f.subject)
	case c.Name == "asInstanceOf":
		if _, factory, class := eval.Invocation(first); factory == "type" && len(class) == 1 {
			f.assert(m, c, evidence.Claim{Subject: f.subject, Relation: evidence.Instance, Expected: class[0]})
		}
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
	case !f.assumed && repeatedByNext(c):
		for _, claim := range f.claims(m, c) {
			m.Incidental(c.Place, claim)
		}
	default:
		if part := f.part(m, c); part != nil {
			f.subject = part
		} else {
			f.assert(m, c, f.claims(m, c)...)
		}
	}
	return f.value()
}

// repeatedByNext reports whether the next link of a chain demands all that this one does.
func repeatedByNext(c *eval.Call) bool {
	if c.Node == nil {
		return false
	}
	rest, chained := strings.CutPrefix(strings.TrimLeft(c.Place.Source.Text[c.Place.End:], " \t\n"), ".")
	return chained && slices.ContainsFunc(repeaters, func(row repeater) bool {
		return eval.Among(c.Name, row.links) && eval.Among(eval.LeadingName(rest), row.next)
	})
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
