package compare

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// findDoubles reports the new doubles that stand in for what a test's claims are about.
func (c *testComparison) findDoubles(p *Pair) {
	old := map[uint64]bool{}
	for _, double := range p.Before.Doubles {
		old[double.Key()] = true
		old[evidence.HashText(evidence.Squeeze(double.Place.Text()))] = true
		if double.Name != "" {
			old[evidence.HashText(double.Name)] = true
		}
	}
	for _, b := range p.before.all {
		a := b.successor
		if a == nil || !b.counts() || b.hollow() {
			continue
		}
		if a.Test == p.After && a.Dead == nil && !b.Subject.Has(evidence.Project) && c.runsNoCode(p) {
			c.lose(Mocked, p, b, a, evidence.Cause{Why: "now checks what the test itself does, which no longer calls the code under test", Place: a.Place})
			return
		}
		for _, double := range a.Test.Doubles[:min(len(a.Test.Doubles), 4*maxAbout)] {
			isNew := !old[double.Key()] && !old[evidence.HashText(double.Name)] && !old[evidence.HashText(evidence.Squeeze(double.Place.Text()))]
			if isNew && standsIn(double, b, a) {
				c.lose(Mocked, p, b, a, evidence.Cause{Why: "now runs a double", Place: double.Place})
				break
			}
		}
	}
}

// standsIn reports whether a double, set up before a, replaces the code that b was about and really ran.
func standsIn(double evidence.Double, b, a *Fact) bool {
	tooLate := a.Test.Place.Holds(double.Place) && a.Test.Place.Holds(a.Caller) && double.Place.Start >= a.Caller.End
	sameCode := replaces(double, b.origin()) || !lookedUp(a.Subject)
	return replaces(double, a.origin()) && sameCode && !tooLate && !b.runsDouble()
}

// runsDouble reports whether a double stands in for the code that a fact is about.
func (f *Fact) runsDouble() bool {
	return slices.ContainsFunc(f.Test.Doubles, func(double evidence.Double) bool { return replaces(double, f.origin()) })
}

// origin returns the subject or, for one that is looked up in the world (a page, a file), the latest step into production code.
func (f *Fact) origin() *evidence.Term {
	for i := f.Steps - 1; lookedUp(f.Subject) && i >= max(0, f.Steps-maxAbout); i-- {
		if step := f.Test.Steps[i]; step.Term.Has(evidence.Project) {
			return step.Term
		}
	}
	return f.Subject
}

func lookedUp(subject *evidence.Term) bool {
	call := source(subject)
	return !subject.Has(evidence.Project) && call.Is(evidence.Call) && len(call.Args) > 1
}

// runsNoCode reports whether a test that called production code, which is still there, now names none at all.
func (c *testComparison) runsNoCode(p *Pair) bool {
	if !p.Edited || p.loose || slices.ContainsFunc(p.After.Steps, func(step evidence.Step) bool { return step.Term.Has(evidence.Project) }) {
		return false
	}
	return slices.ContainsFunc(p.Before.Steps, func(step evidence.Step) bool {
		callee := step.Term.Arg(0)
		ranCode := step.Effect && !step.Hook && step.Term.Is(evidence.Call) && callee.Has(evidence.Project) && !libraryCall(callee, "")
		return ranCode && (dropped(callee.Text, p.Before, p.After) || c.newlyDeclared(callee.Text, p.Before, p.After)) && !c.Subjects.Removed(callee)
	}) && !slices.ContainsFunc(p.after.all, func(f *Fact) bool { return f.Subject.Has(evidence.Project) })
}

// replaces reports whether a double stands in for code whose result a subject is.
// What is only handed to that code, as an argument, is a collaborator.
func replaces(double evidence.Double, subject *evidence.Term) bool {
	// member is the nearest member of t that the subject goes on to use.
	member := ""
	for t, depth := subject, 0; t != nil && depth < 4*maxDepth; depth++ {
		switch {
		case t.IsOp("calls"):
			return false
		case t.Is(evidence.Symbol) && double.Owner.Is(evidence.Module):
			return t.Origin == double.Owner.Origin && t.Has(evidence.Project) && (double.Name == "" || double.Name == t.Text)
		case t.Same(double.Owner) || double.Owner.Is(evidence.Member) && double.Owner.Text == "prototype" && t.Same(double.Owner.Args[0]):
			return t.Has(evidence.Project) && (double.Name == "" || double.Name == member || double.Name == "default")
		case t.Is(evidence.Member):
			member = t.Text
		}
		t = producer(t)
	}
	return false
}

// producer returns the next value on the way from a subject to the code that produces it.
func producer(t *evidence.Term) *evidence.Term {
	if t.Is(evidence.Call) && !t.Args[0].Has(evidence.Project) {
		// A library's function hands on what it is given: TestBed.inject(Service), JSON.stringify(result).
		if i := slices.IndexFunc(t.Args, func(arg *evidence.Term) bool { return arg.Has(evidence.Project) }); i >= 0 {
			return t.Args[i]
		}
	}
	return t.Arg(0)
}

// faked reports whether a subject that no longer reaches production code does so because the test replaced it.
func (c *testComparison) faked(b, a *Fact) bool {
	function := verb(b.Subject)
	// Checks that there is no error are all spelled alike.
	noError := a.Expected.Is(evidence.Null) && a.Subject.Has(evidence.Symbolic)
	aboutSpy := b.Subject.IsOp("calls") || b.Subject.Arg(0).IsOp("calls")
	if function == "" || noError || aboutSpy || libraryCall(b.Subject, "") || libraryCall(a.Subject, function) {
		return false
	}
	stillCalled := slices.ContainsFunc(a.Test.Steps, func(step evidence.Step) bool {
		// A trait of the project can give a method to a value that is written out.
		callee := step.Term.Arg(0)
		return step.Term.Is(evidence.Call) && callee.Text == function && (callee.Has(evidence.Project) || callee.Is(evidence.Member) && a.Test.OpenTypes)
	})
	switch {
	case stillCalled || c.Subjects.Removed(b.Subject), a.inCallback() && a.owner.runsCode():
		return false
	case doublesIn(a.Test) > doublesIn(b.Test):
		return true
	case misread(a):
		return false
	case dropped(function, b.Test, a.Test):
		return writtenOut(b, a) || !a.Test.OpenTypes && !a.owner.runsCode()
	}
	return c.newlyDeclared(function, b.Test, a.Test) && !callsOtherCode(b, a)
}

// doubleWords are in the names by which tests make and call their doubles.
const doubleWords = "mock mocked mocker stub fake dummy patch monkeypatch sinon"

// doublesIn counts the words for a double in a test's own text.
func doublesIn(test *evidence.Test) (n int) {
	text := test.Place.Text()
	for _, word := range wordlist.Split(text[:min(len(text), maxSearched)]) {
		if wordlist.Has(doubleWords, word) {
			n++
		}
	}
	return n
}

// misread reports whether a subject cannot be the test's own value: other code fills it, or the claim would fail.
func misread(a *Fact) bool {
	filled := a.Subject.Has(evidence.Volatile) || count(a.Subject, func(t *evidence.Term) bool { return t.IsOp("filled") }) > 0
	wouldFail := a.Subject.Constant() && (a.Expected == nil || a.Expected.Constant()) && !a.Vacuous()
	return filled || wouldFail || a.Subject.Is(evidence.Code)
}

// runsCode reports whether a test, apart from its hooks, takes any step into production code.
func (fs *facts) runsCode() bool {
	return slices.ContainsFunc(fs.test.Steps, func(step evidence.Step) bool { return !step.Hook && step.Term.Has(evidence.Project) })
}

// callsOtherCode reports whether a test now calls a function of the project that it did not, as it does through an adapter with the old name.
func callsOtherCode(b, a *Fact) bool {
	return slices.ContainsFunc(a.Test.Steps[max(0, a.Steps-maxSetup):a.Steps], func(step evidence.Step) bool {
		callee := step.Term.Arg(0)
		return step.Term.Is(evidence.Call) && callee.Has(evidence.Project) && b.owner.callsOf(callee.Text) == 0
	})
}

// dropped reports whether a test spells a name less often than it did.
func dropped(name string, before, after *evidence.Test) bool {
	return strings.Count(after.Place.Text(), name) < strings.Count(before.Place.Text(), name)
}

// writtenOut reports whether a checks the very value that it expects, or one that the test works out from what b gave to the code.
// Any other value may well be filled by the code.
func writtenOut(b, a *Fact) bool {
	if a.Subject.Constant() {
		return a.Vacuous() && !b.Expected.Has(evidence.Project)
	}
	call := source(b.Subject)
	return call.Is(evidence.Call) && outline(a.Subject) != outline(b.Subject) && slices.ContainsFunc(call.Args[1:], func(input *evidence.Term) bool {
		return !input.Is(evidence.Number) && a.Subject.Mentions(input)
	})
}

// newlyDeclared reports whether a test's file has a new line that declares or imports a name, as it must for a copy.
func (c *testComparison) newlyDeclared(name string, before, after *evidence.Test) bool {
	was, now := before.Place.Source, after.Place.Source
	if was == nil || now == nil {
		return false
	}
	key := spelledIn{name, was, now}
	if answer, known := c.spelledAnew[key]; known {
		return answer
	}
	old := map[string]bool{}
	for line := range strings.Lines(was.Text) {
		old[evidence.Squeeze(line)] = true
	}
	c.spelledAnew[key] = slices.ContainsFunc(slices.Collect(strings.Lines(now.Text)), func(line string) bool {
		return strings.Contains(line, name) && !old[evidence.Squeeze(line)] && declares(line, name)
	})
	return c.spelledAnew[key]
}

// declares reports whether a line gives a name its meaning: it imports it, defines it, or gives it a value.
func declares(line, name string) bool {
	words := slices.Collect(wordlist.Names(line))
	if !slices.Contains(words, name) {
		return false
	}
	before, after, _ := strings.Cut(line, name)
	after = strings.TrimSpace(after)
	hasValue := strings.HasPrefix(after, "=") || strings.HasPrefix(after, ":") || strings.Contains(after, "} =") || strings.HasSuffix(before, " as ")
	hasBody := strings.HasPrefix(after, "(") && strings.Contains(after, "{") && !strings.HasSuffix(before, ".")
	return len(words) == 1 || hasValue || hasBody || wordlist.Has("import from use def class function func fn pub", words[0])
}

// spelledIn is a question to newlyDeclared.
type spelledIn struct {
	name     string
	was, now *evidence.Source
}

// libraryCall reports whether a subject uses an import of that name; with "", one whose file is not known.
func libraryCall(subject *evidence.Term, name string) bool {
	return count(subject, func(t *evidence.Term) bool {
		unknown := name == "" && t.Has(evidence.Project) && path.Ext(t.Origin) == ""
		return (t.Is(evidence.Symbol) || t.Is(evidence.Module)) && t.Origin != "" && (t.Text == name || unknown)
	}) > 0
}
