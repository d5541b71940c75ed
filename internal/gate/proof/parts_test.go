package proof

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/runner"
	"github.com/vanmarkic/agent-verifier/internal/gate/script"
)

func tree(pairs ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		files[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return files
}

func TestUndoingEveryChangeGivesTheBaseline(t *testing.T) {
	base := tree("same", "1", "a/edited", "old", "gone/deep/file", "2", "file-then-folder", "3", "folder-then-file/x", "4")
	head := tree("same", "1", "a/edited", "new", "new/deep/file", "5", "file-then-folder/y", "6", "folder-then-file", "7")
	c, err := change.Of(base, head)
	if err != nil {
		t.Fatal(err)
	}
	blended := blendOf(c, c.Files)
	if left, err := change.Of(base, blended); err != nil || len(left.Files) > 0 {
		t.Errorf("differs: %+v, %v", left, err)
	}
	if _, err := fs.Lstat(blended, "new"); err == nil {
		t.Error("an emptied folder is still there")
	}
}

func TestNarrow(t *testing.T) {
	files := tree("web/x/a_test.go", "func TestA(")
	for _, c := range []struct{ line, file, want string }{
		{"vitest run src --coverage --bail 1 -u", "web/src/a.test.ts", "run --coverage.enabled=false --bail=0 /copy/web/src/a.test.ts"},
		{"vitest run --project unit", "web/src/a.test.ts", "run --project unit --coverage.enabled=false --bail=0 /copy/web/src/a.test.ts"},
		{"vitest run unit", "web/e2e/a.test.ts", ""},
		{"vitest run", "api/a.test.ts", ""},
		{"jest --projects a b", "web/a/a.test.js", "--projects a b --coverage=false --bail=0 --runTestsByPath /copy/web/a/a.test.js"},
		{"pytest -q tests -m fast", "web/tests/test_a.py", "-q -m fast --maxfail=0 --continue-on-collection-errors --tb=short /copy/web/tests/test_a.py"},
		{"go test -race -failfast -tags unit ./...", "web/x/a_test.go", "-vet=off -race -tags unit -run=^(TestA)$ ./x"},
		{"go test ./y/...", "web/x/a_test.go", ""},
	} {
		call := script.Calls(script.Expand(files, "web", c.line))[0]
		call, keep := narrow(call, selection{scope: scope{tests: []finding.Test{{File: c.file, Titles: []string{"TestA"}}}}, files: files, root: "/copy"})
		if got := strings.Join(call.Args, " "); keep != (c.want != "") || keep && got != c.want {
			t.Errorf("%s: %q, kept %v", c.line, got, keep)
		}
	}
}

func TestFind(t *testing.T) {
	result := func(file string, line int, titles ...string) runner.Test {
		return runner.Test{File: file, Line: line, Titles: titles, Message: strings.Join(titles, "/")}
	}
	r := rosterOf([]runner.Test{
		result("a.ts", 2, "cart", "adds"), result("a.ts", 5, "cart", "adds"), result("a.ts", 8, "cart", "adds tax"),
		result("a.ts", 11, "cart", "row 1 of 2"), result("a.ts", 11, "cart", "row 2 of 2"), result("a.ts", 20, "made", "at run time"),
		result("a.py", 1, "test_a[1]"), result("a.py", 5, "test_ab"),
		result("a.go", 1, "TestA"), result("a.go", 1, "TestA", "two_words"), result("", 0, "Class", "cart > sums"),
	}, tree("a.ts", "", "a.py", "", "a.go", ""))
	for _, c := range []struct {
		file   string
		line   int
		titles string
		want   string
	}{
		{"a.ts", 5, "cart/adds", "cart/adds"},
		{"a.ts", 0, "cart/row %d of $n", "cart/row 1 of 2,cart/row 2 of 2"},
		{"a.ts", 20, "other/name", "made/at run time"},
		{"a.ts", 30, "cart/absent", ""},
		{"a.py", 0, "test_a", "test_a[1]"},
		{"a.go", 1, "TestA/two words", "TestA/two_words"},
		{"b.js", 1, "cart/sums", "Class/cart > sums"},
	} {
		var got []string
		for _, test := range r.find(finding.Test{File: c.file, Line: c.line, Titles: strings.Split(c.titles, "/")}) {
			got = append(got, test.Message)
		}
		if strings.Join(got, ",") != c.want {
			t.Errorf("%s: found %q", c.titles, got)
		}
	}
}

func TestLacksSymbol(t *testing.T) {
	for _, c := range []struct {
		file, message string
		want          bool
	}{
		{"a.test.ts", "TypeError: (0 , mul) is not a function\n    at a.test.ts:3:9\n    at node_modules/x/y.js:1:1", true},
		{"a.test.ts", "TypeError: items.sum is not a function\n    at total (src/cart.ts:3:9)\n    at a.test.ts:3:9", false},
		{"a.test.ts", "TypeError: Cannot read properties of undefined (reading 'id')\n    at a.test.ts:3:9", false},
		{"a.test.ts", "Error: expect(received).not.toThrow()\n\nError message: \"ms is not a function\"\n    at a.test.ts:3:9", true},
		{"test_a.py", "AttributeError: module 'cart' has no attribute 'mul'\n\ntest_a.py:4: AttributeError", true},
		{"test_a.py", "AttributeError: 'NoneType' object has no attribute 'id'\n\ntest_a.py:4: AttributeError", false},
		{"test_a.py", "NameError: name 'x' is not defined\n\ntest_a.py:4: \n\ncart.py:2: NameError", false},
		{"test_a.py", "TypeError: total() got an unexpected keyword argument 'n'\n\ntest_a.py:4: TypeError", true},
	} {
		if got := lacksSymbol(runner.Test{File: c.file, Message: c.message}); got != c.want {
			t.Errorf("%q: %v", c.message, got)
		}
	}
}

func FuzzCutDeclaration(f *testing.F) {
	f.Add("package a\n\nimport (\n\t\"os\"\n)\n\nfunc TestA(t *T) {\n\tx()\n}\n", 8)
	f.Fuzz(func(t *testing.T, source string, line int) {
		if rest, _, ok := cutDeclaration([]byte(source), line); ok && strings.Count(string(rest), "\n") != strings.Count(source, "\n") {
			t.Errorf("lines moved:\n%s", rest)
		}
	})
}

func FuzzFits(f *testing.F) {
	f.Add("adds 1", "adds %d")
	f.Fuzz(func(t *testing.T, ran, written string) {
		if fits(ran, written); !fits(written, written) {
			t.Errorf("%q does not fit itself", written)
		}
	})
}
