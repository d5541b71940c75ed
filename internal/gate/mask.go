package gate

import (
	"os"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/process"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// Secrets returns the values of the named variables, and of those that the commands of cfg name. cfg may be nil.
func Secrets(cfg *config.Config, names ...string) []string {
	if cfg != nil {
		for _, command := range cfg.Commands {
			names = slices.Concat(names, command.Env)
		}
	}
	var values []string
	for _, name := range names {
		if value := os.Getenv(name); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// Mask takes the secrets out of all free text of a report and of the findings that it will hold.
func Mask(r *report.Report, findings []finding.Finding, secrets []string) {
	if len(secrets) == 0 {
		return
	}
	mask := func(fields ...*string) {
		for _, field := range fields {
			*field = process.Mask(*field, secrets)
		}
	}
	maskTests := func(tests []finding.Test) {
		for i, test := range tests {
			mask(&tests[i].File)
			for j := range test.Titles {
				mask(&test.Titles[j])
			}
		}
	}
	maskTests(r.Demonstrating)
	for i := range findings {
		f := &findings[i]
		mask(&f.Summary, &f.File, &f.Before, &f.After, &f.Evidence, &f.Help, &f.Reproduce)
		maskTests(f.Tests)
		if f.Proof != nil {
			mask(&f.Proof.Detail)
		}
	}
	for i := range r.Gates {
		mask(&r.Gates[i].Reason, &r.Gates[i].Command)
		for j := range r.Gates[i].Preview {
			mask(&r.Gates[i].Preview[j])
		}
	}
	for i := range r.NotChecked {
		mask(&r.NotChecked[i].What, &r.NotChecked[i].Why, &r.NotChecked[i].File)
	}
}
