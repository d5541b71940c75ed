package compare

import "github.com/vanmarkic/agent-verifier/internal/integrity/evidence"

// Subjects answers questions about the production code that a baseline test runs.
type Subjects interface {
	// Changed reports whether any of it changes its meaning.
	Changed(test *evidence.Test) bool
	// AltersBehavior reports whether any production code at all changes its meaning, or is added.
	AltersBehavior() bool
	// EditsCode reports whether the change touches any file of production code.
	EditsCode() bool
	// Renames tells it of names that live on as others, so that they do not count as removed.
	Renames(oldNames []string)
	// Removed reports whether the terms name something that the change removes from it.
	Removed(terms ...*evidence.Term) bool
	// RemovedWords lists those names.
	RemovedWords(terms ...*evidence.Term) []string
	// Withdraws reports whether it loses a branch, an overload or a function, or deprecates one, that a part of the test mentions.
	Withdraws(test *evidence.Test, part evidence.Mentions) bool
	// Undoes reports whether it only loses code, and with that a statement that the test's inputs are made for.
	Undoes(test *evidence.Test, part evidence.Mentions) bool
	// Sheds reports whether it is cut back, and loses a word which in the test's file only a part of that test had.
	Sheds(test *evidence.Test, part evidence.Mentions) bool
	// Thins reports whether it shrinks: by several statements, or by a word or a name that a part of the test mentions.
	Thins(test *evidence.Test, part evidence.Mentions) bool
	// Drops reports whether it has one of the words less often that a part of the test loses.
	Drops(test *evidence.Test, part evidence.Mentions) bool
	// DropsOwn is Drops for the words that the test's file has nowhere else.
	DropsOwn(test *evidence.Test, part evidence.Mentions) bool
	// Shrinks reports whether it loses more than it gains, or a word of a part of the test, other than in a refactoring.
	Shrinks(test *evidence.Test, part evidence.Mentions) bool
	// NamesEdit reports whether the test's own text names a part of it that is edited.
	NamesEdit(test *evidence.Test) bool
	// Announces reports whether the project's docs gain or lose a word that a part of a test has, other than those of the names that it checks.
	Announces(part evidence.Mentions) bool
	// EditSize is how many nodes of their syntax trees all files of production code gain and lose.
	EditSize() int
	// Reverts reports whether it returns to what it was before one of some pieces of the test's source was written.
	Reverts(test *evidence.Test, pieces ...string) bool
	// Undeclared reports whether a changed file no longer spells a name that it did, and that is not known to be renamed.
	Undeclared(name string) bool
	// Declares reports whether a changed file spells a name that it did not.
	Declares(name string) bool
	// Unsays reports whether the changed files had a string with a text in it, and now have none.
	Unsays(text string) bool
	// WarnsLess reports whether it has fewer places that give a warning, and none that gives one of the messages.
	WarnsLess(test *evidence.Test, messages []string) bool
	// Retired reports whether a folder that held a test file, and production code too, is gone.
	Retired(testFile string) bool
	// HadWritten reports whether a file of the baseline holds all of some texts, whatever their layout, be it in a comment.
	HadWritten(file string, texts ...string) bool
	// SetsField reports whether some file gives a field of that name a value in more places than it did.
	SetsField(name string) bool
	// OnlyNewFilesSet reports whether files that the change adds give a field of that name a value, and no file that it edits starts to.
	OnlyNewFilesSet(name string) bool
	// Repins reports whether the change edits what a Python project requires of a library.
	Repins(library string) bool
	// AddsFile reports whether the change adds a file of that name, in any folder.
	AddsFile(name string) bool
	// Introduces reports whether the change brings into it a name, a number or a part of a string that a test now uses.
	Introduces(t *evidence.Term) bool
}
