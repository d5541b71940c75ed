// Package eval runs test code on paper. It follows aliases, constants, table
// rows, loops, hooks and helpers, keeps track of what can never run, and yields
// the evidence that each test gives. It knows no language and no framework.
//
// # Adding a language
//
// Make a package under integrity/language that returns a Language, and add one
// line to the table in integrity/code. The package has three jobs.
//
// Lower turns source into the common tree. Desugar freely: a switch is a chain
// of Ifs, an assert statement is a Call of the Name "assert", an annotation is
// a decorator, "from m import a as b" is a Declare of b as the Member a of an
// Import. What has no counterpart is an Other that holds its operands.
//
// Collect finds the tests once the file's top level has run, and declares them
// with Machine.Suite, Machine.Test and Machine.Hook. A test's body is a Go
// function that is called later, on fresh state, and usually calls Machine.Invoke.
//
// Call gives meaning to the framework's calls. Whatever the tests do not define
// evaluates to a symbolic term, so aliases and shadowing are already resolved:
// read Call.Chain, look the names up in tables (see Matcher), and report with
// Machine.Assert, Fail, Mark, Double, Part and Kill. Hand-written checks need no
// table: a Fail under "if got != want" is the claim "got == want".
//
// Pairing, comparison, the reach of a test into production code and every rule
// then work as they do for the other languages. Test with integritytest.Samples.
package eval

import (
	"io/fs"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// Term is the evaluator's value.
type Term = evidence.Term

// Role is what a file is for.
type Role uint8

// The roles of a file.
const (
	Production Role = iota
	// Support is test code that holds no test of its own. The evaluator sees into it.
	Support
	// Tests is a file of tests.
	Tests
	// Mixed is production code whose tests are in its tree.TestOnly declarations.
	Mixed
)

// Language is all that the evaluator needs to know of one language and its
// test frameworks. Lower, Role, Resolve and Call are required.
type Language struct {
	// Lower parses a file. It gets spans, outside which it must not look, only if Blocks is set.
	Lower func(source *evidence.Source, spans []tree.Span) (*tree.File, error)
	// LowerInPair, if set, is Lower for each of the two sides of a file in turn, which then share some parsing.
	LowerInPair func(pair *syntax.Pair, source *evidence.Source, spans []tree.Span) (*tree.File, error)
	// Role classifies a file. The text is "" when only the path is known.
	Role func(path, text string) Role
	// Collected reports whether the runner picks up a file of Tests at this path. Nil means always.
	Collected func(fsys fs.FS, path string) bool
	// Orphans finds the files of tests that stay, and that a file no longer brings into the build. It may be nil.
	Orphans func(after fs.FS, was *evidence.Source, now string) []evidence.Signal
	// Ports lists the paths that a file of tests would have in a language which the same runner loads, and which is not read.
	// Ported reports whether a test seems to live on in the text of such a file. Both may be nil.
	Ports  func(path string) []string
	Ported func(test *evidence.Test, text string) bool
	// Blocks finds, without parsing, whole lines that each hold one test which no other
	// code can refer to. Those that a change leaves alone are then not parsed at all.
	Blocks func(text string) []tree.Span
	// IsGroup reports whether a block is a suite, with further Blocks between its first and last lines.
	IsGroup func(block string) bool
	// Header is the length of the imports at the top of a file, which may then differ between the sides.
	Header func(text string) int

	// Resolve finds the file that an import means; for a package, any one of its files.
	// Own is true of a module of the project, even if its file could not be found.
	Resolve func(fsys fs.FS, from, module string) (file string, own bool)
	// Neighbours lists the files whose top-level names a file sees with no import, nearest first.
	Neighbours func(fsys fs.FS, path string) []string
	// Library, if set, returns a folder all of whose production code is a neighbour too.
	Library func(fsys fs.FS, path string) string
	// Declared lists, without parsing, the top-level names of a neighbour. Nil means that it may declare any word that it holds.
	Declared func(text string) []string
	// Usual, if set, reports whether a file is built by default.
	Usual func(source *evidence.Source) bool
	// Global, if set, alone gives the meaning of a name that no scope declares. Wild holds what the file imports whole.
	Global func(m *Machine, name string, wild []*Term) *Term
	// Ambient is the name of a file of test code that applies, with no import, to all the tests below its folder.
	Ambient string
	// OwnGlobal reports whether a name that nothing declares or imports is the project's, as in a Go package.
	OwnGlobal func(name string) bool

	// Collect declares the tests that the top level did not declare by running.
	Collect func(m *Machine, root *tree.Node)
	// Call returns the value of a call whose callee the tests do not define, or nil to leave it opaque.
	Call func(m *Machine, c *Call) *Term
	// Member returns the value of a member that is read and not called, or nil for the usual one.
	Member func(m *Machine, object *Term, name string, at evidence.Place) *Term
	// Operator returns the value of a Unary, a Binary or an Other, given its operands; or nil for the usual one.
	Operator func(m *Machine, n *tree.Node, operands Args) *Term
	// Fit, where functions share a name, scores how well arguments suit the parameters of one. It is 0 if they cannot.
	Fit func(params []*tree.Node, args Args) int
	// Assigned sees each assignment to a member of something that the tests do not define.
	Assigned func(m *Machine, owner *Term, name string, value *Term, at evidence.Place)
	// Discard sees the value of each expression statement.
	Discard func(m *Machine, value *Term, at evidence.Place)
	// With runs the body of a tree.With and reports true, or leaves that to the evaluator.
	With func(m *Machine, value *Term, at evidence.Place, body func(bound *Term) (last *Term)) bool

	// FailureTypes are the types whose catch clause also catches a failed assertion.
	FailureTypes []string
	// Constructor is the name of the method that a call of a class runs.
	Constructor string
	// TypedConditions is true where a condition must be a boolean, so that "holds" means "equals true".
	TypedConditions bool
	// Wrappers is true where a decorator takes the place of the function that it is written on.
	Wrappers bool
	// ErrorValues is true where a helper reports a failure by what it returns, so that the condition of each return matters.
	ErrorValues bool
	// NullFailures is true where such a failure equals null. Elsewhere an error is anything but null.
	NullFailures bool
	// OpenTypes is true where the project can give methods to the language's own types.
	OpenTypes bool
	// ImplicitThis is true where a method sees its object's members by their bare names.
	ImplicitThis bool
	// LocalAssignment is true where assigning to a name makes it local to the function.
	LocalAssignment bool

	// Suppressions are the comments that silence a tool.
	Suppressions []Suppression
	// Signals finds the other signals of a file, whatever its role. Production code
	// is parsed only if it holds one of the Cues or a Suppression's Directive.
	Signals func(unit *Unit, file *tree.File) []evidence.Signal
	Cues    []string
}

// Suppression is a directive in a comment that silences a linter, a type checker or a coverage tool.
type Suppression struct {
	// Directive is how it starts: "eslint-disable", "type: ignore". A space stands for any amount, or none.
	Directive string
	// Tool completes the sentence "It silences ...".
	Tool string
	// Anywhere is true of one that counts in the middle of a comment, not only at its start.
	Anywhere bool
	// Chained is true of one that counts after any "#" of a comment, and not in the middle of prose.
	Chained bool
	// Codes is true of one that names rules by codes such as E501, and only for the line that it ends.
	Codes bool
	// Asserts is true of one that fails when there is nothing to silence, which makes it a check in new test code.
	Asserts bool
	// Except lists the words that, straight after the directive, end a suppression instead: "stop".
	Except []string
}
