package python

import (
	"io/fs"
	"path"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Extensions lists the endings of source files.
const Extensions = ".py"

const (
	testFolders = "tests test unit_tests unittests integration_tests e2e"
	// dataFolders hold what tests read, which may look like a test or be broken on purpose.
	dataFolders = "testdata test_data"
	// sampleFolders are the same within a folder of tests, but for the files that are named as tests.
	sampleFolders = "data fixtures samples resources"
	// unsearched are the folders that pytest does not enter by default.
	unsearched = "build dist venv node_modules _darcs CVS __pycache__"
	conftest   = "conftest.py"
	packageTop = "__init__.py"
)

func among(names string) func(string) bool {
	return func(name string) bool { return eval.Among(name, names) }
}

func namedAsTest(file string) bool {
	return strings.HasPrefix(path.Base(file), "test_") || strings.HasSuffix(file, "_test.py")
}

func role(file, text string) eval.Role {
	base := path.Base(file)
	support := eval.InFolder(file, testFolders) || strings.HasPrefix(file, "testing/")
	switch {
	case eval.InFolder(file, "site-packages"):
		return eval.Production
	case base == conftest, eval.InFolder(file, dataFolders):
		return eval.Support
	case namedAsTest(file), base == "tests.py":
		return eval.Tests
	case support && eval.InFolder(file, sampleFolders):
		return eval.Support
	case declaresTests(text) && (support || hintsAtTests(base) || usesRunner(text)):
		return eval.Tests
	case support:
		return eval.Support
	}
	return eval.Production
}

// hintsAtTests reports whether a file's name is that of tests, and not of a tool that tests something.
func hintsAtTests(base string) bool {
	return strings.Contains(base, "test") && !strings.Contains(base, "testing") && !strings.Contains(base, "tester")
}

func usesRunner(text string) bool {
	return startsLine(text, "import pytest") || strings.Contains(text, "(unittest.TestCase)") && !strings.Contains(text, ">>>")
}

func declaresTests(text string) bool {
	return startsLine(text, "def test_") || startsLine(text, "async def test_") || strings.Contains(text, "\nclass ") && wordlist.ContainsAny(text, "  def test", "\tdef test")
}

func startsLine(text, start string) bool {
	return strings.HasPrefix(text, start) || strings.Contains(text, "\n"+start)
}

func collected(fsys fs.FS, file string) bool {
	if eval.InFolder(file, unsearched) || strings.Contains("/"+path.Dir(file)+"/", "/.") && path.Dir(file) != "." {
		return false
	}
	if namedAsTest(file) || optionsOf(fsys, file).matches("python_files", path.Base(file)) {
		return true
	}
	// unittest, and Django after it, look for test*.py.
	text, _ := fs.ReadFile(fsys, file)
	return strings.HasPrefix(path.Base(file), "test") && strings.Contains(string(text), "TestCase")
}

// standard are the modules of the standard library that tests import, and libraries the other modules that are never the project's own.
const (
	standard = "abc argparse array ast asyncio base64 binascii bisect builtins calendar codecs collections concurrent configparser contextlib contextvars copy csv ctypes " +
		"dataclasses datetime decimal difflib doctest email enum errno fractions functools gc glob gzip hashlib heapq hmac html http importlib inspect io ipaddress " +
		"itertools json locale logging math multiprocessing operator os pathlib pickle platform pprint queue random re secrets shlex shutil signal socket sqlite3 ssl stat " +
		"statistics string struct subprocess sys tarfile tempfile textwrap threading time tomllib traceback types typing unittest urllib uuid warnings weakref xml zipfile zlib zoneinfo " +
		"pytest mock"
	libraries = "numpy pandas torch scipy hypothesis parameterized flaky freezegun pytest_asyncio pytest_mock pytest_check responses requests django flask sqlalchemy pydantic " +
		"yaml typing_extensions absl ddt timeout_decorator testfixtures syrupy six dirty_equals"
	// submodules are imported by their own name as often as through their parent.
	submodules = "os.path unittest.mock numpy.testing pandas.testing urllib.parse collections.abc importlib.metadata"
)

// resolve looks for a module beside each folder above the importer. One that starts with a slash is a path from the root.
func resolve(fsys fs.FS, from, module string) (file string, own bool) {
	if target, isPath := strings.CutPrefix(module, "/"); isPath {
		return sourceAt(fsys, target), true
	}
	dotted := strings.TrimLeft(module, ".")
	target := strings.ReplaceAll(dotted, ".", "/")
	if levels := len(module) - len(dotted); levels > 0 {
		return sourceAt(fsys, path.Join(from, strings.Repeat("../", levels), target)), true
	}
	first, _, _ := strings.Cut(module, ".")
	if eval.Among(first, standard) {
		return "", false
	}
	for dir := path.Dir(from); ; dir = path.Dir(dir) {
		for _, root := range []string{".", "src", "lib"} {
			if file := sourceAt(fsys, path.Join(dir, root, target)); file != "" && file != from {
				return file, true
			}
		}
		if dir == "." {
			return "", !eval.Among(first, libraries)
		}
	}
}

func sourceAt(fsys fs.FS, target string) string {
	for _, file := range []string{path.Join(target, packageTop), target + ".py"} {
		if info, err := fs.Stat(fsys, file); err == nil && info.Mode().IsRegular() {
			return file
		}
	}
	return ""
}
