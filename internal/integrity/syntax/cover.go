package syntax

import "regexp"

// A Cover hides valid code that a grammar rejects. The pattern's first group is
// overwritten with fill, so that no offset moves. No group may hold a lone quote,
// a comment's end or a call, so a match inside a string or comment is harmless.
type Cover struct {
	pattern *regexp.Regexp
	fill    byte
}

// Covering makes a Cover. It compiles the pattern: keep it in a sync.OnceValue.
func Covering(pattern string, fill byte) Cover { return Cover{regexp.MustCompile(pattern), fill} }

// Mended parses a tree with gaps again under some covers, and returns the better of the two. Its nodes keep the text as written.
func (t *Tree) Mended(covers func() []Cover, spans ...Span) (*Tree, error) {
	gaps := t.Gaps()
	if len(gaps) == 0 {
		return t, nil
	}
	masked := mask(t.Source, covers())
	if masked == t.Source {
		return t, nil
	}
	second, err := t.grammar.Parse(masked, spans...)
	if err != nil {
		return nil, err
	}
	if width(second.Gaps()) >= width(gaps) {
		return t, nil
	}
	second.Source = t.Source
	return second, nil
}

func mask(source string, covers []Cover) string {
	masked := []byte(source)
	for _, c := range covers {
		for _, match := range c.pattern.FindAllStringSubmatchIndex(source, -1) {
			for i := match[2]; i < match[3]; i++ {
				masked[i] = c.fill
			}
		}
	}
	return string(masked)
}

func width(gaps []Node) int {
	total := 0
	for _, gap := range gaps {
		total += gap.End() - gap.Start() + 1
	}
	return total
}
