package proof

import (
	"bytes"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/locate"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
)

// maxNamed is the most tests or files named on one command line. Past it the runner takes whole files, or everything.
const maxNamed = 100

// A narrower is what we know of making one runner do less.
type narrower struct {
	tool string
	// whole makes the runner go on past a failure, measure nothing and rewrite no snapshot.
	whole func(script.Call) script.Call
	// switches are its common flags that take no value, so that a word after one is a filter.
	switches []string
	// filters reports whether one of the command's own filters lets a file through.
	filters func(filter, file string) bool
	// only returns the arguments that choose some tests. If it is nil the runner runs all.
	only func(selection) []string
	// repeat holds the arguments for scope.repeat.
	repeat []string
}

// selection is the part of a scope that falls to one call of a runner.
type selection struct {
	scope
	files fs.FS
	// root is the copy's, on disk; dir, where the runner starts in it.
	root, dir string
}

func narrowers() []narrower {
	jest := narrower{
		tool: "jest", filters: matchesPattern, only: onlyJest,
		switches: []string{"--ci", "--runInBand", "-i", "--verbose", "--silent", "--passWithNoTests", "--forceExit"},
		whole: func(c script.Call) script.Call {
			c = without(c, "--bail", "-b", "-u", "--updateSnapshot", "--coverage", "--collectCoverage", "--no-coverage", "-o", "--onlyChanged")
			return c.Append("--coverage=false", "--bail=0")
		},
	}
	reactScripts := jest
	reactScripts.tool = "react-scripts test"
	return []narrower{
		jest, reactScripts,
		{
			tool: "vitest", filters: containsText, only: onlyVitest, repeat: []string{"--retry=2"},
			switches: []string{"--run", "--globals", "--typecheck", "--silent", "--passWithNoTests", "--no-watch", "--dom"},
			whole: func(c script.Call) script.Call {
				c = without(c, "--bail", "--retry", "-u", "--update", "--coverage", "--coverage.enabled", "--no-coverage")
				return c.Append("--coverage.enabled=false", "--bail=0")
			},
		},
		{
			tool: "go test", filters: matchesPackage, only: onlyGo, repeat: []string{"-count=3"},
			switches: []string{"-v", "-race", "-short", "-cover", "-json", "-trimpath", "-failfast"},
			whole:    func(c script.Call) script.Call { return c.Without("-failfast").Prepend("-vet=off") },
		},
		{
			tool: "pytest", filters: liesUnder, only: onlyPytest,
			switches: []string{"-q", "-qq", "-v", "-vv", "-s", "-x", "-ra", "--verbose", "--quiet", "--strict-markers"},
			whole: func(c script.Call) script.Call {
				return c.Without("--snapshot-update").Append("--maxfail=0", "--continue-on-collection-errors", "--tb=short")
			},
		},
		{tool: "mocha", whole: func(c script.Call) script.Call { return c.Without("--bail", "-b").Append("--no-bail") }},
		{tool: "ng test", whole: func(c script.Call) script.Call { return without(c, "--coverage", "--code-coverage") }},
	}
}

// without drops flags, each with the number or truth value that may follow it.
func without(c script.Call, flags ...string) script.Call {
	for i := len(c.Args) - 1; i > 0; i-- {
		value := c.Args[i] == "true" || c.Args[i] == "false" || strings.Trim(c.Args[i], "0123456789") == ""
		if value && slices.Contains(flags, c.Args[i-1]) {
			c.Args = slices.Concat(c.Args[:i], c.Args[i+1:])
		}
	}
	return c.Without(flags...)
}

// narrow edits a call of a runner to cover a scope, and reports whether any of the scope is that call's to run.
func narrow(call script.Call, s selection) (script.Call, bool) {
	all := narrowers()
	at := slices.IndexFunc(all, func(n narrower) bool { return n.tool == call.Name })
	if at < 0 {
		return call, true
	}
	n := all[at]
	if s.all || n.only == nil || len(s.scope.files()) > maxNamed || call.Has("-args") {
		return n.whole(call), true
	}
	rest, filters := n.split(call.Args)
	s.dir = call.Dir
	s.tests = slices.DeleteFunc(slices.Clone(s.tests), func(test finding.Test) bool {
		file := locate.Relative(call.Dir, test.File)
		passes := func(filter string) bool { return strings.ContainsAny(filter, "$`*") || n.filters(filter, file) }
		return strings.HasPrefix(file, "../") || len(filters) > 0 && !slices.ContainsFunc(filters, passes)
	})
	if len(s.tests) == 0 {
		return call, false
	}
	call.Args = rest
	if call = n.whole(call); s.repeat {
		call = call.Append(n.repeat...)
	}
	return call.Append(n.only(s)...), true
}

// split takes a command's own file filters from its arguments. A word that may be a flag's value stays, and the run is wider for it.
func (n narrower) split(args []string) (rest, filters []string) {
	for i, arg := range args {
		value := i > 0 && strings.HasPrefix(args[i-1], "-") && !strings.Contains(args[i-1], "=") && !slices.Contains(n.switches, args[i-1])
		verb := i == 0 && n.tool == "vitest" && slices.Contains([]string{"run", "watch", "dev"}, arg)
		// A list, as in "--projects a b", goes on until the next flag.
		listed := i > 1 && n.tool == "jest" && len(rest) == i && !strings.HasPrefix(args[i-1], "-")
		if value || verb || listed || strings.HasPrefix(arg, "-") {
			rest = append(rest, arg)
		} else {
			filters = append(filters, arg)
		}
	}
	return rest, filters
}

func containsText(filter, file string) bool {
	return strings.Contains(strings.ToLower(file), strings.ToLower(path.Clean(filter))) || filter == "."
}

func matchesPattern(filter, file string) bool {
	matched, err := regexp.MatchString("(?i)"+strings.TrimPrefix(filter, "./"), "/"+file)
	return matched || err != nil
}

func liesUnder(filter, file string) bool {
	filter, _, _ = strings.Cut(filter, "::")
	filter = path.Clean(filter)
	return filter == "." || strings.HasPrefix(file+"/", filter+"/")
}

// matchesPackage lets every file through an import path, which only the go command can place.
func matchesPackage(filter, file string) bool {
	if tree, ok := strings.CutSuffix(filter, "/..."); ok {
		return !strings.HasPrefix(filter, ".") || liesUnder(tree, file)
	}
	return !strings.HasPrefix(filter, ".") || path.Clean(filter) == path.Dir(file)
}

// paths returns the files by absolute path, which no runner takes for a flag or a part of another's name.
func (s selection) paths() []string {
	paths := s.scope.files()
	for i, file := range paths {
		paths[i] = s.path(file)
	}
	return paths
}

func (s selection) path(file string) string {
	return filepath.ToSlash(filepath.Join(s.root, file))
}

// byName reports whether the tests can be chosen by their titles.
func (s selection) byName() bool {
	return s.exact && len(s.tests) <= maxNamed && !slices.ContainsFunc(s.tests, func(t finding.Test) bool { return len(t.Titles) == 0 })
}

// titleFlags chooses tests by their last title, since JavaScript runners differ on how they join a full name.
func (s selection) titleFlags() []string {
	if !s.byName() {
		return nil
	}
	var titles []string
	for _, test := range s.tests {
		titles = append(titles, regexp.QuoteMeta(test.Titles[len(test.Titles)-1]))
	}
	return []string{"--testNamePattern=(?:" + strings.Join(titles, "|") + ")$"}
}

func onlyVitest(s selection) []string { return append(s.titleFlags(), s.paths()...) }

func onlyJest(s selection) []string {
	return slices.Concat(s.titleFlags(), []string{"--runTestsByPath"}, s.paths())
}

func onlyPytest(s selection) []string {
	if !s.byName() {
		return s.paths()
	}
	var ids []string
	for _, test := range s.tests {
		function, _, _ := strings.Cut(strings.Join(test.Titles, "::"), "[")
		ids = append(ids, s.path(test.File)+"::"+function)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// onlyGo chooses packages, and in them the test functions if each is known by name.
func onlyGo(s selection) []string {
	var packages, functions []string
	known := len(s.tests) <= maxNamed
	for _, test := range s.tests {
		packages = append(packages, strings.TrimSuffix("./"+path.Dir(locate.Relative(s.dir, test.File)), "/."))
		source, _ := fs.ReadFile(s.files, test.File)
		if known = known && len(test.Titles) > 0 && bytes.Contains(source, []byte("func "+test.Titles[0]+"(")); known {
			functions = append(functions, regexp.QuoteMeta(test.Titles[0]))
		}
	}
	slices.Sort(packages)
	slices.Sort(functions)
	if packages = slices.Compact(packages); !known {
		return packages
	}
	return append([]string{"-run=^(" + strings.Join(slices.Compact(functions), "|") + ")$"}, packages...)
}

// isolateSpecs leaves the other specs out of an Angular workspace: ng test
// compiles them all whatever it is told to run, and one error stops every test.
func isolateSpecs(tree *blend, s scope) {
	files := s.files()
	var chosen []byte
	for _, file := range files {
		source, _ := tree.ReadFile(file)
		chosen = append(chosen, source...)
	}
	var others []string
	// A folder that cannot be read fails the copy, with its cause.
	_ = fs.WalkDir(tree, ".", func(file string, _ fs.DirEntry, _ error) error {
		imported := []byte("/" + strings.TrimSuffix(path.Base(file), ".ts"))
		if strings.HasSuffix(file, ".spec.ts") && !slices.Contains(files, file) && !bytes.Contains(chosen, imported) {
			others = append(others, file)
		}
		return nil
	})
	for _, file := range others {
		tree.take(file, nil)
	}
}
