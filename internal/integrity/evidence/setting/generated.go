package setting

import (
	"regexp"
	"sync"
)

var generated = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\A(.*\n){0,8}?\s*(//|#|/?\*|""").*(@generated|do not (edit|modify)|(auto-?|automatically |code |file (is|was) )generated|generated (by|from))`)
})

// IsGenerated reports whether the first lines of a file say that a tool wrote it.
func IsGenerated(text string) bool { return generated().MatchString(text) }
