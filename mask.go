package verifier

import (
	"os"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/process"
)

// secrets returns the values of the variables that are passed to gates by name.
func (r *run) secrets() []string {
	var names, values []string
	if r.Isolation != nil {
		names = slices.Clone(r.Isolation.Env)
	}
	if r.config != nil {
		for _, command := range r.config.Commands {
			names = append(names, command.Env...)
		}
	}
	for _, name := range names {
		if value := os.Getenv(name); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// mask takes the secrets out of all free text that the report will hold.
func (r *run) mask() {
	secrets := r.secrets()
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
	maskTests(r.report.Demonstrating)
	for i := range r.findings {
		f := &r.findings[i]
		mask(&f.Summary, &f.File, &f.Before, &f.After, &f.Evidence, &f.Help, &f.Reproduce)
		maskTests(f.Tests)
		if f.Proof != nil {
			mask(&f.Proof.Detail)
		}
	}
	for i := range r.report.Gates {
		mask(&r.report.Gates[i].Reason, &r.report.Gates[i].Command)
	}
	for i := range r.report.NotChecked {
		mask(&r.report.NotChecked[i].What, &r.report.NotChecked[i].Why, &r.report.NotChecked[i].File)
	}
}
