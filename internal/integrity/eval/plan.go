package eval

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// plan adds a test to those that will run. One that is declared both ways, to run and to be skipped, is planned once.
func (m *Machine) plan(test *plannedTest) {
	earlier, again := m.plannedAt[test.place]
	if last := len(m.planned) - 1; last >= 0 && (!again || m.planned[last].suite == test.suite) {
		earlier, again = last, true
	}
	switch {
	case again && m.planned[earlier].switchesOff(test):
		m.planned[earlier] = test
	case !again || !test.switchesOff(m.planned[earlier]):
		if m.plannedAt == nil {
			m.plannedAt = map[evidence.Place]int{}
		}
		m.plannedAt[test.place] = len(m.planned)
		m.planned = append(m.planned, test)
	}
}

// switchesOff reports whether a declaration is only the skipped form of another, for when that one's condition fails.
// The other already has a skip on that condition, unless it always holds.
func (t *plannedTest) switchesOff(other *plannedTest) bool {
	sameBody := t.place == other.place
	otherArm := t.under != nil && other.under != nil && t.under.Denies(other.under) || t.dead && !other.dead && sameBody
	if !otherArm || t.title != other.title {
		return false
	}
	skipped := alwaysSkips(t.marks)
	for ours, theirs := t.suite, other.suite; ours != theirs; ours, theirs = ours.parent, theirs.parent {
		if ours == nil || theirs == nil || !sameBody || ours.title != theirs.title {
			return false
		}
		skipped = skipped || alwaysSkips(ours.marks)
	}
	return skipped
}

func alwaysSkips(marks []evidence.Mark) bool {
	return slices.ContainsFunc(marks, func(mark evidence.Mark) bool {
		return mark.Kind == evidence.Skip && mark.Condition == nil && !mark.Undeclared
	})
}
