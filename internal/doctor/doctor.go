// Package doctor tells whether a run can work in a checkout, and how to mend what is in the way.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/baseline"
	"github.com/vanmarkic/agent-verifier/internal/catalog"
	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/verdict"
)

// Level says how a check came out.
type Level string

// The levels. Only a Problem keeps a run from working.
const (
	OK      Level = "ok"
	Advice  Level = "advice"
	Problem Level = "problem"
)

// Check is one thing that the doctor looked at.
type Check struct {
	Topic   string       `json:"topic"`
	Level   Level        `json:"level"`
	Code    finding.Code `json:"code,omitempty"`
	Message string       `json:"message"`
	Fix     string       `json:"fix,omitempty"`
}

// Diagnosis is all that the doctor found.
type Diagnosis struct {
	// ExitCode is 0 when a run can work, else that of the error that a run would end in.
	ExitCode int     `json:"exitCode"`
	Checks   []Check `json:"checks"`
	// Gates and Failures are what came of trying the commands. They are no verdict.
	Gates    []report.Gate     `json:"gates,omitempty"`
	Failures []finding.Finding `json:"failures,omitempty"`

	problems []finding.Finding
}

// Request says where to look.
type Request struct {
	Dir, Base string
	// Run also tries the commands of the config on disk.
	Run     bool
	Observe func(report.Event)
}

// Diagnose checks the baseline, the config, the tools and the workflow.
func Diagnose(ctx context.Context, request Request) Diagnosis {
	var d Diagnosis
	d.examine(ctx, request)
	d.ExitCode = verdict.Decide(report.Report{}, d.problems).ExitCode
	return d
}

func (d *Diagnosis) examine(ctx context.Context, request Request) {
	repo, err := change.Open(cmp.Or(request.Dir, "."))
	if err != nil {
		d.fail("baseline", err)
		return
	}
	defer repo.Close()
	subject, err := baseline.Load(ctx, repo, request.Base, "")
	if subject == nil {
		d.fail("baseline", err)
		d.checkWorkflows(os.DirFS(repo.Root()))
		return
	}
	d.pass("baseline", fmt.Sprintf("%s, merge-base %.12s", subject.Ref, subject.Change.MergeBase))
	files, configFile := subject.Change.Head, path.Join(config.Dir, "config.json")
	if err != nil {
		d.fail("config", err)
	} else {
		onDisk := d.checkConfig(subject)
		configFile = path.Join(onDisk.Folder, configFile)
		d.checkExemptions(files, onDisk)
		d.checkTools(ctx, subject, onDisk)
		if request.Run {
			d.fail("run", d.try(ctx, subject, onDisk, request.Observe))
		}
	}
	d.checkWorkflows(files)
	d.checkOwners(files, configFile)
}

// checkConfig returns the config on disk, or the one in force where the disk has no valid one.
func (d *Diagnosis) checkConfig(subject *baseline.Case) *config.Config {
	const topic = "config"
	var described report.Report
	subject.Describe(&described)
	inForce := subject.Config
	d.pass(topic, fmt.Sprintf("in force: preset %s, %s", inForce.Preset, map[string]string{
		baseline.FromBaseline: "with " + described.Config.File + " from " + subject.Ref,
		baseline.FromChange:   "with " + described.Config.File + ", which this change adds",
		baseline.Detected:     "detected from the files of " + subject.Ref,
	}[described.Config.Source]))
	for _, profile := range []string{config.Fast, config.Agent, config.Full} {
		if err := inForce.RequireCommands(profile); err != nil && profile == config.Agent {
			d.fail(topic, err)
		} else if err != nil && inForce.RequireCommands(config.Agent) == nil {
			d.advise(topic, err.Error(), "Add the profile to a command's profiles.")
		}
	}
	onDisk, file, err := subject.Proposed()
	if d.fail(topic, err); onDisk == nil {
		if err == nil && described.Config.File != "" {
			d.advise(topic, "this checkout lacks the config in force", "Merge or rebase on "+subject.Ref+".")
		}
		return inForce
	}
	if differences := onDisk.Differences(inForce); len(differences) > 0 {
		message := fmt.Sprintf("%s differs from the config in force in %s", file, strings.Join(differences, ", "))
		if laxer := onDisk.Laxer(inForce); len(laxer) > 0 {
			message += "; it is laxer: it " + strings.Join(laxer, ", ")
		}
		d.advise(topic, message, "It takes effect once it is merged into "+subject.Ref+".")
	}
	return onDisk
}

func (d *Diagnosis) checkExemptions(files fs.FS, cfg *config.Config) {
	if len(cfg.Exempt) == 0 {
		return
	}
	var names []string
	d.fail("exempt", fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	for _, exemption := range cfg.Exempt {
		for _, glob := range exemption.Paths {
			if !slices.ContainsFunc(names, func(name string) bool { return cfg.Matches(string(glob), name) }) {
				d.advise("exempt", fmt.Sprintf("%s is exempt on %q, which matches no file", exemption.Code, glob), "Correct the glob, or remove it.")
			}
		}
	}
}

func (d *Diagnosis) pass(topic, message string) {
	d.Checks = append(d.Checks, Check{Topic: topic, Level: OK, Message: message})
}

func (d *Diagnosis) advise(topic, message, fix string) {
	if check := (Check{Topic: topic, Level: Advice, Message: message, Fix: fix}); !slices.Contains(d.Checks, check) {
		d.Checks = append(d.Checks, check)
	}
}

// fail notes each problem that err holds, if any.
func (d *Diagnosis) fail(topic string, err error) {
	for _, f := range finding.AllFromError(err) {
		message := strings.TrimPrefix(f.Place()+": "+f.Summary, ": ")
		d.Checks = append(d.Checks, Check{topic, Problem, f.Code, message, cmp.Or(f.Help, catalog.Doc(f.Code).Help)})
		d.problems = append(d.problems, f)
	}
}
