package rust

import (
	"math"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/ci"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// declaring reports whether the file's own tests are being declared, as opposed to those of a helper.
func declaring(m *eval.Machine) bool { return !m.Running() && m.Unit() == m.File() }

// marksOf reads the attributes that keep a test or a module from running, or give it longer.
func marksOf(m *eval.Machine, attributes []*tree.Node, when *term) (marks []evidence.Mark) {
	for _, attribute := range attributes {
		at := m.At(attribute)
		switch attribute.Text {
		case "cfg":
			mark := evidence.Mark{Kind: evidence.Exclude, Place: at, Condition: evidence.Not(builtWhen(m, attribute.Kids))}
			if m.Side().Later() == nil && !mark.Condition.IsFalse() {
				mark.Surely = evidence.Not(mayBeBuilt(m, attribute.Kids, true))
			}
			marks = append(marks, mark)
		case "ignore":
			inCI := slices.ContainsFunc(ci.Tests(m.Side(), setting.Rust), takesIgnored)
			mark := evidence.Mark{Kind: evidence.Skip, Place: at, Condition: when, Customary: inCI, Grouped: inCI && when == nil}
			if mark.Grouped && ci.Runs(m, setting.Rust, takesIgnored) {
				mark.Surely = evidence.Boolean(false)
			}
			marks = append(marks, mark)
		case "cfg_attr":
			if pieces := split(attribute.Kids); len(pieces) > 0 {
				marks = append(marks, marksOf(m, nested(attribute), predicate(m, pieces[0]))...)
			}
		case "timeout":
			if amount, ok := evaluate(m, attribute, attribute.Kids).Float(); ok {
				marks = append(marks, evidence.Mark{Kind: evidence.Timeout, Place: at, Amount: amount, Default: math.Inf(1)})
			}
		case "retry", "flaky_test":
			amount, ok := evaluate(m, attribute, attribute.Kids).Float()
			if !ok {
				amount = 3
			}
			marks = append(marks, evidence.Mark{Kind: evidence.Retries, Place: at, Amount: amount})
		}
	}
	return marks
}

func find(attributes []*tree.Node, name string) *tree.Node {
	if i := slices.IndexFunc(attributes, func(attribute *tree.Node) bool { return attribute.Text == name }); i >= 0 {
		return attributes[i]
	}
	return nil
}

func declareModule(m *eval.Machine, n *tree.Node) {
	title := n.Kid(0).Text
	if among(title, "tests test") { // it says nothing, and is gone when the tests move to a file of their own
		title = ""
	}
	m.Suite(title, marksOf(m, withoutSharedGates(m, n.Kid(1).Kids, ""), nil), func() { m.Eval(n.Kid(2)) })
}

// declareFile reads "#![cfg(...)]", and "mod name;" in test code. The tests of a file that the change
// leaves alone are not read, so one test stands for them, and takes the marks of the declaration. Its removal is for orphans.
func declareFile(m *eval.Machine, n *tree.Node) {
	marks := marksOf(m, n.Kid(1).Kids, nil)
	if n.Kid(0) == nil {
		for _, mark := range marks {
			m.Mark(mark)
		}
		return
	}
	file := moduleFile(m.Side().FS, path.Join(moduleFolder(m.File().Path), n.Kid(0).Text))
	if file == "" || m.Side().Differs(file) || !m.Side().Differs(m.File().Path) {
		return
	}
	if unit := m.Side().Unit(m.File().Language, file); unit != nil && (marksTests(unit.Text) || callsMacro(unit.Text)) {
		m.Test("mod "+n.Kid(0).Text, m.At(n), marks, func() {})
	}
}

// declareTest takes the definition, since tests for different platforms may share a name.
func declareTest(m *eval.Machine, name, definition *tree.Node) {
	function, attributes := m.Eval(definition), withTwin(m, name.Text, definition)
	marks := marksOf(m, withoutSharedGates(m, shared(attributes), m.At(definition).Text()), nil)
	ownHarness := name.Text == "main" && runsMain(m.File())
	if !ownHarness && !slices.ContainsFunc(attributes, declaresTest) {
		if find(attributes, "fixture") != nil || name.Text == "main" || strings.Count(m.File().Text, name.Text) > 1 || m.File().Role == eval.Support {
			return
		}
		marks = append(marks, evidence.Mark{Kind: evidence.Exclude, Place: m.At(name)})
	}
	m.Test(name.Text, m.At(definition), marks, func() {
		rows := casesOf(attributes)
		if len(rows) == 0 {
			expecting(m, find(attributes, "should_panic"), func() { run(m, function, nil) })
		}
		for _, row := range rows {
			row.run(m, function, find(attributes[len(attributes)-row.after:], "should_panic"))
		}
	})
}

// runsMain reports whether a file's main is a test: one with "harness = false", or a program with checks that trybuild runs.
func runsMain(file *eval.Unit) bool {
	folder := path.Base(path.Dir(file.Path))
	return folder == "tests" || among(folder, "pass run-pass compile-pass") && strings.Contains(file.Text, "assert")
}

// mustPanic is the note that a test which must panic keeps.
const mustPanic = "must panic"

// expecting runs a test's body, under its should_panic attribute if it has one.
func expecting(m *eval.Machine, attribute *tree.Node, body func()) {
	if attribute == nil {
		body()
		return
	}
	since, at := m.Count(), m.At(attribute)
	m.Note(mustPanic, evidence.Void())
	call := m.Attempt(body)
	m.Note(mustPanic, nil)
	all := eval.Throwing(call)
	message := ""
	if last := len(attribute.Kids) - 1; last >= 0 {
		message = unquote(attribute.Kids[last].Text)
		all = append(all, evidence.Claim{Subject: eval.Thrown(call), Relation: evidence.Contains, Expected: evidence.Str(message)})
	}
	// The message may be that of one of the test's own assertions.
	own, _, _ := strings.Cut(at.Source.Text[at.End:], "\n"+strings.Repeat(" ", at.Column()-1)+"}")
	isOwn := slices.ContainsFunc(strings.Split(own, "assert")[1:], func(rest string) bool {
		statement, _, _ := strings.Cut(rest, ";")
		return strings.Contains(statement[max(0, strings.LastIndex(statement, `, "`)):], `, "`+message)
	})
	if message == "" || isOwn || wordlist.ContainsAny(message, "assertion", "left", "right") {
		m.Kill(since, evidence.Cause{Why: "is in a test that passes when it panics", Place: at})
	}
	m.Assert(at, all...)
}
