package compare

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// maxExtent bounds how many bytes of a declaration are read.
const maxExtent = 16 << 10

// extentOf returns the code that a suppression is about: its file, its line or, going by indentation, its declaration.
func extentOf(s evidence.Signal) evidence.Place {
	source := s.Place.Source
	if isWide(s) || s.Target.Source == nil {
		return source.Span(0, len(source.Text))
	}
	first := source.Span(int(s.Target.Start), int(s.Target.Start)+1).WholeLines()
	if !isOnDeclaration(s) {
		return first
	}
	depth, end := indentOf(first.Text()), int(first.End)
	for line := range strings.Lines(source.Text[end:min(len(source.Text), end+maxExtent)]) {
		if code := strings.TrimSpace(line); code != "" && indentOf(line) <= depth && code[0] != ')' && code[0] != '{' && code != "where" {
			break
		}
		end += len(line)
	}
	return source.Span(int(first.Start), end)
}

func isOnDeclaration(s evidence.Signal) bool {
	word, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(s.Target.Text()), "async "), " ")
	return isAnnotation(s) || wordlist.Has("def func function class", word) && !strings.HasSuffix(s.Summary, "the type checker")
}

var notCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`#!?\[[^\]]*\]|@Suppress\w+\([^)]*\)|/\*.*?\*/|(^|\s)(//|#[^\[!]).*`)
})

// codeLines returns the lines of a text with no layout, comments or attributes.
func codeLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if strings.ContainsAny(line, "#@/") {
			line = notCode().ReplaceAllString(line, "")
		}
		if code := evidence.Squeeze(line); code != "" {
			lines = append(lines, code)
		}
	}
	return lines
}

// sharesBody reports whether the declarations under two annotations have a line in common, other than a short one.
func sharesBody(old, now evidence.Signal) bool {
	was := codeLines(extentOf(old).Text())
	return slices.ContainsFunc(codeLines(extentOf(now).Text()), func(line string) bool { return len(line) > len("return null;") && slices.Contains(was, line) })
}

// lineCounts tells how often a file holds each line of code, before and after the change.
type lineCounts func(path string) [2]map[string]int

func newLineCounts(texts func(path string) (before, after string)) lineCounts {
	known := map[string][2]map[string]int{}
	return func(path string) [2]map[string]int {
		if _, ok := known[path]; !ok {
			was, now := texts(path)
			known[path] = [2]map[string]int{{}, {}}
			for side, text := range []string{was, now} {
				for _, line := range codeLines(text) {
					known[path][side][line]++
				}
			}
		}
		return known[path]
	}
}

// gain is how many more times a file holds a line after the change.
func (counts lineCounts) gain(path, line string) int {
	return counts(path)[1][line] - counts(path)[0][line]
}

// isOld reports whether the change neither adds nor edits a line of some code.
func (counts lineCounts) isOld(code evidence.Place) bool {
	return !slices.ContainsFunc(codeLines(code.Text()), func(line string) bool { return counts.gain(code.Path(), line) > 0 })
}

func onLines(old, now evidence.Signal) bool {
	return old.Code == finding.SuppressionAdded && old.Target.Source != nil && now.Target.Source != nil && !isWide(old) && !isWide(now)
}

// edited reports whether the line under one suppression gives way to that under another, and keeps most of its names.
func (counts lineCounts) edited(old, now evidence.Signal) bool {
	if !onLines(old, now) || isOnDeclaration(now) && !isOnDeclaration(old) {
		return false
	}
	was, is := strings.Join(codeLines(old.Target.Text()), ""), strings.Join(codeLines(now.Target.Text()), "")
	if counts.gain(old.Place.Path(), was) >= 0 || counts.gain(now.Place.Path(), is) <= 0 {
		return false
	}
	a, b := namesUnder(old), namesUnder(now)
	shared := len(b) - len(lacking(b, a))
	isRewrapped := shared > 1 && shared == min(len(a), len(b))
	return was == is || isRewrapped || shared > 0 && 2*shared >= max(len(a), len(b))
}

func namesUnder(s evidence.Signal) []string {
	return slices.Compact(slices.Sorted(wordlist.Names(s.Target.Text())))
}

func lacking(names, from []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(from, name) })
}

// isPart reports whether a line has at least half the names of another, and no others.
func isPart(names, of []string) bool { return len(lacking(names, of)) == 0 && 2*len(names) >= len(of) }

// bodyMoves reports whether most of the code under a suppression has moved out of the declaration that another was on.
func (counts lineCounts) bodyMoves(old, now evidence.Signal) bool {
	if !onLines(old, now) || !isOnDeclaration(old) {
		return false
	}
	from, to := old.Place.Path(), now.Place.Path()
	had := map[string]int{}
	for _, line := range codeLines(extentOf(old).Text()) {
		had[line]++
	}
	size, moved := 0, 0
	for _, line := range codeLines(extentOf(now).Text()) {
		isCopy := from == to && counts.gain(to, line) > 0 || from != to && (counts.gain(from, line) >= 0 || counts.gain(to, line) <= 0)
		switch {
		case had[line] == 0 || isCopy:
			size += len(line)
		case from != to || had[line] == counts(from)[0][line]: // a line that also stood elsewhere tells nothing
			size, moved = size+len(line), moved+len(line)
		}
	}
	return moved > len("return null;") && 2*moved >= size
}

// withoutParts drops the suppressions that come with their code when a line or a declaration is split, or moves to several places.
func (counts lineCounts) withoutParts(before, after []evidence.Signal) []evidence.Signal {
	holders := map[string][]evidence.Signal{}
	for _, old := range before {
		for _, key := range []string{old.Place.Path() + "\x00" + old.Summary, old.Key + "\x00" + targetOf(old)} {
			if len(holders[key]) < maxAbout {
				holders[key] = append(holders[key], old)
			}
		}
	}
	return slices.DeleteFunc(after, func(now evidence.Signal) bool {
		near := slices.Concat(holders[now.Place.Path()+"\x00"+now.Summary], holders[now.Key+"\x00"+targetOf(now)])
		return slices.ContainsFunc(near, func(old evidence.Signal) bool {
			return silencesAll(old, now) && (counts.edited(old, now) && isPart(namesUnder(now), namesUnder(old)) || counts.bodyMoves(old, now))
		})
	})
}
