package task

import (
	"cmp"
	"path"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

const (
	otherPipelines = ".circleci/config .travis azure-pipelines .azure-pipelines bitbucket-pipelines .drone .woodpecker" +
		" appveyor .appveyor .cirrus cloudbuild"
	otherPipelineFolders = ".buildkite .woodpecker .azure-pipelines"
	// commandKeys hold shell text.
	commandKeys = "script run command commands bash test_script"
)

func isOtherCI(file string) bool {
	name := strings.TrimSuffix(file, path.Ext(file))
	return isYAML(file) && (wordlist.Has(otherPipelines, name) || wordlist.Has(otherPipelineFolders, path.Dir(file)))
}

// travisScripts is what Travis runs when it is given no script: the first whose language and file fit.
var travisScripts = []struct{ languages, file, command string }{
	{"java groovy", "gradlew", "./gradlew check"},
	{"java groovy", "build.gradle", "gradle check"},
	{"java groovy", "pom.xml", "mvn test -B"},
	{"node_js", "package.json", "npm test"},
	{"rust", "Cargo.toml", "cargo test --verbose"},
	{"go", "Makefile", "make"},
	{"go", ".travis.yml", "go test -v ./..."},
}

// readOtherCI takes every command of a pipeline, and of the Azure templates that it names, as one job.
func readOtherCI(tree *source.Tree, b *book, _ map[string]string) {
	b.dir = "."
	t := b.add(&task{name: "ci", label: b.file, ci: true, Origin: setting.Origin{Place: value.Place{File: b.file, Line: 1}}})
	run := func(line *value.Value, muted *setting.Origin) {
		t.steps = append(t.steps, step{lines: []*value.Value{interpolate(line, nil)}, errexit: true, pipefail: true, muted: muted})
	}
	read := map[string]bool{b.file: true}
	var visit func(v *value.Value, muted *setting.Origin)
	visit = func(v *value.Value, muted *setting.Origin) {
		muted = cmp.Or(tolerance(v), muted)
		if named := v.Get("template"); named != nil {
			if file := tree.First(".", path.Join(path.Dir(named.File), named.Text), strings.TrimPrefix(named.Text, "/")); file != "" && !read[file] {
				read[file] = true
				visit(tree.Value(file), muted)
			}
		}
		for _, field := range v.Entries() {
			for _, element := range field.Value.Elements() {
				if element.Is(value.String) && wordlist.Has(commandKeys, field.Key) {
					run(element, muted)
				}
				visit(element, muted)
			}
		}
	}
	root := tree.Value(b.file)
	visit(root, nil)
	if usual := TravisScript(tree, root.Get("language")); len(t.steps) == 0 && usual != nil {
		run(usual, nil)
	}
	if strings.Count(tree.Text(b.file), "before_script:") == 1 { // no job has another in its place
		for _, line := range root.Get("before_script").Elements() {
			run(line, nil)
		}
	}
}

// TravisScript returns what Travis runs for a language when it is given no script, or nil.
func TravisScript(tree *source.Tree, language *value.Value) *value.Value {
	for _, usual := range travisScripts {
		if wordlist.Has(usual.languages, language.Str()) && tree.Has(usual.file) {
			return value.OfString(usual.command, language.Place)
		}
	}
	return nil
}

// tolerances lists the settings that keep a step or job from running, or from failing the pipeline.
var tolerances = []struct{ key, values string }{
	{"continueOnError", "true"}, {"enabled", "false"}, {"condition", "false"}, // Azure; the last, CircleCI too
	{"soft_fail", "true 1 *"}, {"skip", "true"}, // Buildkite
	{"failure", "ignore"}, // Drone and Woodpecker
	{"trigger", "manual"}, // Bitbucket
}

func tolerance(v *value.Value) *setting.Origin {
	for _, t := range tolerances {
		for _, item := range v.Get(t.key).Elements() {
			if wordlist.Has(t.values, cmp.Or(item.Get("exit_status"), item).Str()) {
				return originOf(t.key, v.Get(t.key))
			}
		}
	}
	return nil
}
