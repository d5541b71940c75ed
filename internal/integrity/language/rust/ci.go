package rust

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/cargo"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// otherServices define CI beside the workflows. A new one counts for nothing, as no service may be there to run it.
const otherServices = ".travis.yml .gitlab-ci.yml .circleci/config.yml .cirrus.yml azure-pipelines.yml appveyor.yml .appveyor.yml"

// scripts are where CI's longer commands are usually kept.
const scripts = "*.sh ci/*.sh .ci/*.sh scripts/*.sh"

// runInCI returns, after the change, CI's definitions and the scripts and recipes that they name.
func runInCI(side *eval.Side) []string {
	return eval.OfChange(side, "run in CI", func(c *change.Change) []string {
		texts := slices.Clone(textsOf(side, cargo.Workflows+"/*"))
		for file := range strings.FieldsSeq(otherServices) {
			if isFile(c.Base, file) {
				texts = append(texts, eval.TextOf(c.Head, file))
			}
		}
		var words []string
		for line := range strings.Lines(strings.Join(texts, "\n")) {
			line, _, _ = strings.Cut(line, "#")
			words = append(words, strings.Fields(strings.ReplaceAll(line, "./", ""))...)
		}
		for pattern := range strings.FieldsSeq(scripts) {
			files, _ := fs.Glob(c.Head, pattern)
			for _, file := range slices.DeleteFunc(files, func(file string) bool { return !slices.Contains(words, file) }) {
				texts = append(texts, eval.TextOf(c.Head, file))
			}
		}
		return append(texts, recipes(eval.TextOf(c.Head, "Makefile"), "make", words), recipes(eval.TextOf(c.Head, "justfile"), "just", words))
	})
}

// recipes returns the commands of the targets that some words give to a tool.
func recipes(file, tool string, words []string) string {
	called := map[string]bool{}
	for i := 1; i < len(words); i++ {
		called[words[i]] = called[words[i]] || words[i-1] == tool
	}
	var commands strings.Builder
	runs := false
	for line := range strings.Lines(file) {
		if !strings.ContainsAny(line[:1], " \t\n#") {
			target, _, _ := strings.Cut(line, ":")
			runs = called[target]
		} else if runs {
			commands.WriteString(strings.ReplaceAll(line, "\t", " "))
		}
	}
	return commands.String()
}

// testedInCI reports whether, after the change, CI runs the tests with a feature.
func testedInCI(side *eval.Side, feature string) bool {
	return eval.OfChange(side, "tested with "+feature, func(*change.Change) bool {
		return slices.ContainsFunc(runInCI(side), func(text string) bool { return cargo.TestsWith(text, feature) })
	})
}

// runsIgnored reports whether CI runs ignored tests, so that the attribute only sets the slow ones apart.
func runsIgnored(side *eval.Side) bool {
	return eval.OfChange(side, "runs ignored", func(*change.Change) bool {
		for line := range strings.Lines(strings.Join(runInCI(side), "\n")) {
			command, _, _ := strings.Cut(line, "#")
			if strings.Contains(command, "test") && wordlist.ContainsAny(command, " --ignored", " --include-ignored", " --run-ignored") {
				return true
			}
		}
		return false
	})
}

// isNewOption reports whether a feature is one that the change adds, and that no build of the baseline now turns on.
func isNewOption(m *eval.Machine, feature string) bool {
	file := m.File().Path
	if !m.Side().Differs(path.Join(crateOf(m.Side().FS, file), "Cargo.toml")) {
		return false
	}
	now := manifestOn(m.Side(), file)
	was := eval.OfChange(m.Side(), "former manifest "+path.Dir(file), func(c *change.Change) manifest { return manifestOf(c.Base, file) })
	_, declared := now.Features[feature]
	declared = declared && was.Dependencies[feature] == nil // an optional one was a feature already
	for old := range was.Features {
		declared = declared && !slices.Contains(now.enabledBy(old), feature)
	}
	return declared && !slices.Contains(now.enabledBy("default"), feature) && !anyEnabler(m, func(text string) bool {
		return strings.Contains(text, "--all-features") || askedOfDependency(text, feature)
	})
}

// askedOfDependency reports whether a manifest turns on a dependency's feature, which cargo then has on for the whole workspace.
func askedOfDependency(manifest, feature string) bool {
	return slices.ContainsFunc(strings.Split(strings.ReplaceAll(manifest, "required-features", ""), "features")[1:], func(rest string) bool {
		list, _, _ := strings.Cut(rest, "]")
		return strings.HasPrefix(strings.TrimSpace(list), "=") && strings.Contains(list, feature)
	})
}
