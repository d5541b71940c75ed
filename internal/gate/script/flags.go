package script

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/npm"
)

// Has reports whether the call has one of the flags, with a value or without.
func (c Call) Has(flags ...string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(flags, name)
	})
}

// Value returns the last value given to one of the flags, or "".
func (c Call) Value(flags ...string) string {
	found := ""
	for i, arg := range c.Args {
		name, value, joined := strings.Cut(arg, "=")
		if slices.Contains(flags, name) && joined {
			found = value
		} else if slices.Contains(flags, name) && i+1 < len(c.Args) {
			found = c.Args[i+1]
		}
	}
	return found
}

// Without returns the call less some switches, and the "true" or "false" that may follow one.
func (c Call) Without(switches ...string) Call {
	var kept []string
	for i := 0; i < len(c.Args); i++ {
		name, _, joined := strings.Cut(c.Args[i], "=")
		if !slices.Contains(switches, name) {
			kept = append(kept, c.Args[i])
		} else if !joined && i+1 < len(c.Args) && (c.Args[i+1] == "true" || c.Args[i+1] == "false") {
			i++
		}
	}
	c.Args = kept
	return c
}

// WithoutValued returns the call less some flags and the value of each.
func (c Call) WithoutValued(flags ...string) Call {
	var kept []string
	for i := 0; i < len(c.Args); i++ {
		name, _, joined := strings.Cut(c.Args[i], "=")
		if !slices.Contains(flags, name) {
			kept = append(kept, c.Args[i])
		} else if !joined {
			i++
		}
	}
	c.Args = kept
	return c
}

// Prepend returns the call with arguments added before its own.
func (c Call) Prepend(args ...string) Call {
	c.Args = slices.Concat(args, c.Args)
	return c
}

// Append returns the call with arguments added after its own, but before any "--".
func (c Call) Append(args ...string) Call {
	at := slices.Index(c.Args, "--")
	if at < 0 {
		at = len(c.Args)
	}
	c.Args = slices.Concat(c.Args[:at], args, c.Args[at:])
	return c
}

// EmptyProject returns the tsconfig that a call of a TypeScript compiler reads,
// if it has no files. The compiler then checks nothing and exits with 0.
func (c Call) EmptyProject(files fs.FS) string {
	if c.Role != Types || c.Package == "" || c.Has("-b", "--build") {
		return ""
	}
	name := npm.TSConfigPath(path.Join(c.Dir, c.Value("-p", "--project")))
	if config, err := npm.ReadTSConfig(files, name); err == nil && config.Empty() {
		return name
	}
	return ""
}
