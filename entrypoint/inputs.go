//go:build linux

package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/github"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// inputs are those of action.yml.
type inputs struct {
	profile, base, token, directory, cache, merge string
	gates, env, carry                             []string
	reportOnly, plan                              bool
}

// readInputs also takes every credential out of the environment, since a config can pass variables to gates by name.
func readInputs() (inputs, error) {
	var faults []error
	get := func(name string) string {
		// A container action's names keep their dashes.
		return strings.TrimSpace(cmp.Or(os.Getenv("INPUT_"+name), os.Getenv("INPUT_"+strings.ReplaceAll(name, "_", "-"))))
	}
	words := func(name string) []string {
		return strings.FieldsFunc(get(name), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	}
	flag := func(name string) bool {
		value := strings.ToLower(get(name))
		if value != "" && value != "true" && value != "false" {
			faults = append(faults, usage("the input %s must be true or false, not %q", strings.ToLower(strings.ReplaceAll(name, "_", "-")), value))
		}
		return value == "true"
	}
	in := inputs{
		profile: cmp.Or(get("PROFILE"), config.Agent), base: get("BASE"), token: get("TOKEN"),
		directory: filepath.Clean(get("WORKING_DIRECTORY")), cache: get("CACHE"), merge: get("MERGE"),
		gates: words("GATE"), env: words("ENV"), reportOnly: flag("REPORT_ONLY"), plan: flag("PLAN"),
	}
	for line := range strings.Lines(get("CARRY")) {
		if line = strings.TrimSpace(line); line != "" {
			in.carry = append(in.carry, line)
		}
	}
	if !filepath.IsLocal(in.directory) {
		faults = append(faults, usage("working-directory must be relative to the workspace and inside it, not %q", in.directory))
	}
	if in.merge != "" && (in.plan || len(in.gates) > 0) {
		faults = append(faults, usage("merge goes in a job of its own, without plan or gate"))
	}
	faults = append(faults, in.checkEnv())
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); in.isCredential(name, value) {
			faults = append(faults, os.Unsetenv(name))
		}
	}
	return in, errors.Join(faults...)
}

func (in inputs) checkEnv() error {
	valid := regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	for _, name := range in.env {
		switch {
		case !valid.MatchString(name):
			// It may be a value, so it is not shown.
			return usage("the input env takes only names; give their values in the step's own env")
		case in.isCredential(name, os.Getenv(name)):
			return finding.Errorf(finding.UsageInvalid, "Give gates a separate token that can only read packages.",
				"%s holds a token of this workflow, with which a gate could post its own verdict", name)
		}
	}
	return nil
}

func (in inputs) isCredential(name, value string) bool {
	// Real tokens have 40 characters or more. A very short one would be found by chance.
	const distinctive = 12
	runners := strings.HasPrefix(name, "ACTIONS_") && strings.HasSuffix(name, "_TOKEN")
	return runners || in.token != "" && (value == in.token || len(in.token) >= distinctive && strings.Contains(value, in.token))
}

// runsCommands reports whether code of the change could run.
func (in inputs) runsCommands() bool {
	return in.profile != config.Policy && !in.plan && in.merge == "" && !slices.Equal(in.gates, []string{report.IntegrityGate})
}

// checkName says how a run differs from the usual one, so that a narrower or
// laxer run on the same commit cannot satisfy a required check.
func (in inputs) checkName(e github.Event) string {
	var parts []string
	add := func(when bool, part string) {
		if when {
			parts = append(parts, part)
		}
	}
	add(in.directory != ".", "in "+in.directory)
	add(in.profile != config.Agent, in.profile)
	add(len(in.gates) > 0, "gate "+strings.Join(in.gates, " "))
	base := cmp.Or(strings.TrimPrefix(in.base, "origin/"), e.Branch)
	add(base != cmp.Or(e.DefaultBranch, e.Branch), "against "+base)
	add(in.reportOnly, "report only")
	if len(parts) == 0 {
		return "agent-verifier"
	}
	return "agent-verifier (" + strings.Join(parts, ", ") + ")"
}

func usage(format string, args ...any) error {
	return finding.Errorf(finding.UsageInvalid, "Correct the step in the workflow.", format, args...)
}
