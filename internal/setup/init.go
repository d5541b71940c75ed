// Package setup prepares a project for the verifier.
package setup

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/baseline"
	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

//go:embed files
var files embed.FS

// Choices says what init is to do.
type Choices struct {
	// Solo lets the author accept findings.
	Solo bool
	// Agent installs the stop hook, an AGENTS.md paragraph and a skill.
	Agent bool
	// Unformatted, if set, lists the files that fail the project's format gate.
	Unformatted func() []string
}

// Outcome is what init found and did.
type Outcome struct {
	Preset string `json:"preset"`
	Branch string `json:"branch"`
	Steps  []Step `json:"steps"`
	// Next says what to do now.
	Next string `json:"next"`
}

// Step is what became of one file: "created", "extended" or "kept".
type Step struct {
	File   string `json:"file"`
	Action string `json:"action"`
}

// edit gives the new content of a file from the old, which is nil for none.
// It only ever adds; returning the old content keeps the file.
type edit struct {
	file  string
	apply func(old []byte) ([]byte, error)
}

// Init writes what a project needs, and overwrites nothing.
func Init(ctx context.Context, repo *change.Repo, choices Choices) (Outcome, error) {
	if repo.Bare() {
		return Outcome{}, finding.Errorf(finding.UsageInvalid, "Run it in a checkout.", "init needs a working tree")
	}
	// A root keeps a link in the repository from leading a write out of it.
	root, err := os.OpenRoot(repo.Root())
	if err != nil {
		return Outcome{}, err
	}
	defer root.Close()
	p, err := survey(repo, root.FS(), choices)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{Preset: p.detected.Preset, Branch: p.branch}
	// Every edit is worked out before the first write, so that a fault leaves nothing half done.
	contents := map[string][]byte{}
	for _, e := range p.edits() {
		old, err := root.ReadFile(e.file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return outcome, err
		}
		content, err := e.apply(old)
		if err != nil {
			return outcome, finding.Errorf(finding.UsageInvalid, "Mend that file, then run init again.", "cannot write %s: %w", e.file, err)
		}
		step := Step{e.file, "kept"}
		if !bytes.Equal(content, old) {
			contents[e.file], step.Action = content, "extended"
			if old == nil {
				step.Action = "created"
			}
		}
		if content != nil {
			outcome.Steps = append(outcome.Steps, step)
		}
	}
	for _, step := range outcome.Steps {
		if content, ok := contents[step.File]; ok {
			if err := errors.Join(root.MkdirAll(path.Dir(step.File), 0o755), root.WriteFile(step.File, content, 0o644)); err != nil {
				return outcome, err
			}
		}
	}
	format(ctx, repo.Root(), p.detected.Folder, p.toFormat(outcome.Steps))
	outcome.Next = p.next()
	return outcome, nil
}

// project is what init knows of a checkout.
type project struct {
	Choices
	disk       fs.FS
	detected   *config.Config
	configFile string
	branch     string
	// found is set where a run finds the baseline without --base.
	found bool
	// unmerged is set where only the files on disk show the stack.
	unmerged bool
	// configured is set where there was a config already; imported, where init gave it commands.
	configured, imported bool
}

func survey(repo *change.Repo, disk fs.FS, choices Choices) (*project, error) {
	p := &project{Choices: choices, disk: disk, branch: cmp.Or(repo.Branch(), "main")}
	// The preset comes from the baseline where there is one, as it will in every run.
	tree := disk
	if ref, err := repo.DefaultBranch(); err == nil {
		p.branch, p.found = strings.TrimPrefix(ref, "origin/"), true
		tip, err := repo.Resolve(ref)
		if err != nil {
			return nil, err
		}
		if tree, err = repo.Tree(tip); err != nil {
			return nil, err
		}
	}
	var err error
	if p.detected, err = baseline.Detect(tree, repo.Prefix()); err == nil && p.detected.Preset == config.Generic {
		p.detected, err = baseline.Detect(disk, repo.Prefix())
		p.unmerged = err == nil && p.detected.Preset != config.Generic
	}
	if err != nil {
		return nil, err
	}
	existing, err := config.Find(disk, p.detected.Folder)
	p.configFile = p.path(config.Dir + "/config.json")
	if len(existing) > 0 && config.FolderOf(existing[0]) == p.detected.Folder {
		p.configFile, p.configured = existing[0], true
	}
	return p, err
}

func (p *project) next() string {
	switch {
	case !p.found:
		return fmt.Sprintf("Next: no default branch was found. Commit, push and run git remote set-head origin %[1]s; or run agent-verify --base %[1]s.", p.branch)
	case p.configured && p.Solo:
		return "Next: --solo does not edit a config. See that " + p.configFile + " sets acceptance.allowAuthor to true, then run agent-verify."
	case p.unmerged:
		return fmt.Sprintf("Next: commands come from the files of %s, which does not have this project yet. Merge it there, then run agent-verify.", p.branch)
	case len(p.detected.Commands) == 0 && !p.configured && !p.imported:
		return "Next: no stack was recognised. Add your commands to " + p.configFile + ", then run agent-verify."
	}
	return "Next: run agent-verify."
}

func (p *project) path(file string) string { return path.Join(p.detected.Folder, file) }

func (p *project) edits() []edit {
	edits := []edit{
		{p.configFile, create(p.config)},
		{p.path(".gitignore"), appendOnce(".verification", "", []byte(".verification/\n"))},
		{p.workflowFile(), create(p.workflow)},
		{p.path("package.json"), addScripts},
	}
	if p.Agent {
		edits = append(edits, p.agentEdits()...)
	}
	return edits
}

func (p *project) config() ([]byte, error) {
	file := config.File{
		Schema: config.SchemaURL, SchemaVersion: 1, Preset: config.PresetName(p.detected.Preset),
		Baseline:   config.Baseline{Branch: config.Text(p.branch)},
		Acceptance: config.Acceptance{AllowAuthor: p.Solo},
	}
	text, err := fs.ReadFile(p.disk, p.path(verifikaFile))
	if err == nil {
		err = importVerifika(&file, text, p.detected)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var out bytes.Buffer
	if err = report.WriteJSON(&out, file); err == nil && text != nil {
		err = checkImport(out.Bytes(), p.detected)
	}
	p.imported = len(file.Commands) > 0
	return out.Bytes(), err
}

func addScripts(old []byte) ([]byte, error) {
	if old == nil {
		return nil, nil
	}
	manifest, err := parseJSON(old)
	if err != nil {
		return nil, err
	}
	for _, profile := range []string{config.Fast, config.Agent, config.Full} {
		if err := manifest.add("agent-verify "+profile, "scripts", "verify:"+profile); err != nil {
			return nil, err
		}
	}
	return manifest.bytes(), nil
}

// create writes a file only where there is none.
func create(content func() ([]byte, error)) func([]byte) ([]byte, error) {
	return func(old []byte) ([]byte, error) {
		if old != nil {
			return old, nil
		}
		return content()
	}
}

// appendOnce adds text, after a gap, to a file that lacks a marker.
func appendOnce(marker, gap string, text []byte) func([]byte) ([]byte, error) {
	return func(old []byte) ([]byte, error) {
		if bytes.Contains(old, []byte(marker)) {
			return old, nil
		}
		lead := ""
		if len(old) > 0 && !bytes.HasSuffix(old, []byte("\n")) {
			lead = "\n"
		}
		if len(old) > 0 {
			lead += gap
		}
		return fmt.Append(bytes.Clone(old), strings.ReplaceAll(lead+string(text), "\n", lineEnding(old))), nil
	}
}
