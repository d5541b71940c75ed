package definition

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare/loosening"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/expression"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/pipeline"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/task"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

const gitLab = ".gitlab-ci.yml"

// Pipelines compares each CI definition that the baseline had.
func Pipelines(base, head *source.Tree, changed []change.File) []loosening.Edit {
	// A GitLab pipeline and all that it includes are one definition.
	included := task.GitLabIncludes(base, gitLab)
	changed = slices.Clone(changed)
	if first := slices.IndexFunc(changed, func(file change.File) bool { return slices.Contains(included, file.Path) }); first >= 0 && base.Has(gitLab) {
		changed = append(slices.DeleteFunc(changed, func(file change.File) bool { return slices.Contains(included, file.Path) }), change.File{Path: gitLab, Before: change.Regular})
	}
	var edits []loosening.Edit
	compared := sync.OnceValue(func() *pipeline.Comparison { return pipeline.Compare(base, head, changed) })
	for _, file := range changed {
		if file.Before == change.Absent || !task.IsPipeline(file.Path) {
			continue
		}
		before, after := meaning(base, file.Path), meaning(head, file.Path)
		if before.String() == after.String() || after == nil && isRenamed(head, file.Path, before, changed) {
			continue
		}
		loss := &pipeline.Loss{What: "what it runs is not read"}
		if file.Path != "Jenkinsfile" {
			loss = compared().Loss(file.Path)
		}
		e := loosening.Edit{Concern: setting.Pipeline, Place: value.Place{File: file.Path}, Summary: "The change deletes a CI definition", After: "deleted", Identity: before.String()}
		if after != nil {
			e = alteration(differences("", before, after, after.Place), loss)
		}
		if !head.Changed(e.File) {
			e.Place = value.Place{File: file.Path, Line: 1}
		}
		if e.Mild = loss == nil; loss != nil {
			e.Summary += "; " + loss.What
		}
		edits = append(edits, e)
	}
	return edits
}

// alteration tells the differences of a definition, with those in a job that loses something first.
func alteration(found []difference, loss *pipeline.Loss) loosening.Edit {
	var first, rest []difference
	for _, d := range found {
		if loss != nil && slices.Contains(strings.Split(d.path, "."), loss.Job) {
			first = append(first, d)
		} else {
			rest = append(rest, d)
		}
	}
	return edit(setting.Pipeline, "The change alters a CI definition", append(first, rest...))
}

// isRenamed reports whether a new definition beside a deleted one means the same.
func isRenamed(head *source.Tree, file string, before *value.Value, changed []change.File) bool {
	return slices.ContainsFunc(changed, func(other change.File) bool {
		isBeside := other.Before == change.Absent && path.Dir(other.Path) == path.Dir(file) && task.IsPipeline(other.Path)
		return isBeside && meaning(head, other.Path).String() == before.String()
	})
}

// meaning returns a CI definition in one spelling of its meaning.
func meaning(tree *source.Tree, file string) *value.Value {
	if !tree.Has(file) {
		return nil
	}
	at := value.Place{File: file, Line: 1}
	if path.Base(file) == "Jenkinsfile" {
		lines := slices.DeleteFunc(value.OfString(tree.Script(file), at).Split(""), func(line *value.Value) bool { return strings.HasPrefix(line.Text, "//") })
		return &value.Value{Kind: value.List, Place: at, Items: lines}
	}
	if file == gitLab {
		return cmp.Or(normal("", "", task.GitLabPipeline(tree, file)), value.OfString("", at))
	}
	return cmp.Or(normal("", "", tree.Value(file)), value.OfString("", at))
}

const (
	// scripts lists the keys whose value is shell text, or a list of lines of it.
	scripts = "run script before_script after_script command commands bash install before_install build_script test_script"
	// unordered lists the keys whose value is a set, which may be written as one bare item.
	unordered = "needs types os node node-version python python-version go go-version tags labels runs-on only except dependencies"
	// ordered lists the keys whose value is a list that may be written as one bare item.
	ordered = "branches branches-ignore paths paths-ignore extends script before_script after_script install before_install"
)

func normal(parent, key string, v *value.Value) *value.Value {
	switch {
	case v == nil:
		return nil
	case key == "on" && parent == "" && !v.Is(value.Map):
		events := &value.Value{Kind: value.Map, Place: v.Place}
		for _, event := range v.Elements() {
			events.Fields = append(events.Fields, value.Field{Key: event.Text, Place: event.Place, Value: &value.Value{Kind: value.Map, Place: event.Place}})
		}
		return events
	case v.Is(value.Null) && parent == "on":
		return &value.Value{Kind: value.Map, Place: v.Place}
	case v.Is(value.Map):
		plain := &value.Value{Kind: value.Map, Place: v.Place}
		for _, field := range v.Entries() {
			// A job's name is that of its status check. Other names are only shown.
			if field.Key == "name" && (key == "" || key == "steps") || field.Key == "run-name" || field.Key == "description" ||
				wordlist.Has("continue-on-error allow_failure", field.Key) && field.Value.Str() == "false" && v.Get("when") == nil && v.Get("extends") == nil {
				continue
			}
			field.Value = normal(key, field.Key, field.Value)
			plain.Fields = append(plain.Fields, field)
		}
		return plain
	case v.Is(value.List) || wordlist.Has(unordered+" "+ordered, key) && parent != "with":
		list := &value.Value{Kind: value.List, Place: v.Place}
		for _, element := range v.Elements() {
			if element.Is(value.Map) {
				list.Items = append(list.Items, normal(parent, key, element))
			} else {
				list.Items = append(list.Items, scalar(key, element))
			}
		}
		// Among patterns, order matters only once one of them is an exception.
		if wordlist.Has(unordered, key) || parent == "matrix" || wordlist.Has("branches paths branches-ignore paths-ignore", key) && !strings.Contains(list.String(), `"!`) {
			slices.SortStableFunc(list.Items, func(a, b *value.Value) int { return strings.Compare(a.String(), b.String()) })
		}
		return list
	}
	return scalar(key, v)
}

func scalar(key string, v *value.Value) *value.Value {
	if v.Is(value.Unknown) {
		return v
	}
	var expressions []string
	content := expression.Replace(v.Text, func(written string) string {
		expressions = append(expressions, "${{ "+expression.Bare(written)+" }}")
		return placeholder
	})
	if wordlist.Has(scripts, key) {
		content = shell.Canonical(content)
	}
	// A comment that held an expression is gone, and then the rest cannot be matched up.
	if strings.Count(content, placeholder) != len(expressions) {
		return value.OfString(strings.TrimSpace(v.Text), v.Place)
	}
	for _, written := range expressions {
		content = strings.Replace(content, placeholder, written, 1)
	}
	if key == "if" {
		content = expression.Bare(content)
	}
	return value.OfString(strings.TrimSpace(content), v.Place)
}

// placeholder stands for an expression while a script is parsed.
const placeholder = "__expression__"
