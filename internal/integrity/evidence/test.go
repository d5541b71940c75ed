package evidence

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// Test is one test, with its hooks, helpers, table rows and subtests run into it.
type Test struct {
	// File is the file that the runner loads. Place may be in a helper that it calls.
	File string
	// Titles holds the suites, outermost first, and then the test. An unknown part of a title is "*".
	Titles []string
	Place  Place
	// Parameters names those that the runner fills by name, as it does with fixtures.
	Parameters []string
	// Marks holds those of the suites first.
	Marks      []Mark
	Assertions []Assertion
	Doubles    []Double
	Steps      []Step
	Dialect
}

// Dialect is what a test's language changes in the meaning of its terms.
type Dialect struct {
	// ErrorValues is true where a failure is a value that is returned, so that tests check each step of their set-up.
	ErrorValues bool
	// NullFailures is true where such a failure equals null. Elsewhere an error is anything but null.
	NullFailures bool
	// OpenTypes is true where the project can give methods to the language's own types.
	OpenTypes bool
}

// StandIn reports whether the test only stands for those that a set-up file's hooks apply to.
func (t *Test) StandIn() bool { return t.Place.End == 0 }

// Identity names the test in a finding.
func (t *Test) Identity() finding.Test {
	id := finding.Test{File: t.File, Titles: t.Titles}
	if t.Place.Path() == t.File {
		id.Line, id.EndLine = t.Place.Line(), t.Place.EndLine()
	}
	return id
}

// Assertion is one run of one check.
type Assertion struct {
	Claims []Claim
	// Place is the check itself, which may be in a helper. Caller is the statement of the test that led to it.
	Place, Caller Place
	// Part is the subtest or table row that it belongs to, and Row is where that row is written.
	Part string
	Row  Place
	// Guards are the conditions under which it runs.
	Guards []Guard
	// Dead says why it never runs or cannot fail.
	Dead *Cause
	// Skips are the marks that skip its Part alone.
	Skips []Mark
	// Hook is true of one that a set-up or tear-down hook makes.
	Hook bool
	// Incidental is true of one that the test makes on its way to something else. It is not missed when it goes with its code.
	Incidental bool
	// Steps counts the test's steps that come before it.
	Steps int
}

// Guard is a condition whose value the source does not tell.
type Guard struct {
	Condition *Term
	Place     Place
}

// Called is the operation of a guard on a listener, which may never be called.
const Called = "called"

// CalledInTime is the operation of a guard on a listener, in a test that ends only when some other callback says so.
const CalledInTime = "called in time"

// AfterThrow is why an assertion is dead that follows the call which a test expects to throw.
const AfterThrow = "comes after the call that is expected to throw"

// Cause is the reason that an assertion is dead.
type Cause struct {
	// Why completes the sentence "The assertion ...".
	Why   string
	Place Place
	// Decided is true where Place is a condition that is known to go the other way.
	Decided bool
}

// Step is a call or an assignment that the evaluator could not see into.
type Step struct {
	Term *Term
	// Effect is true of a step that is there for what it does, not for its value.
	Effect bool
	// Hook is true of one that a hook or a suite takes for all its tests.
	Hook bool
	// Reads is true of a call that only looks at its receiver, such as size or contains.
	Reads bool
}

// MarkKind is a way to change whether or how a test runs.
type MarkKind uint8

// The kinds of mark.
const (
	Skip       MarkKind = iota
	ExpectFail          // the test passes when it fails
	Exclude             // the runner does not collect the test
	Focus
	Timeout // Amount is in milliseconds; none at all is +Inf
	Retries
	Wait // a deadline inside the test, in milliseconds
)

// Mark is a modifier, option, annotation or call that changes how a test runs.
type Mark struct {
	Kind  MarkKind
	Place Place
	// Condition is nil for a mark that always applies.
	Condition *Term
	// Surely is the part of Condition under which no run that the project may have keeps the test, or nil if that is all of it.
	Surely *Term
	// Customary is true of a skip that is honest on a new test, like that of an example which is not meant to run.
	Customary bool
	// Undeclared is true of a skip that is a condition around the test, which is known not to hold.
	Undeclared bool
	// Grouped is true of a tag, or Rust's ignore, that the default run leaves out. Another run may ask for it, so its test is still evidence.
	Grouped bool
	// NeedsOption is true of a focus that the runner heeds only when it is told to.
	NeedsOption bool
	// Amount is the size of a Timeout, Retries or Wait; Default is what applies without the mark.
	Amount, Default float64
}

// Double is a mock, stub or fake that takes the place of real code.
type Double struct {
	Place Place
	// Owner is the Module, class or object whose members are replaced.
	Owner *Term
	// Name is the member, or "" for all of them.
	Name string
}

// Key is the same for doubles that replace the same thing.
func (d Double) Key() uint64 { return Mix(d.Owner.Hash, HashText(d.Name)) }

// Signal is a piece of code that is a finding when a change adds it: a
// suppression, a look at whether tests are running, a hook that drops tests.
type Signal struct {
	Code  finding.Code
	Place Place
	// Key is the same for signals that do the same: "eslint-disable no-eval".
	Key string
	// Summary says what it does, as a sentence with no full stop.
	Summary string
	// Target is the code that it applies to, where that is not its own line.
	Target Place
	// Strict is true of a signal that is a finding when a change removes it instead. Its Key is the name of a lint.
	Strict bool
	// OldCodeOnly is true of a signal that is honest on code that the change itself adds.
	OldCodeOnly bool
	// OldTestsOnly is true of a condition on all the tests of its folder, which new tests may have.
	OldTestsOnly bool
	// OnOldCode is true of a suppression on a line, or the first line of a declaration, that the baseline had.
	OnOldCode bool
	// Unsure is true of a suppression that may silence only what the change first checks.
	Unsure bool
	// ByOption is true of a signal whose effect depends on an option of the command line, or on a variable that a test sets.
	ByOption bool
	// Conditional is the pattern of the files that a signal leaves out under some condition, as new tests may be.
	Conditional string
}

// Stored is one stored snapshot, or a whole golden file.
type Stored struct {
	// Key is "" for a whole file.
	Key, Value string
	Place      Place
}

// SnapshotText drops from a snapshot what a runner's own format decides: indentation, escaped quotes and the words Array and Object.
func SnapshotText(text string) string {
	var plain strings.Builder
	for line := range strings.Lines(strings.TrimSpace(text)) {
		line = strings.ReplaceAll(strings.TrimLeft(line, " \t"), `\`, "")
		plain.WriteString(strings.ReplaceAll(strings.ReplaceAll(line, "Array [", "["), "Object {", "{"))
	}
	return plain.String()
}
