package diagnostic

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// MaxPreviewWidth is the most characters in a line of a preview.
const MaxPreviewWidth = 200

var alarm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[^\w/.-])(\w*error|\w*exception|err|fail(ed|ure)?|fatal|panic(ked)?|traceback|not ok|not found)($|[^\w/.-]|\.( |$))|[✘✖✗×]`)
})

// calm matches what names a failure and reports none: an echoed command, or a count of zero.
var calm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\s*([>$✓✔] |ok )|\b(0|no) (error|fail)|\b(errors?|fail(ed|ures?)?):? 0\b`)
})

// Preview picks the lines of an output that show its failure: those from the
// first sign of one, and the last. It holds no more than twice Size lines.
type Preview struct {
	Size        int
	first, last []string
}

// Line takes the next line.
func (p *Preview) Line(line string) {
	if p.Size <= 0 || strings.TrimSpace(line) == "" {
		return
	}
	if len(p.first) == 0 && alarming(line) || len(p.first) > 0 && len(p.first) < p.Size {
		p.first, p.last = append(p.first, line), nil
		return
	}
	p.last = append(p.last[max(len(p.last)+1-p.Size, 0):], line)
}

func alarming(line string) bool {
	lower := strings.ToLower(line)
	suspect := slices.ContainsFunc([]string{"err", "fa", "not ", "exc", "panic", "trace", "\xe2\x9c", "×"}, func(hint string) bool {
		return strings.Contains(lower, hint)
	})
	return suspect && alarm().MatchString(line) && !calm().MatchString(line)
}

// Lines returns the preview.
func (p *Preview) Lines() []string {
	if len(p.first) == 0 {
		return Clip(p.last, p.Size)
	}
	end := min(len(p.last), p.Size/3)
	return Clip(slices.Concat(p.first[:min(len(p.first), p.Size-end)], p.last[len(p.last)-end:]), p.Size)
}

// Clip returns the first n lines that are not blank, each cut at MaxPreviewWidth characters.
func Clip(lines []string, n int) []string {
	var kept []string
	for _, line := range lines {
		if len(kept) >= n {
			break
		}
		if utf8.RuneCountInString(line) > MaxPreviewWidth {
			line = string([]rune(line)[:MaxPreviewWidth-1]) + "…"
		}
		if strings.TrimSpace(line) != "" {
			kept = append(kept, line)
		}
	}
	return kept
}

// Headline returns the line of a preview that says most: its first if that reports a failure, or else its last.
func Headline(preview []string) string {
	if len(preview) == 0 {
		return ""
	}
	if alarming(preview[0]) {
		return preview[0]
	}
	return preview[len(preview)-1]
}

// Shorten makes a preview of n lines from a longer one.
func Shorten(preview []string, n int) []string {
	shorter := Preview{Size: n}
	for _, line := range preview {
		shorter.Line(line)
	}
	return shorter.Lines()
}
