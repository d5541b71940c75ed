package golang

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

const (
	containers = "Describe Context When"
	specs      = "It Specify"
	// ginkgoNames and gomegaNames are those that a dot import must bring into scope for a test to be understood.
	ginkgoNames = "Describe Context When It Specify DescribeTable Entry FDescribe FContext FWhen FIt FSpecify FDescribeTable FEntry " +
		"PDescribe PContext PWhen PIt PSpecify PDescribeTable PEntry XDescribe XContext XWhen XIt XSpecify XDescribeTable XEntry " +
		"BeforeEach JustBeforeEach BeforeAll AfterEach JustAfterEach AfterAll By Skip Fail GinkgoT Focus Pending FlakeAttempts"
	gomegaNames = "Expect Ω ExpectWithOffset Eventually Consistently NewWithT NewGomegaWithT"
)

// dotNames returns the names of a library that are known to come with its dot import.
func dotNames(module string) string {
	switch {
	case strings.Contains(module, "onsi/ginkgo"):
		return ginkgoNames
	case strings.HasSuffix(module, "onsi/gomega"):
		return gomegaNames
	}
	return ""
}

// ginkgoMarks returns the name of a node without its F, P or X, and the marks that this and its decorators make.
func ginkgoMarks(name string, args eval.Args, at evidence.Place) (string, []evidence.Mark) {
	var marks []evidence.Mark
	if len(name) > 1 && among(name[1:], containers+" "+specs+" DescribeTable Entry") {
		kind := evidence.Skip
		if name[0] == 'F' {
			kind = evidence.Focus
		}
		name, marks = name[1:], append(marks, evidence.Mark{Kind: kind, Place: at})
	}
	for _, decorator := range args {
		switch calleeName(decorator) + qualified(decorator) {
		case "ginkgo.Focus":
			marks = append(marks, evidence.Mark{Kind: evidence.Focus, Place: at})
		case "ginkgo.Pending":
			marks = append(marks, evidence.Mark{Kind: evidence.Skip, Place: at})
		case "ginkgo.FlakeAttempts":
			attempts, _ := decorator.Arg(1).Float()
			marks = append(marks, evidence.Mark{Kind: evidence.Retries, Place: at, Amount: attempts - 1})
		}
	}
	return name, marks
}

func ginkgoCall(m *eval.Machine, c *eval.Call) *term {
	if len(c.Chain) != 1 || !strings.Contains(library(c), "onsi/ginkgo") {
		return nil
	}
	head := c.Place
	if c.Node != nil {
		head = m.At(c.Node.Kid(0))
	}
	name, marks := ginkgoMarks(c.Name, c.Args, head)
	title, body := eval.Title(c.Args.Get(0)), func(...*term) {}
	for _, function := range c.Args {
		if eval.Definition(function) != nil {
			body = func(args ...*term) { m.Invoke(function, args...) }
			break
		}
	}
	switch {
	case among(name, containers):
		m.Suite(title, marks, func() { body() })
	case among(name, specs):
		m.Test(title, c.Place, marks, func() { body() })
	case name == "DescribeTable":
		m.Suite(title, marks, func() { entries(m, c, body) })
	case name == "Entry":
		c.Term.At = c.Place
		return c.Term
	case strings.Contains(name, "Before"), strings.Contains(name, "After"):
		m.Hook(strings.Contains(name, "After"), func() { body() })
	case name == "By":
		body()
	case name == "Skip":
		m.Mark(evidence.Mark{Kind: evidence.Skip, Place: c.Place})
	case name == "Fail":
		m.Fail(c.Place)
	case name == "GinkgoT":
		return m.Context()
	default:
		return nil
	}
	return evidence.Void()
}

func entries(m *eval.Machine, c *eval.Call, body func(...*term)) {
	for _, entry := range flatten(c.Args) {
		if !entry.Is(evidence.Call) || !strings.HasSuffix(entry.Args[0].Text, "Entry") || entry.At.Source == nil {
			continue
		}
		_, marks := ginkgoMarks(entry.Args[0].Text, entry.Args[1:], entry.At)
		m.Test(eval.Title(eval.Args(entry.Args).Get(1)), c.Place, marks, func() { body(from(entry.Args, 2)...) })
	}
}

func isExpect(link eval.Link) bool {
	return link.Called && among(link.Name, "Expect Ω ExpectWithOffset Eventually Consistently") &&
		(strings.HasSuffix(link.Term.Origin, "onsi/gomega") || isTest(link.Term.Arg(0)))
}

// gomegaCall reads Expect(x).To(matcher) and its like.
func gomegaCall(m *eval.Machine, c *eval.Call) *term {
	if strings.HasSuffix(library(c), "onsi/gomega") && among(c.Name, "NewWithT NewGomegaWithT") {
		return m.Context()
	}
	start := c.Chain[0]
	if isTest(start.Term) && len(c.Chain) > 1 {
		start = c.Chain[1]
	}
	switch {
	case !isExpect(start):
		return nil
	case !among(c.Name, "To ToNot NotTo Should ShouldNot"):
		return c.Term
	}
	subject := start.Args.Get(0)
	if start.Name == "ExpectWithOffset" {
		subject = start.Args.Get(1)
	}
	if start.Name == "Eventually" {
		deadline(m, start.Args.At(1), c.Place)
		for _, link := range c.Chain {
			if among(link.Name, "WithTimeout Within") {
				deadline(m, link.Args.At(0), c.Place)
			}
		}
		m.Wait()
	}
	if eval.Definition(subject) != nil {
		subject = m.AttemptCall(subject, m.Context())
	}
	all := matcherClaims(subject, c.Args.Get(0))
	if strings.Contains(c.Name, "Not") {
		all = negated(all)
	}
	m.Assert(c.Place, all...)
	return evidence.Boolean(true)
}

func matcherClaims(subject, matcher *term) (all claims) {
	link := eval.Chain(matcher)[0]
	first := link.Args.Get(0)
	row, ok := eval.Find(gomegaMatchers, link.Name)
	switch {
	case link.Name == "Not":
		return negated(matcherClaims(subject, first))
	case among(link.Name, "And SatisfyAll"):
		for _, inner := range link.Args {
			all = append(all, matcherClaims(subject, inner)...)
		}
		return all
	case link.Name == "MatchError" && first.Is(evidence.String):
		return errorText(subject, evidence.Equal, first)
	case link.Name == "MatchError" && eval.Chain(first)[0].Name == "ContainSubstring":
		return errorText(subject, evidence.Contains, eval.Chain(first)[0].Args.Get(0))
	case link.Name == "BeAssignableToTypeOf":
		return claims{{Subject: subject, Relation: evidence.Instance, Expected: typeOf(first)}}
	case link.Name == "Panic":
		return eval.Throwing(subject)
	case link.Name == "BeNumerically" && first.Text == "~":
		return eval.Matcher{Relation: evidence.Near, Takes: eval.Tolerance}.Claims(subject, from(link.Args, 1), false)
	case link.Name == "BeNumerically" && among(first.Text, "== < <= > >="):
		return claims{evidence.Holds(evidence.Operation(first.Text, subject, link.Args.Get(1)))}
	case ok:
		return rowClaims(row, subject, link.Args)
	}
	return claims{eval.Unknown(subject, link.Name, link.Args, false)}
}
