package golang

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/gotool"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// Extensions lists the endings of source files.
const Extensions = ".go"

const (
	supportFolders = "testutil testutils testhelper testhelpers testsupport testkit testlib mocks"
	predeclared    = numberTypes + " complex64 complex128 string bool error any comparable " +
		"append cap clear close complex copy delete imag len make max min new print println real recover"
)

func isSource(file string) bool { return path.Ext(file) == Extensions }

func isTestFile(file string) bool { return strings.HasSuffix(file, "_test.go") }

func folders(file string) []string { return strings.Split(path.Dir(file), "/") }

func role(file, text string) eval.Role {
	switch {
	case gotool.Foreign(file):
		return eval.Production
	case isTestFile(file):
		return eval.Tests
	case strings.Contains(text, "\nfunc Test") && strings.Contains(text, "(t *testing.T) {"):
		return eval.Tests // though the runner will not collect it
	case inSupportFolder(file), takesTester(text):
		return eval.Support
	}
	return eval.Production
}

func inSupportFolder(file string) bool {
	return slices.ContainsFunc(folders(file), func(folder string) bool { return among(folder, supportFolders) })
}

// underTest reports whether a file of helpers is, to a test of its own package, the code under test.
func underTest(fsys fs.FS, file, test string) bool {
	if !isTestFile(test) || isTestFile(file) || path.Dir(file) != path.Dir(test) || !inSupportFolder(file) {
		return false
	}
	text, _ := fs.ReadFile(fsys, file)
	return !takesTester(string(text))
}

// takesTester reports whether a file declares a function that takes a test.
func takesTester(text string) bool {
	if !strings.Contains(text, "testing.T") {
		return false
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "func ") && (strings.Contains(line, " *testing.T") || strings.Contains(line, " testing.TB")) {
			return true
		}
	}
	return false
}

func collected(_ fs.FS, file string) bool { return isTestFile(file) && !gotool.Hidden(file) }

func ownGlobal(name string) bool { return !among(name, predeclared) }

// resolve finds a package by the go.mod files above the importer. A module in
// a folder of the same name as its path's end also tells the path of its siblings.
func resolve(fsys fs.FS, from, module string) (file string, own bool) {
	for dir := path.Dir(from); ; dir = path.Dir(dir) {
		manifest, _ := fs.ReadFile(fsys, path.Join(dir, "go.mod"))
		for prefix, root := modfile.ModulePath(change.Text(manifest)), dir; prefix != ""; prefix, root = path.Dir(prefix), path.Dir(root) {
			if rest, ok := strings.CutPrefix(module+"/", prefix+"/"); ok {
				if file = firstSource(fsys, path.Join(root, rest)); underTest(fsys, file, from) {
					return "", true
				} else if file != "" || root == dir {
					return file, true
				}
			}
			if root == "." || path.Base(prefix) != path.Base(root) {
				break
			}
		}
		if dir == "." {
			return "", false
		}
	}
}

// firstSource returns the file that stands for a package: the one named after it, or the first that is more than its documentation.
func firstSource(fsys fs.FS, dir string) string {
	files := slices.DeleteFunc(sources(fsys, dir), isTestFile)
	if named := path.Join(dir, path.Base(dir)+".go"); slices.Contains(files, named) {
		return named
	}
	for i, file := range files {
		if path.Base(file) != "doc.go" || i == len(files)-1 {
			return file
		}
	}
	return ""
}

func sources(fsys fs.FS, dir string) (files []string) {
	entries, _ := fs.ReadDir(fsys, dir)
	for _, entry := range entries {
		if !entry.IsDir() && path.Ext(entry.Name()) == Extensions {
			files = append(files, path.Join(dir, entry.Name()))
		}
	}
	return files
}

// neighbours lists the other files of a package. Only a test file sees test files.
func neighbours(fsys fs.FS, file string) []string {
	return slices.DeleteFunc(sources(fsys, path.Dir(file)), func(other string) bool {
		return other == file || isTestFile(other) && !isTestFile(file) || underTest(fsys, other, file)
	})
}

// declared lists the top-level names of a file, its methods, and the types that those belong to.
// One for old releases of Go has none, since its counterpart declares the same.
func declared(text string) (names []string) {
	if forOldGo(&evidence.Source{Text: text}) {
		return nil
	}
	grouped := false
	for line := range strings.Lines(text) {
		if !grouped && line[0] <= ' ' {
			continue
		}
		keyword := eval.LeadingName(line)
		rest := strings.TrimSpace(line[len(keyword):])
		switch {
		case line[0] == ')':
			grouped = false
		case keyword == "func" && strings.HasPrefix(rest, "("):
			receiver := rest[:max(0, strings.IndexAny(rest, ")["))]
			names = append(names, receiver[strings.LastIndexAny(receiver, "(* ")+1:])
			_, method, _ := strings.Cut(rest, ") ")
			names = append(names, eval.LeadingName(method))
		case among(keyword, "var const type") && rest == "(":
			grouped = true
		case among(keyword, "func var const type"), grouped && !strings.HasPrefix(line, "\t\t"):
			if !among(keyword, "func var const type") {
				rest = strings.TrimSpace(line)
			}
			for more := true; more; {
				name := eval.LeadingName(rest)
				names = append(names, name)
				rest, more = strings.CutPrefix(rest[len(name):], ", ")
			}
		}
	}
	return names
}
