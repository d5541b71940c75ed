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
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// IsGitLab reports whether a file is part of a GitLab pipeline, by its name.
func IsGitLab(file string) bool {
	return isYAML(file) && (strings.Contains(path.Base(file), ".gitlab-ci.") || strings.HasPrefix(file, ".gitlab/ci"))
}

// IsPipeline reports whether a file is a CI definition.
func IsPipeline(file string) bool {
	return IsWorkflow(file) || IsGitLab(file) || isOtherCI(file) || file == "Jenkinsfile"
}

// GitLabIncludes lists the files of the repository that a GitLab pipeline includes, itself first.
func GitLabIncludes(tree *source.Tree, file string) []string {
	files := []string{file}
	for i := 0; i < len(files); i++ {
		for _, include := range tree.Value(files[i]).Get("include").Elements() {
			if name := localInclude(include); tree.Has(name) && !slices.Contains(files, name) {
				files = append(files, name)
			}
		}
	}
	return files
}

// GitLabPipeline returns what a pipeline means: its includes merged, and each
// job written out in full, so that the templates are of no more use.
func GitLabPipeline(tree *source.Tree, file string) *value.Value {
	var root *value.Value
	for _, included := range slices.Backward(GitLabIncludes(tree, file)) {
		root = value.Merge(root, tree.Value(included), false)
	}
	defaults := root.Get("default")
	for _, key := range []string{"image", "services", "cache", "before_script", "after_script"} {
		if v := root.Get(key); v != nil {
			defaults = value.Merge(&value.Value{Kind: value.Map, Fields: []value.Field{{Key: key, Place: v.Place, Value: v}}}, defaults, false)
		}
	}
	pipeline := &value.Value{Kind: value.Map, Place: value.Place{File: file, Line: 1}}
	for _, field := range root.Entries() {
		switch {
		case wordlist.Has("default image services cache before_script after_script", field.Key):
			continue
		case field.Key == "include":
			field.Value = &value.Value{Kind: value.List, Place: field.Place, Items: slices.DeleteFunc(field.Value.Elements(), func(include *value.Value) bool {
				return tree.Has(localInclude(include)) && len(include.Fields) <= 1
			})}
			if len(field.Value.Items) == 0 {
				continue
			}
		case strings.HasPrefix(field.Key, "."):
			// What is included from elsewhere may extend it.
			if !strings.Contains(root.Get("include").String(), `"project"`) && !strings.Contains(root.Get("include").String(), `"template"`) {
				continue
			}
		case field.Value.Is(value.Map) && !wordlist.Has("variables workflow spec", field.Key):
			budget := maxCalls
			job := gitLabJob(root, field.Value, &budget)
			field.Value = &value.Value{Kind: value.Map, Place: job.Place, Fields: defaults.Entries()}
			for _, option := range job.Entries() {
				if option.Key != "extends" || slices.ContainsFunc(option.Value.Strings(), func(name string) bool { return root.Get(name) == nil }) {
					option.Value = dereference(root, option.Value)
					field.Value.Fields = append(field.Value.Fields, option)
				}
			}
		}
		pipeline.Fields = append(pipeline.Fields, field)
	}
	bounded, err := value.Bounded(pipeline)
	if err != nil {
		tree.Failures[file] = err
	}
	return bounded
}

func localInclude(include *value.Value) string {
	return strings.TrimPrefix(cmp.Or(include.Get("local"), include).Str(), "/")
}

// dereference replaces !reference in a value, or among its items.
func dereference(root, v *value.Value) *value.Value {
	if v.Is(value.Unknown) && len(v.Items) > 0 {
		return cmp.Or(root.Get(v.Items[0].Strings()...), v)
	} else if !v.Is(value.List) {
		return v
	}
	list := &value.Value{Kind: value.List, Place: v.Place}
	for _, item := range v.Items {
		list.Items = append(list.Items, dereference(root, item))
	}
	return list
}

func readGitLab(tree *source.Tree, b *book, _ map[string]string) {
	root := GitLabPipeline(tree, b.file)
	b.dir, b.variables = ".", root.Get("variables").Entries()
	for _, field := range root.Entries() {
		if job := field.Value; job.Get("script") != nil && !strings.HasPrefix(field.Key, ".") {
			b.add(&task{name: field.Key, label: fmt.Sprintf("the CI job %q", field.Key), ci: true, Origin: setting.Origin{Place: field.Place}, steps: []step{{
				lines: append(job.Get("before_script").Elements(), job.Get("script").Elements()...), errexit: true, pipefail: true,
				env: variablesOf(variablesOf(nil, root.Get("variables")), job.Get("variables")), muted: gitLabMuting(job),
			}}})
		}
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
		return wordlist.Has("manual never", v.Get("when").Str()) || v.Get("allow_failure").True() || strings.HasSuffix(v.Get("if").Str(), `== "schedule"`)
	}
	switch {
	case allowed.True() || slices.Contains(allowed.Get("exit_codes").Strings(), "1"):
		return originOf("allow_failure", allowed)
	case slices.Equal(job.Get("only").Strings(), []string{"schedules"}):
		return originOf("only", job.Get("only"))
	case wordlist.Has("manual never", job.Get("when").Str()):
		return originOf("when", job.Get("when"))
	case rules != nil && !slices.ContainsFunc(rules.Elements(), func(rule *value.Value) bool { return !idle(rule) }):
		return originOf("rules", rules)
	}
	return nil
}
