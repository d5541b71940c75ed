package golang

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// toolchainTags are set with no -tags flag.
const toolchainTags = "race msan asan cgo unix gc gccgo boringcrypto"

// withoutNewVariants drops from a condition each demand that a tag is unset, if the change
// brings that tag to production code. Every build that there was still has the tests.
// It drops the demand that a tag is set, too, if a workflow runs the tests with it.
func withoutNewVariants(m *eval.Machine, built *term) *term {
	if built.IsOp("&&") {
		return evidence.Operation("&&", withoutNewVariants(m, built.Args[0]), withoutNewVariants(m, built.Args[1]))
	}
	if built.IsOp("contains") {
		name := built.Args[1].Text
		if m.Side().Later() == nil && eval.OfChange(m.Side(), "tested with tag "+name, func(c *change.Change) bool { return testedWith(c, name) }) {
			return evidence.Boolean(true)
		}
	}
	if !built.IsOp("!") || !built.Args[0].IsOp("contains") {
		return built
	}
	name := built.Args[0].Args[1].Text
	if eval.OfChange(m.Side(), "variant "+name, func(c *change.Change) bool { return addsVariant(c, name) }) {
		return evidence.Boolean(true)
	}
	return built
}

// addsVariant reports whether production code is newly built two ways, with a tag and without, and no usual command sets that tag.
func addsVariant(c *change.Change, name string) bool {
	commands, _ := fs.Glob(c.Head, ".github/workflows/*")
	sets := func(file string) bool { return strings.Contains(eval.TextOf(c.Head, file), name) }
	if among(name, toolchainTags) || strings.Contains(name, ".") || slices.ContainsFunc(append(commands, "Makefile"), sets) {
		return false
	}
	var with, without bool
	for _, file := range c.Files {
		if !isSource(file.Path) || isTestFile(file.Path) {
			continue
		}
		if was, _ := builtWhen(&evidence.Source{Path: file.Path, Text: eval.TextOf(c.Base, file.Path)}); was.Mentions(tag(name)) {
			return false
		}
		now, _ := builtWhen(&evidence.Source{Path: file.Path, Text: eval.TextOf(c.Head, file.Path)})
		with, without = with || now.Same(tag(name)), without || now.Same(evidence.Not(tag(name)))
	}
	return with && without
}

// testedWith reports whether, after the change, a workflow that can fail a change runs the tests of every package with a tag.
func testedWith(c *change.Change, name string) bool {
	workflows, _ := fs.Glob(c.Head, ".github/workflows/*")
	return slices.ContainsFunc(workflows, func(workflow string) bool {
		text := eval.TextOf(c.Head, workflow)
		triggers, _, _ := strings.Cut(text, "\njobs:")
		onChanges := strings.Contains(triggers, "pull_request") || strings.Contains(triggers, "push")
		tests := func(line string) bool { return testsAllWith(line, name) }
		return onChanges && !strings.Contains(text, "continue-on-error") && slices.ContainsFunc(strings.Split(text, "\n"), tests)
	})
}

// testsAllWith reports whether a line runs every test with a tag, and fails if one does.
func testsAllWith(line, name string) bool {
	before, command, _ := strings.Cut(line, "go test ")
	words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(` =,'"`, r) })
	tags := slices.Index(words, "-tags")
	if tags < 0 || strings.Contains(before, "#") || strings.ContainsAny(command, "|;") {
		return false
	}
	return slices.Contains(words[tags:], name) && slices.Contains(words, "./...") && !slices.Contains(words, "-run")
}
