package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// A mark blocks only where the change writes it, or changes the value behind it. What only evaluation shows is
// doubtful, and it is unsure where the test had the same skip, or one that asked about the same thing.

// inferred reports whether the skip of a new test applies always only by evaluation: it is written under a condition, or in an old helper.
func (c *testComparison) inferred(test *evidence.Test, mark evidence.Mark) bool {
	if mark.Kind != evidence.Skip || mark.Place.Source == nil {
		return false
	}
	inOldHelper := mark.Place.Path() != test.File && c.Subjects.HadWritten(mark.Place.Path(), mark.Place.WholeLines().Text())
	return inOldHelper || strings.HasPrefix(strings.TrimLeft(openingLine(mark.Place).Text(), " \t"), "if ")
}

// restated reports whether a conditional skip is written as an earlier one was, or takes the place of one
// that asked about the same thing. A new question to the machine is never that: it may be one that holds in CI.
func (c *testComparison) restated(mark evidence.Mark, had, has []evidence.Mark) bool {
	return slices.ContainsFunc(had, func(old evidence.Mark) bool {
		if old.Kind != mark.Kind || old.Condition == nil || asksMachineAnew(old.Condition, mark.Condition) || flipsFlag(old.Condition, mark.Condition) {
			return false
		}
		replaces := !covered(old.Condition, skipConditions(has))
		return writtenAlike(old, mark) || replaces && (sameStrings(old.Condition, mark.Condition) || c.followsMinimum(old.Condition, mark.Condition))
	})
}

// flipsFlag reports whether a condition has a truth value that an earlier one did not.
func flipsFlag(old, now *evidence.Term) bool {
	return count(now, func(t *evidence.Term) bool { return t.Is(evidence.Bool) && !old.Mentions(t) }) > 0
}

// writtenAlike reports whether two skips, and the conditions that lead to them, are the same text.
func writtenAlike(old, now evidence.Mark) bool {
	lines := func(mark evidence.Mark) string { return evidence.Squeeze(mark.Place.WholeLines().Text()) }
	return now.Place.End > 0 && slices.Equal(wording(old.Place), wording(now.Place)) && lines(old) == lines(now)
}

// sameStrings reports whether a condition has strings, and only those of an earlier one.
func sameStrings(old, now *evidence.Term) bool {
	return len(stringsOf(now)) > 0 && len(gainedStrings(old, now)) == 0
}

// gainedStrings lists the strings that only the later of two conditions has.
func gainedStrings(old, now *evidence.Term) []string {
	was := stringsOf(old)
	return slices.DeleteFunc(stringsOf(now), func(text string) bool {
		_, found := slices.BinarySearch(was, text)
		return found
	})
}

// followsMinimum reports whether two conditions ask about one library, of which the change requires another version.
func (c *testComparison) followsMinimum(old, now *evidence.Term) bool {
	return count(old, func(library *evidence.Term) bool {
		fromIt := func(t *evidence.Term) bool { return t.Origin == library.Origin }
		return library.Is(evidence.Module) && count(now, fromIt) > 0 && c.Subjects.Repins(library.Origin)
	}) > 0
}

// asksMachineAnew reports whether a condition reads something of the machine, or probes for a library, that
// an earlier one did not; or wants another answer of it.
func asksMachineAnew(old, now *evidence.Term) bool {
	isNew := func(t *evidence.Term) bool {
		return (ofMachine(t) || t.Is(evidence.Module) && len(probed(now)) > 0) && !old.Mentions(t)
	}
	if count(now, isNew) > 0 {
		return true
	}
	asked := questions(old)
	return slices.ContainsFunc(questions(now), func(question *evidence.Term) bool {
		claims := evidence.Holds(question).Normal()
		direct := len(claims) == 1 && (ofMachine(claims[0].Subject) || slices.ContainsFunc(claims[0].Subject.Args, ofMachine))
		return (direct || count(question, ofPlatform) > 0) && !slices.ContainsFunc(asked, question.Same)
	})
}

// questions lists the parts of a condition that "and" and "or" join.
func questions(condition *evidence.Term) (all []*evidence.Term) {
	for _, way := range operands(condition, "||", "&&") {
		all = append(all, operands(way, "&&", "||")...)
	}
	return all
}

// ofMachine reports whether a term is a variable of the environment, the platform or a version.
func ofMachine(t *evidence.Term) bool {
	variable, _ := variableOf(evidence.Holds(t))
	return variable != "" || ofPlatform(t)
}

func ofPlatform(t *evidence.Term) bool {
	return wordlist.ContainsAny(strings.ToLower(nameAsked(t)), "platform", "version", "jre", "goos", "arch", "os.name") || isPlatform(t)
}

// listsNewFiles reports whether a skip was there before, and its list only gains the names of files that the change adds.
func (c *testComparison) listsNewFiles(mark evidence.Mark, had []evidence.Mark) bool {
	return slices.ContainsFunc(had, func(old evidence.Mark) bool {
		if old.Condition == nil || !writtenAlike(old, mark) || outline(old.Condition) != outline(mark.Condition) {
			return false
		}
		gained := gainedStrings(old.Condition, mark.Condition)
		isOld := func(name string) bool { return !c.Subjects.AddsFile(name) }
		return len(gained) > 0 && len(gained) < maxAbout && !slices.ContainsFunc(gained, isOld)
	})
}

// askedByNewFiles reports whether a skip needs a field that only files which the change adds set. Those may all be new cases.
func (c *testComparison) askedByNewFiles(mark evidence.Mark) bool {
	return slices.ContainsFunc(operands(mark.Condition, "&&", "||"), func(need *evidence.Term) bool {
		return need.Is(evidence.Call) && fieldRead(need) != "" && !asksMachine(need) && c.Subjects.OnlyNewFilesSet(fieldRead(need))
	})
}

// WithoutIdleHelpers drops the functions that look like uncollected tests only because nothing calls them any more.
// They stand under the name that they had, and were no tests then.
func WithoutIdleHelpers(before, after []*evidence.Test, subjects Subjects) []*evidence.Test {
	name := func(test *evidence.Test) string { return test.Titles[len(test.Titles)-1] }
	wasTest := map[string]bool{}
	for _, test := range before {
		wasTest[name(test)] = true
	}
	return slices.DeleteFunc(after, func(test *evidence.Test) bool {
		return !wasTest[name(test)] && slices.ContainsFunc(test.Marks, func(mark evidence.Mark) bool {
			if mark.Kind != evidence.Exclude || mark.Condition != nil || mark.Place.End == 0 {
				return false
			}
			line := mark.Place.WholeLines().Text()
			return wordlist.Spells(line, name(test)) && subjects.HadWritten(test.File, line)
		})
	})
}
