package diagnostic

import (
	"regexp"
	"sync"
)

// part is how much of a diagnostic a line holds.
type part int

const (
	whole part = iota
	// place holds the file and line of the message above it.
	place
	// underFile holds all but the file, which is the heading above it.
	underFile
	// detail says more of the diagnostic above it.
	detail
	// ignored is a summary, which would otherwise read as a diagnostic.
	ignored
)

// format is one shape of line. Its pattern may name the groups file, line, column, level and message.
type format struct {
	// hint is text that every such line holds, which spares most lines the pattern.
	hint           string
	pattern        *regexp.Regexp
	kind           Kind
	part           part
	columnFromZero bool
}

// excerpt matches the numbered source lines and help that compilers print at the margin.
var excerpt = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d+( |$)|help: |note: |\.\.\.|[-+@])`) })

// formats is in order: the first match wins.
var formats = sync.OnceValue(func() []format {
	const (
		file  = `(?P<file>(?:[A-Za-z]:)?[^\s:][^:]*?\.\w+)`
		where = file + `:(?P<line>\d+)(?::(?P<column>\d+))?`
	)
	re := regexp.MustCompile
	return []format{
		// Launchers: Python, Cargo, rustup, npx, pnpm, uv.
		{hint: "No module named", kind: Missing, pattern: re(`^(?P<message>\S*python\S*: No module named .*)`)},
		{hint: "error: ", kind: Missing, pattern: re("^error: (?P<message>no such command: .*|'cargo-\\S+' is not installed.*|Failed to spawn: .*)")},
		{hint: "npx canceled", kind: Missing, pattern: re(`(?P<message>npx canceled due to missing packages.*)`)},
		{hint: "ERR_PNPM", kind: Missing, pattern: re(`ERR_PNPM_RECURSIVE_EXEC_FIRST_FAIL\W+(?P<message>Command .* not found)`)},
		{hint: "is not recognized", kind: Missing, pattern: re(`^(?P<message>'.*' is not recognized as an internal or external command)`)},
		{hint: "No binary for", kind: Missing, pattern: re(`(?P<message>No binary for \w+ browser on your platform)`)},

		{hint: "matched no packages", kind: NothingChecked, pattern: re(`^go: warning: (?P<message>.* matched no packages)`)},
		{hint: "No Python files", kind: NothingChecked, pattern: re(`^(?:warning: )?(?P<message>No Python files (?:found|are present).*)`)},

		// Vitest, c8 and nyc; Jest; pytest-cov; Karma.
		{hint: "threshold", kind: BelowFloor, pattern: re(`(?:^ERROR: |^Jest: |\[coverage\]: )(?P<message>.*overage .*threshold.*)`)},
		{hint: "Required test coverage", kind: BelowFloor, pattern: re(`^FAIL (?P<message>Required test coverage .*)`)},

		// Prettier, Ruff, Black, rustfmt, gofmt -d.
		{hint: "[warn] ", part: ignored, pattern: re(`^\[warn\] (Code style issues (were )?found in |Ignored unknown option |\S+ is deprecated\.$)`)},
		{hint: "[warn] ", kind: Unformatted, pattern: re(`^\[warn\] (?P<file>.+)`)},
		{hint: "[error]", part: detail, pattern: re(`^\[error\]($|  | > )`)},
		{hint: "[error] ", kind: Unformatted, pattern: re(`^\[error\] ` + file + `: (?P<message>.*?)(?: \((?P<line>\d+):(?P<column>\d+)\))?$`)},
		{hint: "[error] ", pattern: re(`^\[error\] (?P<message>.*)`)},
		{hint: "Error occurred", part: ignored, pattern: re(`^Error occurred when checking code style`)},
		{hint: "ould reformat", kind: Unformatted, pattern: re(`^[Ww]ould reformat:? (?P<file>.+)`)},
		{hint: "unformatted: ", kind: Unformatted, pattern: re(`^unformatted: `)},
		{hint: "Diff in ", kind: Unformatted, pattern: re(`^Diff in (?P<file>.+?)(?::| at line )(?P<line>\d+):`)},
		{hint: ".orig ", kind: Unformatted, pattern: re(`^diff .*\.go\.orig (?P<file>.+\.go)$`)},

		// tsc, plain and pretty; ngc.
		{hint: "): ", pattern: re(`^` + file + `\((?P<line>\d+),(?P<column>\d+)\): (?P<level>error|warning) (?P<message>.*)`)},
		{hint: " - ", pattern: re(`^(?:Error: )?` + where + ` - (?P<level>error|warning) (?P<message>.*)`)},
		{hint: "error ", pattern: re(`^error (?P<message>(?:TS|NG)\d+: .*)`)},
		// esbuild, and so ng build and ng test.
		{hint: " [", pattern: re(`^(?:✘|▲|X) \[(?P<level>ERROR|WARNING)\] (?P<message>.*?)(?: \[plugin [\w-]+\])?$`)},
		{hint: "    ", part: place, columnFromZero: true, pattern: re(`^    ` + where + `:$`)},
		// Cargo and Ruff.
		{hint: ": ", part: ignored, pattern: re("^(error|warning): (could not compile|aborting due|build failed|`.*` \\(.*\\) generated|test failed, to rerun|\\d+ targets? failed)")},
		{hint: ": ", pattern: re(`^(?P<level>error|warning)(?:\[[\w-]+\])?: (?P<message>.*)`)},
		{hint: " ", pattern: re(`^(?P<message>(?:[A-Z]{1,5}\d{3,4}:?|invalid-syntax:) .*)`)},
		{hint: "--> ", part: place, pattern: re(`^\s*--> ` + where)},
		// ESLint's default format.
		{hint: "  ", part: underFile, pattern: re(`^\s+(?P<line>\d+):(?P<column>\d+)\s+(?P<level>error|warning)\s+(?P<message>.*)`)},
		// Biome.
		{hint: "━", kind: Unformatted, pattern: re(`^` + file + ` format ━`)},
		{hint: "━", pattern: re(`^` + where + ` (?P<message>\S+) .*━`)},
		// A frame of a Python traceback, which has the shape of the next.
		{hint: ": in ", part: detail, pattern: re(`^` + where + `: in \S+$`)},
		// Go, mypy, flake8, golangci-lint, C compilers.
		{hint: ":", pattern: re(`^(?:vet: )?` + where + `: (?:(?P<level>error|warning|note): )?(?P<message>.+)`)},
	}
})
