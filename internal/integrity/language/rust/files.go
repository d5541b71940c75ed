package rust

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Extensions lists the endings of source files.
const Extensions = ".rs"

const (
	supportNames = "testutil testutils test_util test_utils test_helper test_helpers test_support test_common testing_utils"
	// dataFolders hold code that tests compile, which may be broken on purpose.
	dataFolders = "ui fixtures fixture testdata test_data data compile-fail compile_fail fail expand source target"
	// sharedNames are the files of a tests folder that others take helpers and macros from.
	sharedNames = "macros util utils common support helpers mod main tests " + supportNames
	prelude     = "Some Ok Err Option Result Vec String Box Default From Into drop " + primitives
	primitives  = "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 str char bool"
)

func stem(file string) string { return strings.TrimSuffix(path.Base(file), Extensions) }

// testFolder returns the folders of a path from the one named tests, or nil.
func testFolder(file string) []string {
	folders := strings.Split(path.Dir(file), "/")
	if i := slices.Index(folders, "tests"); i >= 0 {
		return folders[i:]
	}
	return nil
}

func role(file, text string) eval.Role {
	name, folders := stem(file), testFolder(file)
	support := among(name, supportNames) || among(path.Base(path.Dir(file)), supportNames)
	switch {
	case strings.Contains("/"+file, "/vendor/"), slices.ContainsFunc(folders, func(folder string) bool { return among(folder, dataFolders) }):
		return eval.Production
	case support, folders != nil && (among(name, sharedNames) || among(path.Base(path.Dir(file)), "common support util utils helpers")):
		if text == "" && name == "tests" || marksTests(text) || callsMacro(text) || strings.Contains(text, "\nmod ") {
			return eval.Tests
		}
		return eval.Support
	case folders != nil, name == "tests", strings.HasSuffix(name, "_tests") && (text == "" || marksTests(text)), strings.Contains(text, "#![cfg(test)]"):
		return eval.Tests
	case strings.Contains(text, "\n#[test]") && !wordlist.ContainsAny(text, "cfg(test)", "\npub ", "\nimpl", "\nfn main") && wordlist.ContainsAny(text, "use super::", "use crate::"):
		return eval.Tests
	case marksTests(text), wordlist.ContainsAny(text, "cfg(test)", "cfg(all(test"), hasDocTest(text):
		return eval.Mixed
	}
	return eval.Production
}

// callsMacro reports whether a line at the margin calls a macro, which may define tests.
func callsMacro(text string) bool {
	for line := range strings.Lines(text) {
		if name := eval.LeadingName(line); name != "macro_rules" && strings.HasPrefix(line[len(name):], "!") {
			return true
		}
	}
	return false
}

func onlyTests(file, text string) bool {
	return role(file, text) == eval.Tests || role(file, text) == eval.Support
}

func ownGlobal(name string) bool { return !among(name, prelude) }

// collected reports whether cargo builds a file: as a target, or as a module that a file near it declares.
func collected(fsys fs.FS, file string) bool {
	dir, name := path.Dir(file), stem(file)
	if name == "mod" && path.Base(dir) == "tests" && eval.TextOf(fsys, path.Join(path.Dir(dir), "Cargo.toml")) != "" {
		return collected(fsys, path.Join(dir, "any.rs")) // Cargo takes it for a target like any other
	}
	if among(name, "mod main") {
		dir, name = path.Dir(dir), path.Base(dir)
	}
	if path.Base(dir) == "tests" && stem(file) != "mod" || among(stem(file), "lib main") || among(path.Base(dir), "bin examples benches") {
		manifest, err := fs.ReadFile(fsys, path.Join(path.Dir(dir), "Cargo.toml"))
		if path.Base(dir) != "tests" || !strings.Contains(path.Dir(dir), "src") && (err != nil || !strings.Contains(string(manifest), "autotests = false")) {
			return true
		}
	}
	for _, folder := range []string{dir, path.Dir(dir)} {
		entries, _ := fs.ReadDir(fsys, folder)
		for _, entry := range entries {
			if path.Ext(entry.Name()) != Extensions && entry.Name() != "Cargo.toml" {
				continue
			}
			text, _ := fs.ReadFile(fsys, path.Join(folder, entry.Name()))
			for line := range strings.Lines(string(text)) {
				if wordlist.ContainsAny(line, "mod "+name+";", path.Base(file)+`"`, "automod::dir") && !strings.HasPrefix(strings.TrimSpace(line), "//") {
					return true
				}
			}
		}
	}
	return false
}

// declared lists the names that follow a keyword which declares one, at any depth, and the types that impl blocks are for.
func declared(text string) (names []string) {
	for line := range strings.Lines(text) {
		keyword := ""
		for word := range wordlist.Names(line) {
			switch {
			case keyword == "macro_rules":
				names = append(names, word+"!")
			case keyword != "":
				names = append(names, word)
			}
			if keyword == "impl" {
				continue
			}
			if among(word, "fn struct enum union trait type const static macro_rules impl") {
				keyword = word
			} else if !among(word, "pub crate super in async unsafe extern C default mut") {
				break
			}
		}
	}
	return names
}
