package eval

import (
	"errors"
	"path"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// The limits on evaluation, in nodes visited. Real tests stay a hundred times below them.
const (
	maxTestWork = 5_000_000
	maxFileWork = 20_000_000
	// Past easyWork, a test's helpers are followed only two calls deep.
	easyWork     = 500_000
	maxCallDepth = 12
	// maxAsides bounds the lazy declarations that wait on one another, which may be in a cycle.
	maxAsides = 1000
)

var errTooMuchWork = errors.New("its tests expand to more steps than the verifier follows")

// Machine evaluates one test file.
type Machine struct {
	side     *Side
	language *Language
	file     *Unit
	modules  map[string]*scope
	globals  map[slot]*Term
	shapes   map[*tree.Node]uint64
	bodies   map[*tree.Node]classBody
	planned  []*plannedTest
	// plannedAt holds the position of the latest of them that each definition makes.
	plannedAt map[evidence.Place]int
	// declared holds the marks of the test or suite that was declared last.
	declared   *[]evidence.Mark
	signals    []evidence.Signal
	registered map[string]*Term
	fileWork   int
	asides     int
	// started is true once the tests are all declared, and the first has begun.
	started bool
	// capturedInFile holds what Capture finds outside any test.
	capturedInFile map[string]bool
	// handing holds the classes whose methods unknown code is calling. One of those may read a field that hands the class over again.
	handing map[*tree.Node]bool
	// expanded holds what Expand has lowered; expansions counts its calls that have not returned.
	expanded   map[*tree.Node]*tree.Node
	expansions int

	scope *scope
	suite *suite
	*run
}

// run is the state of one test, or of the top level. No run sees what another did.
type run struct {
	// test gathers the evidence. At the top level only its steps are kept.
	test    *evidence.Test
	running bool
	// written holds assignments to scopes that belong to another run, and to objects.
	written map[slot]*Term
	// escaped holds the literals that unknown code may have changed; a table row is false.
	escaped  map[*Term]bool
	closures []*closure
	// holders holds the functions in each List or Map that a variable keeps, by its Hash.
	holders map[uint64][]*closure
	// classes holds those with a base that the test defines.
	classes  []*Term
	captured map[string]bool
	work     int

	flow
	frame   *frame
	part    part
	hook    bool
	context *Term
	caller  evidence.Place
	// last is the latest call that could have thrown.
	last *Term
	timing
	ending
}

// Result is the evidence in one file.
type Result struct {
	Tests   []*evidence.Test
	Signals []evidence.Signal
}

// Evaluate finds the tests of a file and runs each on paper.
func Evaluate(side *Side, unit *Unit, file *tree.File) (result Result, err error) {
	m := &Machine{
		side: side, language: unit.Language, file: unit, suite: &suite{},
		modules: map[string]*scope{}, globals: map[slot]*Term{}, registered: map[string]*Term{}, shapes: map[*tree.Node]uint64{},
		bodies: map[*tree.Node]classBody{}, handing: map[*tree.Node]bool{}, run: newRun(),
	}
	defer func() {
		if stop := recover(); stop == errTooMuchWork { //nolint:errorlint // the very value that spend panics with
			err = errTooMuchWork
		} else if stop != nil {
			panic(stop)
		}
	}()
	m.scope = m.topLevel(unit, file.Root)
	if m.language.Collect != nil {
		m.language.Collect(m, file.Root)
	}
	m.suite.steps = m.test.Steps
	if len(m.planned) == 0 && unit.Role == Support {
		// A set-up file's hooks and doubles apply to tests elsewhere; this one stands for them.
		m.dead = nil // a script that ends in a throw skips nothing
		m.Test("", unit.Span(0, 0), nil, func() {})
	}
	if unit.Role == Tests && m.Count() > 0 {
		result.Tests = append(result.Tests, m.script())
	}
	for _, planned := range m.planned {
		result.Tests = append(result.Tests, m.runTest(planned))
	}
	for _, test := range result.Tests {
		test.Dialect = evidence.Dialect{ErrorValues: m.language.ErrorValues, NullFailures: m.language.NullFailures, OpenTypes: m.language.OpenTypes}
	}
	result.Signals = m.signals
	return result, nil
}

// script returns, as one test, the assertions that a file makes outside any test.
func (m *Machine) script() *evidence.Test {
	test := m.test
	test.File, test.Titles, test.Place = m.file.Path, []string{path.Base(m.file.Path)}, m.file.Span(0, len(m.file.Text))
	for i := range test.Assertions {
		test.Assertions[i].Steps = min(test.Assertions[i].Steps, len(test.Steps))
	}
	for i := range test.Steps {
		test.Steps[i].Hook = false
	}
	return test
}

func newRun() *run {
	return &run{test: &evidence.Test{}, frame: &frame{}, holders: map[uint64][]*closure{}}
}

// aside evaluates something that several tests may share, out of sight of the one that runs.
func (m *Machine) aside(in *scope, do func()) {
	outerRun, outerScope := m.run, m.scope
	m.run, m.scope = newRun(), in
	m.running = outerRun.running
	if m.asides++; m.asides > maxAsides {
		panic(errTooMuchWork)
	}
	do()
	m.asides--
	m.run, m.scope = outerRun, outerScope
}

func (m *Machine) spend(work int) {
	m.work += work
	m.fileWork += work
	if m.work > maxTestWork || m.fileWork > maxFileWork {
		panic(errTooMuchWork)
	}
}

// At returns the place of a node of the code that is being evaluated.
func (m *Machine) At(n *tree.Node) evidence.Place { return m.scope.unit.At(n) }

// File returns the test file.
func (m *Machine) File() *Unit { return m.file }

// Side returns the files around the test file.
func (m *Machine) Side() *Side { return m.side }

// Running reports whether a test runs, as opposed to the code that declares tests.
func (m *Machine) Running() bool { return m.running }

// Signal records a signal that only evaluation shows, such as an exit with status 0.
func (m *Machine) Signal(s evidence.Signal) {
	if m.dead == nil && !slices.ContainsFunc(m.signals, func(other evidence.Signal) bool { return other.Place == s.Place }) {
		m.signals = append(m.signals, s)
	}
}
