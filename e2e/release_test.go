//go:build e2e && linux

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
)

func releaseScript(t testing.TB, repo *gittest.Repo, name string, args ...string) (string, error) {
	cmd := exec.Command("bash", append([]string{filepath.Join(moduleRoot(t), ".github", "release", name)}, args...)...)
	cmd.Dir, cmd.Env = repo.Dir, userEnv()
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// releaseJudge is a verifier in small: a sample is a file that is named for a word, and holds the verdict on it.
const releaseJudge = `package integrity

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestSamples(t *testing.T) {
	samples, _ := os.ReadDir("testdata")
	for _, sample := range samples {
		if want, _ := os.ReadFile("testdata/" + sample.Name()); string(want) != fmt.Sprint(strings.Contains("skip", sample.Name())) {
			t.Error(sample.Name())
		}
	}
}
`

func TestReleaseNotesMustAnnounceChangedVerdicts(t *testing.T) {
	const judge, samples = "internal/integrity/judge_test.go", "internal/integrity/testdata/"
	const plain, announced = "- Faster.", "- `VERDICT_BEHAVIOR_CHANGE`: more fails."
	stricter := strings.Replace(releaseJudge, `"skip"`, `"skip only todo"`, 1)
	for name, c := range map[string]struct {
		version, notes string
		edits          gittest.Files
		refusal        string
	}{
		"same verdicts":      {"v1.10.0", plain, gittest.Files{samples + "rename": "false"}, ""},
		"flipped":            {"v1.10.0", plain, gittest.Files{judge: stricter, samples + "only": "true"}, "VERDICT_BEHAVIOR_CHANGE"},
		"flipped, announced": {"v1.10.0", announced, gittest.Files{judge: stricter, samples + "only": "true"}, ""},
		"new rule": {"v1.10.0", plain, gittest.Files{
			judge: strings.Replace(releaseJudge, `"skip"`, `"skip todo"`, 1), samples + "todo": "true",
		}, "VERDICT_BEHAVIOR_CHANGE"},
		"no notes":   {"v1.11.0", plain, nil, "no section"},
		"released":   {"v1.9.0", plain, nil, "not newer"},
		"no version": {"latest", plain, nil, "not a version"},
	} {
		t.Run(name, func(t *testing.T) {
			repo := gittest.WithBaseline(t, gittest.Files{
				"go.mod": "module sample\n\ngo 1.26\n", judge: releaseJudge, samples + "skip": "true", samples + "only": "false",
			})
			repo.Git("tag", "v1.9.0")
			repo.Write(c.edits)
			repo.Write(gittest.Files{"CHANGELOG.md": "# Changelog\n\n## v1.10.0\n\n" + c.notes + "\n\n## v1.9.0\n\n" + announced + " Earlier.\n"})
			repo.Commit("Prepare a release")
			output, err := releaseScript(t, repo, "notes.sh", c.version)
			if (err != nil) != (c.refusal != "") || !strings.Contains(output, c.refusal) || err == nil && !strings.HasSuffix(output, c.notes+"\n") {
				t.Errorf("%v:\n%s", err, output)
			}
		})
	}
}

func TestReleaseTagPinsTheImage(t *testing.T) {
	definition, err := os.ReadFile(filepath.Join(moduleRoot(t), "action.yml"))
	must(t, err)
	repo := gittest.WithBaseline(t, gittest.Files{"action.yml": string(definition)})
	image := "ghcr.io/vanmarkic/agent-verifier@sha256:" + strings.Repeat("a", 64)
	if output, err := releaseScript(t, repo, "tag.sh", "v1.2.3", image); err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	for revision, pinned := range map[string]bool{"v1.2.3": true, "v1": true, "work": false} {
		if strings.Contains(repo.Git("show", revision+":action.yml"), "VERIFIER_IMAGE: "+image+"\n") != pinned {
			t.Errorf("%s: want pinned to be %t", revision, pinned)
		}
	}
	if output, err := releaseScript(t, repo, "tag.sh", "v1.2.4", image); err == nil {
		t.Errorf("an action.yml with no line to fill in was tagged:\n%s", output)
	}
}

func TestWorkflowsPassActionlint(t *testing.T) {
	root := moduleRoot(t)
	actionlint, err := exec.LookPath("actionlint")
	if err != nil {
		actionlint = filepath.Join(cached(t, "actionlint", func(dir string) {
			runTool(t, dir, "env", "GOBIN="+dir, "go", "install", "github.com/rhysd/actionlint/cmd/actionlint@v1.7.12")
		}), "actionlint")
	}
	runTool(t, root, actionlint)
	for _, file := range []string{"docs/examples/matrix.yml", "docs/action.md", "internal/setup/files/workflow.yml"} {
		content, err := os.ReadFile(filepath.Join(root, file))
		must(t, err)
		// In a page, the first example is a whole workflow, and the rest are further steps of it.
		workflow := string(content)
		if blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(workflow, -1); blocks != nil {
			workflow = ""
			for _, block := range blocks {
				workflow += block[1]
			}
		}
		// As a local action, its inputs and outputs are checked against action.yml.
		lint := exec.Command(actionlint, "-stdin-filename", filepath.Join(root, ".github", "workflows", "ci.yml"), "-")
		lint.Dir, lint.Stdin = root, strings.NewReader(strings.ReplaceAll(workflow, "vanmarkic/agent-verifier@v1", "./"))
		if output, err := lint.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", file, err, output)
		}
	}
}
