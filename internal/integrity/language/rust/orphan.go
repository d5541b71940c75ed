package rust

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// outOfLine is a declaration "mod name;", with where it starts and ends.
type outOfLine struct {
	name       string
	start, end int
	// gated is true of one that an attribute keeps to a test build.
	gated bool
}

// modulesOf lists the modules that a file declares and other files hold.
func modulesOf(text string) (all []outOfLine) {
	start, commented, gated := 0, false, false
	for line := range strings.Lines(text) {
		code, _, _ := strings.Cut(line, "//")
		commented = commented || strings.HasPrefix(strings.TrimSpace(code), "/*")
		gated = gated || wordlist.ContainsAny(code, "cfg(test", "(test,", " test)")
		declaration, _, ends := strings.Cut(code, ";")
		if words := strings.Fields(declaration); ends && !commented && len(words) > 1 && strings.HasSuffix("]"+words[len(words)-2], "]mod") {
			all = append(all, outOfLine{strings.TrimPrefix(words[len(words)-1], "r#"), start, start + len(strings.TrimRight(line, "\n")), gated})
		}
		commented = commented && !strings.Contains(line, "*/")
		gated = gated && !strings.ContainsAny(code, ";{")
		start += len(line)
	}
	return all
}

func declaresModule(text, name string) bool {
	return strings.Contains(text, name+Extensions+`"`) || strings.Contains(text, "automod::dir") ||
		slices.ContainsFunc(modulesOf(text), func(module outOfLine) bool { return module.name == name })
}

// orphans reports each "mod name;" that leaves a file while the module's tests stay behind, where cargo no longer finds them.
func orphans(after fs.FS, was *evidence.Source, now string) (found []evidence.Signal) {
	remaining := map[string]bool{}
	for _, module := range modulesOf(now) {
		remaining[module.name] = true
	}
	folder := moduleFolder(was.Path)
	for _, module := range modulesOf(was.Text) {
		if remaining[module.name] {
			continue
		}
		file := moduleFile(after, path.Join(folder, module.name))
		parents := append([]string{was.Path}, moduleFiles(folder)...)
		adopted := slices.ContainsFunc(parents, func(parent string) bool { return declaresModule(eval.TextOf(after, parent), module.name) })
		// Any file at the top of a crate's tests folder may declare it, or it may be a target itself.
		shared := folder == path.Join(crateOf(after, was.Path), "tests")
		if file == "" || among(stem(file), "lib main") || adopted || shared && collected(after, file) || !holdsTests(after, file) {
			continue
		}
		if !onlyTests(was.Path, was.Text) && !module.gated && !onlyTests(file, eval.TextOf(after, file)) {
			continue // the code leaves the build together with its tests
		}
		found = append(found, evidence.Signal{
			Code: finding.TestExcluded, Place: was.Span(module.start, module.end), Key: "mod " + module.name,
			Summary: "The module " + module.name + " is no longer declared, so the tests in " + file + " are not built",
		})
	}
	return found
}

// holdsTests reports whether a module, or one below it, has a test.
func holdsTests(fsys fs.FS, file string) bool {
	text := eval.TextOf(fsys, file)
	return marksTests(text) || role(file, text) == eval.Tests && callsMacro(text) || slices.ContainsFunc(modulesOf(text), func(module outOfLine) bool {
		inner := moduleFile(fsys, path.Join(moduleFolder(file), module.name))
		return !among(module.name, "lib main mod") && inner != file &&
			strings.HasPrefix(inner, strings.TrimSuffix(strings.TrimSuffix(file, Extensions), "/mod")+"/") && holdsTests(fsys, inner)
	})
}
