package code

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

const (
	// dataFolders hold what tests read.
	dataFolders = "fixtures fixture __fixtures__ __testfixtures__ testdata test-data test_data resources"
	// snapshotFolders hold nothing but recorded output.
	snapshotFolders = "__snapshots__ __file_snapshots__ __image_snapshots__ __screenshots__ golden goldens"
	testFolders     = "test tests __tests__ spec e2e testing"
)

func isData(file string) bool { return eval.InFolder(file, dataFolders) || path.Ext(file) == ".json" }

// isStored reports whether a file holds recorded output that tests compare with.
func isStored(file string) bool {
	parts := strings.FieldsFunc(path.Base(file), func(r rune) bool { return r == '.' || r == '_' || r == '-' })
	named := func(words string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return eval.Among(part, words) })
	}
	nearTests := eval.InFolder(file, dataFolders+" "+testFolders)
	isSource := LanguageOf(file) != nil && path.Ext(file) != ".json"
	// Source that is named after a stream is a program that writes to it.
	isStream := !isSource && named("stdout stderr")
	switch {
	case vendored(file):
		return false
	case eval.Among(path.Ext(file), ".snap .snapshot .golden .ambr"), strings.Contains(file, ".approved."), strings.Contains(file, ".verified."):
		return true
	case isSource && !eval.InFolder(file, dataFolders+" "+snapshotFolders) || LanguageOf(file) != nil && LanguageOf(file).Role(file, "") == eval.Tests:
		return false
	}
	return eval.InFolder(file, snapshotFolders) && (nearTests || strings.Contains(file, "__")) || strings.HasSuffix(path.Dir(file), "-snapshots") ||
		nearTests && (named("golden expected want") || isStream || eval.InFolder(file, "expected snapshots"))
}

// IsTestSupport reports whether a path shows a file to serve tests: a helper, sample data or a snapshot.
func IsTestSupport(file string) bool {
	if language := LanguageOf(file); language != nil && !isStored(file) {
		return language.Role(file, "") == eval.Support
	}
	return isStored(file) || eval.InFolder(file, testFolders) || eval.InFolder(file, strings.TrimSuffix(dataFolders, " resources"))
}

// testOfSnapshots returns the test file that a file of snapshots belongs to, or "".
func testOfSnapshots(file string) string {
	if name, ok := strings.CutSuffix(path.Base(file), ".snap"); ok {
		return path.Join(path.Dir(path.Dir(file)), name)
	}
	return ""
}

// storedIn splits a file into its snapshots, where its format is known.
func storedIn(source *evidence.Source) []evidence.Stored {
	switch {
	case source == nil:
		return nil
	case strings.Contains(source.Text, "exports[`") || strings.HasPrefix(source.Text, "// ") && path.Ext(source.Path) == ".snap":
		return entries(source, "exports[`", "`] = ") // Jest, Vitest, node:test
	case path.Ext(source.Path) == ".ambr":
		return entries(source, "# name: ", "\n") // syrupy
	}
	text, start := source.Text, 0
	// insta's header says where the assertion is, not what it expects. It compares no blank space at either end.
	if _, body, ok := strings.Cut(text, "\n---\n"); ok && strings.HasPrefix(text, "---\n") && path.Ext(source.Path) == ".snap" {
		body = strings.TrimLeft(body, "\n")
		text, start = strings.TrimRight(body, " \t\n"), len(text)-len(body)
	}
	return []evidence.Stored{{Value: text, Place: source.Span(start, len(source.Text))}}
}

// entries reads snapshots that each start a line with opener, and have separator between key and value.
func entries(source *evidence.Source, opener, separator string) []evidence.Stored {
	var all []evidence.Stored
	start := 0
	for i, entry := range strings.Split("\n"+source.Text, "\n"+opener) {
		end := start + len(entry)
		if key, value, ok := strings.Cut(entry, separator); ok && i > 0 {
			all = append(all, evidence.Stored{Key: key, Value: evidence.SnapshotText(value), Place: source.Span(start-len(opener)-1, end-1)})
		}
		start = end + 1 + len(opener)
	}
	return all
}
