package compare

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// insistOnCommentedOut takes the doubt off the tests and assertions that the change turns into comments. Nothing has replaced those.
func (c *testComparison) insistOnCommentedOut() {
	byFile := map[string]map[string]int{}
	commented := func(code evidence.Place) bool {
		if byFile[code.Path()] == nil {
			byFile[code.Path()] = newComments(c.Texts(code.Path()))
		}
		for line := range strings.Lines(code.Text()) {
			if line = evidence.Squeeze(line); len(line) > longestPunctuation && byFile[code.Path()][line] <= 0 {
				return false
			}
		}
		return len(code.Text()) > longestPunctuation
	}
	for _, p := range c.Pairs {
		p.Unsure = p.Unsure && !commented(p.Before.Place)
	}
	for i, loss := range c.Losses {
		c.Losses[i].Unsure = loss.Unsure && (loss.Kind != Deleted || !commented(loss.Before.Place))
	}
}

// longestPunctuation is the length up to which a line only opens or closes something.
const longestPunctuation = 4

// newComments counts how many more line comments a file has with each text.
func newComments(before, after string) map[string]int {
	counts := map[string]int{}
	for by, text := range map[int]string{-1: before, 1: after} {
		for line := range strings.Lines(text) {
			line = strings.TrimSpace(line)
			if rest := strings.TrimPrefix(strings.TrimPrefix(line, "//"), "# "); rest != line {
				counts[evidence.Squeeze(rest)] += by
			}
		}
	}
	return counts
}
