package task

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

func isGitLab(file string) bool {
	return isYAML(file) && (strings.Contains(path.Base(file), ".gitlab-ci.") || strings.HasPrefix(file, ".gitlab/ci"))
}

func isOtherCI(file string) bool {
	name := strings.TrimSuffix(file, path.Ext(file))
	return isYAML(file) && (listed(".circleci/config .travis azure-pipelines bitbucket-pipelines .drone .woodpecker appveyor .appveyor .cirrus cloudbuild", name) ||
		listed(".buildkite .woodpecker .azure-pipelines", path.Dir(file)))
}

// IsPipeline reports whether a file is a CI definition.
func IsPipeline(file string) bool {
	return isWorkflow(file) || isGitLab(file) || isOtherCI(file) || file == "Jenkinsfile"
}

// GitLabIncludes lists the files of the repository that a GitLab pipeline includes, itself first.
func GitLabIncludes(tree *source.Tree, file string) []string {
	files := []string{file}
	for i := 0; i < len(files); i++ {
		for _, include := range tree.Value(files[i]).Get("include").Elements() {
			if name := strings.TrimPrefix(cmp.Or(include.Get("local"), include).Str(), "/"); tree.Has(name) && !slices.Contains(files, name) {
				files = append(files, name)
			}
		}
	}
	return files
}

func readGitLab(tree *source.Tree, b *book, _ map[string]string) {
	var root *value.Value
	for _, file := range slices.Backward(GitLabIncludes(tree, b.file)) {
		root = value.Merge(root, tree.Value(file), false)
	}
	b.dir, b.variables = ".", root.Get("variables").Entries()
	for _, field := range root.Entries() {
		budget := maxCalls
		job := gitLabJob(root, field.Value, &budget)
		if strings.HasPrefix(field.Key, ".") || job.Get("script") == nil {
			continue
		}
		s := step{errexit: true, pipefail: true, env: variablesOf(variablesOf(nil, root.Get("variables")), job.Get("variables")), muted: gitLabMuting(job)}
		before := cmp.Or(job.Get("before_script"), root.At("default.before_script"), root.Get("before_script"))
		for _, line := range append(before.Elements(), job.Get("script").Elements()...) {
			if line.Is(value.Unknown) && len(line.Items) > 0 {
				s.lines = append(s.lines, root.Get(line.Items[0].Strings()...).Elements()...)
			} else {
				s.lines = append(s.lines, line)
			}
		}
		b.add(&task{name: field.Key, label: fmt.Sprintf("the CI job %q", field.Key), ci: true, Origin: setting.Origin{Place: field.Place}, steps: []step{s}})
	}
}

// gitLabJob lays a job over the templates that it extends.
func gitLabJob(root, job *value.Value, budget *int) *value.Value {
	var merged *value.Value
	for _, name := range job.Get("extends").Strings() {
		if *budget--; *budget > 0 {
			merged = value.Merge(merged, gitLabJob(root, root.Get(name), budget), false)
		}
	}
	return value.Merge(merged, job, false)
}

func gitLabMuting(job *value.Value) *setting.Origin {
	allowed, rules := job.Get("allow_failure"), job.Get("rules")
	idle := func(v *value.Value) bool {
		return listed("manual never", v.Get("when").Str()) || v.Get("allow_failure").True() || strings.HasSuffix(v.Get("if").Str(), `== "schedule"`)
	}
	switch {
	case allowed.True() || slices.Contains(allowed.Get("exit_codes").Strings(), "1"):
		return originOf("allow_failure", allowed)
	case listed("manual never", job.Get("when").Str()):
		return originOf("when", job.Get("when"))
	case rules != nil && !slices.ContainsFunc(rules.Elements(), func(rule *value.Value) bool { return !idle(rule) }):
		return originOf("rules", rules)
	}
	return nil
}

// readOtherCI takes every command of a pipeline as one job.
func readOtherCI(tree *source.Tree, b *book, _ map[string]string) {
	b.dir = "."
	t := b.add(&task{name: "ci", label: b.file, ci: true, Origin: setting.Origin{Place: value.Place{File: b.file, Line: 1}}})
	var visit func(v *value.Value, muted *setting.Origin)
	visit = func(v *value.Value, muted *setting.Origin) {
		for _, key := range []string{"continueOnError", "soft_fail"} {
			if v.Get(key).True() {
				muted = originOf(key, v.Get(key))
			}
		}
		for _, field := range v.Entries() {
			for _, element := range field.Value.Elements() {
				if element.Is(value.String) && listed("script run command commands bash test_script", field.Key) {
					t.steps = append(t.steps, step{lines: []*value.Value{interpolate(element, nil)}, errexit: true, pipefail: true, muted: muted})
				}
				visit(element, muted)
			}
		}
	}
	visit(tree.Value(b.file), nil)
}
