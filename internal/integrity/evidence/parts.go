package evidence

import (
	"slices"
	"strings"
)

// showsText reports whether a text, of which only some pieces may be written out, is sure to have a part.
func showsText(relation Relation, text *Term, part string) bool {
	if !text.IsOp("+") || len(text.Args) != 2 {
		return text.Is(String) && holdsText(relation, text.Text, part)
	}
	return relation != Suffix && showsText(relation, text.Args[0], part) || relation != Prefix && showsText(relation, text.Args[1], part)
}

// occurrences counts a part in a text or a list that is written out.
func occurrences(whole, part *Term) (n int) {
	if whole.Is(String) && part.Is(String) {
		return strings.Count(whole.Text, part.Text)
	}
	for i := 0; whole.Is(List) && i < len(whole.Args); i++ {
		if whole.Args[i].Same(part) {
			n++
		}
	}
	return n
}

// inSequence reports whether a list that is written out has some elements, one right after another.
func inSequence(whole, run *Term) bool {
	for start := 0; whole.Is(List) && start+len(run.Args) <= len(whole.Args); start++ {
		if slices.EqualFunc(whole.Args[start:start+len(run.Args)], run.Args, (*Term).Same) {
			return true
		}
	}
	return false
}

// inOrder reports whether a list that is written out has some elements in their order.
func inOrder(whole, elements *Term) bool {
	wanted := elements.Args
	for i := 0; whole.Is(List) && i < len(whole.Args) && len(wanted) > 0; i++ {
		if whole.Args[i].Same(wanted[0]) {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}
