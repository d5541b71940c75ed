// Package settings is the integrity gate's reading of tool configs, scripts and
// CI definitions. It turns each side of a change into evidence, and compares them.
package settings

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/ci"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare/loosening"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/definition"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/task"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/tool"
)

// faultPrefix starts the reason that is given when reading panics.
const faultPrefix = "the verifier failed on the settings of this change: "

// Read adds to a comparison what the change loosens in settings.
func Read(ctx context.Context, c *change.Change, result *compare.Result) ([]finding.Unchecked, error) {
	touched, err := touchedFiles(c)
	if err != nil || len(touched) == 0 {
		return nil, err
	}
	defer func() {
		if fault := recover(); fault != nil {
			result.Unread = append(result.Unread, compare.Unread{File: touched[0], Why: fmt.Sprint(faultPrefix, fault), Content: c.Digest()})
		}
	}()
	base, head, err := source.Sides(c)
	if err != nil {
		return nil, err
	}
	var edits []loosening.Edit
	inScope := scopeOf(base, head, touched)
	if inScope.wide || len(inScope.near) > 0 {
		before := read(base, inScope)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		after, repo := read(head, inScope), newRepository(base, head, c)
		edits = withoutTestedFeatures(c, loosening.Find(before, after, repo))
		result.Signals = compare.WithoutExemptions(result.Signals, loosening.NewlyEnforced(before, after, repo))
	}
	result.Settings = slices.Concat(edits, definition.Swaps(base, head, c.Files), definition.Verifier(base, head, c.Files),
		definition.Pipelines(base, head, c.Files), definition.Dependencies(base, head, c.Files))
	unread, unchecked := failures(base, head)
	result.Unread = append(result.Unread, unread...)
	return unchecked, cmp.Or(base.Err, head.Err)
}

// withoutTestedFeatures drops the edits that put tests behind features with which CI runs them. Where it only may, the edit is unsure.
func withoutTestedFeatures(c *change.Change, edits []loosening.Edit) (kept []loosening.Edit) {
	runs := sync.OnceValue(func() []ci.Command { return ci.Read(c, setting.Rust) })
	for _, edit := range edits {
		tested := ci.No
		if edit.Features != "" {
			tested = ci.Best(runs(), edit.Tests, func(run ci.Command) ci.Answer {
				least := ci.Yes
				for feature := range strings.FieldsSeq(edit.Features) {
					least = min(least, run.Feature(feature))
				}
				return least
			})
		}
		if edit.Unsure = edit.Unsure || tested == ci.Maybe; tested != ci.Yes {
			kept = append(kept, edit)
		}
	}
	return kept
}

// read gathers the evidence of one side.
func read(tree *source.Tree, inScope scope) *setting.Side {
	var configs, tasks []string
	for _, file := range tree.Under(".") {
		isConfig, isTasks := tool.IsConfig(file), task.IsFile(file)
		if !isConfig && !isTasks || !task.IsPipeline(file) && (setting.Foreign(file) || isSample(file) || !inScope.holds(path.Dir(file))) {
			continue
		}
		if isConfig {
			configs = append(configs, file)
		}
		if isTasks {
			tasks = append(tasks, file)
		}
	}
	tools := tool.NewReader(tree)
	entries, floors := task.Entries(tree, tools, tasks, inScope.reaches)
	return &setting.Side{Entries: entries, Setups: append(tools.Bare(configs), floors...)}
}

// isSample reports whether a settings file belongs to an example or a template.
// It counts only if one of the repository's own entries leads to it.
func isSample(file string) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if folder == "resources" && strings.HasSuffix(file, "resources/junit-platform.properties") {
			continue
		}
		if strings.HasPrefix(folder, "template") || slices.Contains([]string{"example", "examples", "playground", "playgrounds", "samples", "demo", "demos", "resources", "files", "bench", "benchmark", "benchmarks"}, folder) {
			return true
		}
	}
	return false
}
