package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// A statement that is wrapped, split or turned round has its suppression on another line, or on two.

// nearLines is how far, either way, the code goes that a suppression stands in.
const nearLines = 3

// doubtShifted makes unsure each new suppression that may be an old one: it repeats a suppressed line of its file, its file has no
// more of its kind than it had, or it stands in the same code as one that leaves its line. Leaves tells of an old one whether it does.
// One that is traded, from a statement which stays to another, is never that.
func doubtShifted(before, after, added []evidence.Signal, leaves []bool, traded func(old, now evidence.Signal) bool) {
	gain, stood := map[[2]string]int{}, map[[2]string][]evidence.Signal{}
	repeated, annotated := map[[3]string]bool{}, map[[2]string][]evidence.Signal{}
	hold := func(key [2]string, old evidence.Signal) {
		if len(stood[key]) < maxHolders {
			stood[key] = append(stood[key], old)
		}
	}
	for _, now := range after {
		gain[[2]string{now.Place.Path(), now.Key}]++
	}
	for i, old := range before {
		kind := [2]string{old.Place.Path(), old.Key}
		gain[kind]--
		repeated[[3]string{old.Place.Path(), old.Key, targetOf(old)}] = true
		if old.Code == finding.SuppressionAdded && isAnnotation(old) && len(annotated[kind]) < maxHolders {
			annotated[kind] = append(annotated[kind], old)
		}
		if leaves[i] {
			hold(kind, old)
			for _, line := range surroundings(old) {
				hold([2]string{old.Summary, line}, old)
			}
		}
	}
	for i, now := range added {
		if now.Code != finding.SuppressionAdded {
			continue
		}
		kind := [2]string{now.Place.Path(), now.Key}
		gives := func(old evidence.Signal) bool { return silencesAll(old, now) && !traded(old, now) }
		added[i].Unsure = !isWide(now) && repeated[[3]string{now.Place.Path(), now.Key, targetOf(now)}] && !now.OnOldCode ||
			slices.ContainsFunc(annotated[kind], func(old evidence.Signal) bool { return isExtracted(old, now) }) ||
			gain[kind] <= 0 && slices.ContainsFunc(stood[kind], gives) ||
			slices.ContainsFunc(surroundings(now), func(line string) bool { return slices.ContainsFunc(stood[[2]string{now.Summary, line}], gives) })
	}
}

// isExtracted reports whether a new annotation is on a new declaration that has a line which the one under an old annotation loses.
func isExtracted(old, now evidence.Signal) bool {
	was, is := codeLines(extentOf(old).Text()), codeLines(extentOf(now).Text())
	if now.OnOldCode || !isAnnotation(now) || len(was) == 0 || len(is) == 0 || was[0] == is[0] {
		return false
	}
	return !strings.Contains(now.Place.Source.Text, extentOf(old).Text()) && sharesBody(old, now)
}

// surroundings returns the lines of code in which a suppression for one line or declaration stands, less the short ones.
func surroundings(s evidence.Signal) []string {
	if s.Code != finding.SuppressionAdded || isWide(s) || s.Target.Source == nil {
		return nil
	}
	extent := extentOf(s)
	text, start, end := extent.Source.Text, int(s.Place.WholeLines().Start), int(extent.End)
	for i := 0; i < nearLines && !isOnDeclaration(s); i++ {
		start = strings.LastIndexByte(text[:max(0, start-1)], '\n') + 1
		line, _, _ := strings.Cut(text[min(end+1, len(text)):], "\n")
		end = min(end+1+len(line), len(text))
	}
	return slices.DeleteFunc(codeLines(text[start:end]), func(line string) bool { return len(line) <= len("return null;") })
}

// sameStatement reports whether two suppressions are on lines near one another, of which one goes on the other.
func sameStatement(old, now evidence.Signal) bool {
	if old.Target.Source == nil || now.Target.Source == nil {
		return false
	}
	was, is := old.Target.WholeLines(), now.Target.WholeLines()
	continues := indentOf(was.Text()) != indentOf(is.Text()) || strings.ContainsAny(targetOf(old)[:min(1, len(targetOf(old)))], "@)]}")
	if !continues {
		return false
	}
	around := surroundings(old)
	return slices.ContainsFunc(surroundings(now), func(line string) bool { return slices.Contains(around, line) })
}
