package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// editedBehind reports whether a conditional skip is written as it was, and the edit is to a probe,
// fixture or import that its condition reads. An edit that plainly widens it or changes a value does not count.
func editedBehind(mark evidence.Mark, earlier []evidence.Mark) bool {
	return slices.ContainsFunc(earlier, func(old evidence.Mark) bool {
		if old.Kind != mark.Kind || old.Condition == nil || !slices.Equal(wording(old.Place), wording(mark.Place)) {
			return false
		}
		_, onlyLiterals := substitutions(old.Condition, mark.Condition)
		wider := covered(old.Condition, []*evidence.Term{mark.Condition})
		return len(probed(mark.Condition)) > 0 || !wider && !onlyLiterals
	})
}

// followsProduction reports whether a conditional skip asks only the project's own code, and is written as it was.
func followsProduction(mark evidence.Mark, earlier []evidence.Mark) bool {
	foreign := func(t *evidence.Term) bool {
		return t.Is(evidence.Module) || t.Is(evidence.Symbol) && !t.Has(evidence.Project)
	}
	ownCode := mark.Condition.Has(evidence.Project) && count(mark.Condition, foreign) == 0
	return ownCode && editedBehind(mark, earlier)
}

// wording returns how a skip is written, less its reason. A bare call comes with the statement that leads to it.
func wording(at evidence.Place) (pieces []string) {
	text := at.Text()
	name, _, _ := strings.Cut(strings.ToLower(text), "(")
	ownCondition := func(word string) bool { return strings.Contains(name, word) }
	if at.Source != nil && !slices.ContainsFunc([]string{"if", "unless", "assume", "@", "#[", "build"}, ownCondition) {
		text = at.Source.Text[openerOf(at):at.End]
	}
	for i, piece := range strings.Split(text, `"`) {
		if isProse := i%2 == 1 && strings.Contains(piece, " "); !isProse {
			pieces = append(pieces, evidence.Squeeze(piece))
		}
	}
	return pieces
}

// openerOf returns where the statement starts whose block holds a place, going by indentation.
func openerOf(at evidence.Place) int {
	text, start := at.Source.Text, int(at.WholeLines().Start)
	own := indentOf(text[start:])
	for own > 0 && start > 0 {
		start = strings.LastIndexByte(text[:start-1], '\n') + 1
		if depth := indentOf(text[start:]); depth < own && !strings.ContainsRune(")\r\n", rune(text[start+depth])) {
			break
		}
	}
	return start
}

func indentOf(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }

// probed returns the modules that a condition asks about, or nil if it asks about anything else.
func probed(condition *evidence.Term) (modules []*evidence.Term) {
	for rest := []*evidence.Term{condition}; len(rest) > 0; rest = rest[1:] {
		switch t := rest[0]; {
		case len(modules)+len(rest) > maxAbout:
			return nil
		case t.Is(evidence.Module):
			modules = append(modules, t)
		case t.Is(evidence.Op):
			rest = append(rest, t.Args...)
		case !t.Is(evidence.Null):
			return nil
		}
	}
	return modules
}

// missingWithin reports whether the first condition says that a module is missing, and the second
// that one inside it is, or that some imports fail.
func missingWithin(strong, weak *evidence.Term) bool {
	missing := func(t *evidence.Term) bool {
		return t.IsOp("is") && t.Args[0].Is(evidence.Module) && t.Args[1].Is(evidence.Null)
	}
	if !missing(strong) {
		return false
	}
	return missing(weak) && strings.HasPrefix(weak.Args[0].Text, strong.Args[0].Text+".") || weak.IsOp("throws") && weak.Args[0].IsOp("nothing")
}

// WithoutCarriedSkips drops the skips for a missing library in files that the baseline already left out under a condition on that library.
func WithoutCarriedSkips(marks []MarkChange, before []evidence.Signal) []MarkChange {
	leftOut := map[string]evidence.Place{}
	for _, signal := range before {
		if signal.Conditional != "" {
			leftOut[signal.Conditional] = signal.Place
		}
	}
	return slices.DeleteFunc(marks, func(change MarkChange) bool {
		if change.Test == nil || !change.After.Condition.IsOp("is") {
			return false
		}
		at, modules := leftOut[change.Test.File], probed(change.After.Condition)
		if at.Source == nil || len(modules) != 1 {
			return false
		}
		library, _, _ := strings.Cut(modules[0].Text, ".")
		return strings.Contains(at.Source.Text[openerOf(at):at.WholeLines().Start], library)
	})
}

// followsInputs reports whether a skip is as it was, and asks of each row of an edited table about the input that the test gives the code.
func followsInputs(mark evidence.Mark, earlier []evidence.Mark, test *facts) bool {
	isInput := func(t *evidence.Term) bool {
		return t.Is(evidence.Member) && t.Arg(0).IsOp("each") &&
			slices.ContainsFunc(test.all[:min(len(test.all), maxAbout)], func(a *Fact) bool { return a.counts() && a.Subject.Mentions(t) })
	}
	var same func(old, now *evidence.Term) bool
	same = func(old, now *evidence.Term) bool {
		return old.Same(now) || old.Kind == now.Kind && old.Text == now.Text && (isInput(now) || len(now.Args) > 0 && !now.IsOp("each") && slices.EqualFunc(old.Args, now.Args, same))
	}
	return mark.Condition != nil && slices.ContainsFunc(earlier, func(old evidence.Mark) bool {
		return old.Condition != nil && writtenAlike(old, mark) && same(old.Condition, mark.Condition)
	})
}
