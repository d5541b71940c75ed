package golang

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/ci"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

// toolchainTags are set with no -tags flag.
const toolchainTags = "race msan asan cgo unix gc gccgo boringcrypto"

// withoutNewVariants drops from a condition each demand that a tag is unset, if the change
// brings that tag to production code. Every build that there was still has the tests.
// It drops the demand that a tag is set, too, if CI runs the tests with it.
func withoutNewVariants(m *eval.Machine, built *term) *term {
	if built.IsOp("&&") {
		return evidence.Operation("&&", withoutNewVariants(m, built.Args[0]), withoutNewVariants(m, built.Args[1]))
	}
	if built.IsOp("contains") {
		if m.Side().Later() == nil && testedWith(m, built.Args[1].Text) == ci.Yes {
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

// mayBeBuilt is a file's condition where each tag of the project's own is as it wants, if some run of the tests may have it so.
func mayBeBuilt(m *eval.Machine, built *term) *term {
	if built.IsOp("&&") || built.IsOp("||") {
		return evidence.Operation(built.Text, mayBeBuilt(m, built.Args[0]), mayBeBuilt(m, built.Args[1]))
	}
	demand, wanted := built, !built.IsOp("!")
	if !wanted {
		demand = built.Args[0]
	}
	if !demand.IsOp("contains") || among(demand.Args[1].Text, toolchainTags) {
		return built
	}
	name := demand.Args[1].Text
	without := func(run ci.Command) bool { return run.Tag(name) == ci.No && !run.Sets(name) }
	if wanted && testedWith(m, name) > ci.No || !wanted && (len(ci.Tests(m.Side(), setting.Go)) == 0 || ci.Runs(m, setting.Go, without)) {
		return evidence.Boolean(true)
	}
	return built
}

// testedWith tells whether, after the change, CI runs the file's tests with a tag.
func testedWith(m *eval.Machine, name string) ci.Answer {
	return ci.Best(ci.Tests(m.Side(), setting.Go), m.File().Path, func(run ci.Command) ci.Answer { return run.Tag(name) })
}
