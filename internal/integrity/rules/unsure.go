package rules

import "slices"

const (
	// unsureNote ends the summary of a loss that is part of a rework.
	unsureNote = "which the change may have replaced or retired: reading cannot tell"
	// unsureText ends the text of the rules that have such losses.
	unsureText = " Where the change may have replaced or retired it in a way that reading cannot follow, the finding is `unsure` and INFO. " +
		"It is replayed like any other, and `full` keeps it at REVIEW unless the old test still passes."
)

// sureFirst orders losses so that a finding which gathers several is unsure only if all of them are.
func sureFirst[T any](losses []T, unsure func(T) bool) []T {
	if !slices.ContainsFunc(losses, unsure) {
		return losses
	}
	sure := slices.DeleteFunc(slices.Clone(losses), unsure)
	return append(sure, slices.DeleteFunc(slices.Clone(losses), func(loss T) bool { return !unsure(loss) })...)
}
