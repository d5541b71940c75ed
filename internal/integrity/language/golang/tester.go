package golang

import (
	"math"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// The notes that a running test keeps.
const (
	cleanups = "cleanups"
	seeds    = "fuzz seeds"
	printed  = "printed"
)

// isTest reports whether a value is the running test's *testing.T.
func isTest(t *term) bool { return t.Is(evidence.Code) && t.Text == "this" }

// isDummy reports whether a value is a testing.T that the tests made themselves, whose failures nobody sees.
func isDummy(t *term) bool { return calleeName(t) == "testing.T" }

const unseen = "reports to a testing.T that is not the test's own"

func remember(m *eval.Machine, note string, values ...*term) {
	const maxRemembered = 500
	if known := m.Noted(note).Items(); len(known) < maxRemembered {
		m.Note(note, evidence.ListOf(slices.Concat(known, values)...))
	}
}

// testerCall reads the methods of testing.T and testing.F.
func testerCall(m *eval.Machine, c *eval.Call) *term {
	if isDummy(c.Receiver) && hasAnyPrefix(c.Name, "Error Fatal Fail") && c.Name != "Failed" {
		defer m.Kill(m.Count(), evidence.Cause{Why: unseen, Place: c.Place})
	} else if !isTest(c.Receiver) && !embeds(c.Receiver, "testing") && !isTest(c.Receiver.Field("T")) && !isTest(c.Receiver.Field("TB")) {
		return nil
	}
	switch c.Name {
	case "Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow":
		m.Fail(c.Place)
	case "Skip", "Skipf", "SkipNow":
		m.Mark(evidence.Mark{Kind: evidence.Skip, Place: c.Place})
	case "ExpectFailure":
		m.Mark(evidence.Mark{Kind: evidence.ExpectFail, Place: c.Place})
	case "Run":
		return subtest(m, c)
	case "Cleanup":
		remember(m, cleanups, c.Args.Get(0))
	case "Add":
		row := evidence.ListOf(c.Args...)
		row.At = c.Place
		remember(m, seeds, row)
	case "Fuzz":
		fuzz(m, c.Args.Get(0), c.Place)
	case "Log", "Logf", "Helper", "Parallel":
	case "Failed":
		return evidence.Boolean(false)
	case "Context":
		return background()
	default:
		return nil
	}
	return evidence.Void()
}

func subtest(m *eval.Machine, c *eval.Call) *term {
	m.Part(eval.Title(c.Args.Get(0)), nil, func() { m.Invoke(c.Args.Get(1), m.Context()) })
	return evidence.Boolean(true)
}

// fuzz runs a target on its seeds, as go test does.
func fuzz(m *eval.Machine, target *term, at evidence.Place) {
	rows := m.Noted(seeds)
	if rows == nil {
		rows = evidence.New(evidence.Op, "corpus")
	}
	m.Each(rows, at, func(_, row *term) {
		if !row.Is(evidence.List) {
			row = evidence.ListOf(evidence.New(evidence.Op, "...", row))
		}
		m.Part("", nil, func() { m.Invoke(target, append([]*term{m.Context()}, row.Args...)...) })
	})
}

// checkOutput makes the assertion of an Example: line by line, if each call printed one.
func checkOutput(m *eval.Machine, at evidence.Place, output *term, ordered bool) {
	calls, lines := m.Noted(printed).Items(), strings.Split(output.Text, "\n")
	claim := evidence.Claim{Subject: evidence.New(evidence.Op, "output", calls...), Expected: output}
	if !ordered {
		claim.Relation = evidence.SameMembers
	}
	if len(calls) != len(lines) || !ordered {
		m.Assert(at, claim)
		return
	}
	for i, line := range lines {
		claim.Subject, claim.Expected = evidence.New(evidence.Op, "output", calls[i]), evidence.Str(line)
		claim.Expected.At = at
		m.Assert(at, claim)
	}
}

// deadline marks how long a test waits for something, given in nanoseconds. With no deadline it would wait for ever.
func deadline(m *eval.Machine, duration *term, at evidence.Place) {
	if nanoseconds, ok := duration.Float(); ok {
		m.Mark(evidence.Mark{Kind: evidence.Wait, Place: at, Amount: nanoseconds / 1e6, Default: math.Inf(1)})
	}
}

// ready is the condition of a case of a select. A timer whose case fails the test is a deadline.
func ready(m *eval.Machine, channel *term, fails bool, at evidence.Place) *term {
	m.Wait()
	timer := channel
	if timer.Is(evidence.Member) && timer.Text == "C" {
		timer = timer.Args[0]
	}
	switch {
	case among(calleeName(timer), "time.After time.NewTimer"):
		if fails {
			deadline(m, timer.Arg(1), at)
		}
		return evidence.New(evidence.Op, "timed out")
	case channel.IsVoid():
		return evidence.New(evidence.Op, "blocked")
	}
	return evidence.New(evidence.Op, "ready", channel)
}

// blockers are the calls during which a goroutine has time to run.
const blockers = "Wait Sleep Lock Read ReadAll ReadFull ReadString Write Close Do Get Post Dial Recv Send send Shutdown Stop Accept Serve Copy"

// synchronise notes that a call blocks, and leaves it opaque.
func synchronise(m *eval.Machine, c *eval.Call) *term {
	if among(c.Name, blockers) || hasAnyPrefix(c.Name, "Wait wait") {
		m.Wait()
	}
	return nil
}

func goroutine(m *eval.Machine, function *term, at evidence.Place) {
	since := m.Count()
	m.Callback(function)
	m.Postpone(since, evidence.Cause{Why: "is in a goroutine that the test does not wait for", Place: at})
}
