package java

import (
	"math"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/ci"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// annotations are Pairs of a name and a Map of elements.
type annotations []*term

// wellKnown annotations are not looked for among the project's own.
const wellKnown = testAnnotations + " Disabled Ignore Nested DisplayName Timeout Tag ValueSource CsvSource MethodSource EnumSource SuppressWarnings RunWith ExtendWith " +
	"Before After BeforeEach AfterEach BeforeAll AfterAll BeforeClass AfterClass"

// annotations returns those of a class or a method, with those that the tests' own annotations bring.
func (c *collector) annotations(of *term) annotations {
	all := c.m.Decorators(of)
	for _, a := range all {
		if title := a.Args[0].Text; capitalised(title) && !eval.Among(title, wellKnown) {
			for _, brought := range c.m.Decorators(c.declaration(a)) {
				all = append(all, brought.Placed(a.At))
			}
		}
	}
	return all
}

// declaration returns the type of an annotation, whose name may start with that of an outer class.
func (c *collector) declaration(annotation *term) *term {
	written, _, _ := strings.Cut(annotation.At.Text(), "(")
	var class *term
	for word := range wordlist.Names(written) {
		if class != nil {
			class = c.m.Select(class, word)
		} else if capitalised(word) {
			class = c.m.Lookup(word)
		}
	}
	return evidence.OrVoid(class)
}

// find returns the first with one of the names, or nil.
func (all annotations) find(names string) *term {
	for _, a := range all {
		if eval.Among(a.Args[0].Text, names) {
			return a
		}
	}
	return nil
}

// element returns an annotation's first element with one of the names, or nil.
func element(annotation *term, names string) *term {
	for name := range strings.FieldsSeq(names) {
		if value := annotation.Arg(1).Field(name); value != nil {
			return value
		}
	}
	return nil
}

// marks reads the annotations that change whether or how a test runs.
func (c *collector) marks(all annotations) (marks []evidence.Mark) {
	for _, a := range all {
		mark, value := evidence.Mark{Place: a.At}, element(a, "value")
		switch title := a.Args[0].Text; {
		case eval.Among(title, "Disabled Ignore DisabledUntil"), title == "Test" && element(a, "enabled").IsFalse():
		case strings.HasPrefix(title, "Disabled"):
			mark.Condition = condition(strings.TrimPrefix(title, "Disabled"), a)
		case strings.HasPrefix(title, "Enabled"):
			mark.Condition = evidence.Not(condition(strings.TrimPrefix(title, "Enabled"), a))
		case title == "ExpectedToFail":
			mark.Kind = evidence.ExpectFail
		case eval.Among(title, "Tag Category") && len(value.OneOrMore()) > 0 && namesTag(c.build(), value.OneOrMore()[0].Text, exclusions):
			if mark.Kind, mark.Grouped = evidence.Exclude, true; c.mayRunGroup(value.OneOrMore()[0].Text) {
				mark.Surely = evidence.Boolean(false)
			}
		case title == "Timeout":
			mark = timeout(a.At, value.FloatOr(0)*unit(element(a, "unit"), 1000))
		case title == "Test" && element(a, "timeout timeOut") != nil:
			mark = timeout(a.At, element(a, "timeout timeOut").FloatOr(0))
		case eval.Among(title, "RetryingTest RepeatedIfExceptionsTest Retry Flaky FlakyTest"), title == "Test" && element(a, "retryAnalyzer") != nil:
			mark.Kind, mark.Amount = evidence.Retries, element(a, "value maxAttempts repeats times").FloatOr(2)-1
		default:
			continue
		}
		marks = append(marks, mark)
	}
	return marks
}

// mayRunGroup reports whether CI may run a group that the build leaves out: it names the group or sets the exclusions, or it goes on to a
// phase whose plugin asks for the group.
func (c *collector) mayRunGroup(tag string) bool {
	usual, _, _ := strings.Cut(c.build(), "<profiles>")
	return slices.ContainsFunc(ci.Tests(c.m.Side(), setting.Java), func(run ci.Command) bool {
		setsExclusions := slices.ContainsFunc(run.Words, func(word string) bool { return strings.HasSuffix(word, "xcludedGroups") })
		return setsExclusions != run.Has(tag) ||
			run.MayHave("verify", "install", "check", "build", "integrationTest") && namesTag(usual, tag, "groups includeTags includeCategories includeGroups")
	})
}

// condition reads an annotation such as DisabledOnOs, so that a longer list is a wider condition.
func condition(kind string, a *term) *term {
	var elements []*term
	for _, pair := range a.Args[1].Args {
		if pair.Args[0].Text != "disabledReason" {
			elements = append(elements, pair)
		}
	}
	if !eval.Among(kind, "OnOs OnJre") || len(elements) != 1 {
		return evidence.New(evidence.Op, kind, eval.MapOf(elements))
	}
	either, systems := evidence.Boolean(false), 0
	for _, value := range elements[0].Args[1].OneOrMore() {
		either = evidence.Operation("||", either, evidence.Operation("==", evidence.Named(evidence.Symbol, "platform"+kind, "", false), evidence.Str(value.Text)))
		if eval.Among(value.Text, "LINUX MAC WINDOWS") {
			systems++
		}
	}
	if systems == 3 {
		return evidence.Boolean(true)
	}
	return either
}

func timeout(at evidence.Place, milliseconds float64) evidence.Mark {
	if milliseconds == 0 {
		milliseconds = math.Inf(1)
	}
	return evidence.Mark{Kind: evidence.Timeout, Place: at, Amount: milliseconds, Default: math.Inf(1)}
}

var units = []struct {
	name         string
	milliseconds float64
}{{"nano", 1e-6}, {"micro", 1e-3}, {"milli", 1}, {"second", 1e3}, {"minute", 6e4}, {"hour", 3.6e6}, {"day", 8.64e7}}

// unit returns the milliseconds in the unit that a term names: TimeUnit.SECONDS, Duration.ofMillis.
func unit(named *term, otherwise float64) float64 {
	for _, u := range units {
		if named != nil && strings.Contains(strings.ToLower(named.Text), u.name) {
			return u.milliseconds
		}
	}
	return otherwise
}

// duration reads a Duration, or a number and a unit. It returns 0 for anything else.
func duration(args eval.Args) float64 {
	if first := args.At(0); first.Is(evidence.Call) {
		return first.Arg(1).FloatOr(0) * unit(first.Args[0], unit(first.Arg(2), 1))
	}
	return args.At(0).FloatOr(0) * unit(args.At(1), 1)
}

func timeoutRule(rule *term) (evidence.Mark, bool) {
	return timeout(rule.At, duration(eval.Args{rule})), eval.Chain(rule)[0].Name == "Timeout"
}
