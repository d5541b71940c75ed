// Package plan decides which gates a run needs, and says why. It runs nothing.
package plan

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// Input is all that a plan depends on.
type Input struct {
	Config  config.Config
	Profile string
	Change  *change.Change
	// All turns selection off, as CI does.
	All, CI bool
	// Only holds the gates named by --gate.
	Only []string
}

// Plan is the decision on every gate.
type Plan struct {
	Profile string `json:"profile"`
	// Gates holds integrity, the commands in the config's order, coverage and proof.
	Gates []Decision `json:"gates"`
	// Required names the gates that a whole verdict needs, whatever --gate narrowed this run to.
	Required []string `json:"required"`
	Matrix   Matrix   `json:"matrix"`
}

// Matrix is a CI job matrix. A job runs one gate with all that it depends on,
// so a gate that another job brings along has no job of its own.
type Matrix struct {
	Gate []string `json:"gate"`
}

// Decision says whether a gate runs, and why.
type Decision struct {
	Name      string   `json:"name"`
	Selected  bool     `json:"selected"`
	Reason    string   `json:"reason"`
	Command   string   `json:"command,omitempty"`
	DependsOn []string `json:"dependsOn,omitempty"`
}

// Make decides on every gate. It fails only when --gate names none of them.
func Make(in Input) (Plan, error) {
	p := Plan{Profile: in.Profile, Gates: candidates(in)}
	p.bringDependencies()
	p.Required = p.selected()
	if len(in.Only) > 0 {
		if err := p.narrow(in.Only); err != nil {
			return Plan{}, err
		}
	}
	p.Matrix.Gate = slices.DeleteFunc(p.selected(), func(name string) bool {
		return name != report.IntegrityGate && p.neededBy(name) != ""
	})
	return p, nil
}

// Gate returns the decision on a gate. One that the plan does not know is not selected.
func (p Plan) Gate(name string) Decision {
	if i := slices.IndexFunc(p.Gates, func(d Decision) bool { return d.Name == name }); i >= 0 {
		return p.Gates[i]
	}
	return Decision{Name: name}
}

// Selected reports whether a gate runs.
func (p Plan) Selected(name string) bool { return p.Gate(name).Selected }

func (p Plan) selected() []string {
	names := []string{}
	for _, d := range p.Gates {
		if d.Selected {
			names = append(names, d.Name)
		}
	}
	return names
}

// neededBy returns the first selected gate that depends on name, or "".
func (p Plan) neededBy(name string) string {
	for _, d := range p.Gates {
		if d.Selected && slices.Contains(d.DependsOn, name) {
			return d.Name
		}
	}
	return ""
}

func (p Plan) bringDependencies() {
	for grew := true; grew; {
		grew = false
		for i, d := range p.Gates {
			if by := p.neededBy(d.Name); by != "" && !d.Selected {
				p.Gates[i].Selected, p.Gates[i].Reason = true, by+" depends on it"
				grew = true
			}
		}
	}
}

func (p Plan) narrow(only []string) error {
	var known []string
	for i, d := range p.Gates {
		known = append(known, d.Name)
		p.Gates[i].Selected, p.Gates[i].Reason = false, "not named by --gate"
		if slices.Contains(only, d.Name) {
			p.Gates[i].Selected, p.Gates[i].Reason = true, "named by --gate"
		}
	}
	for _, name := range only {
		if !slices.Contains(known, name) {
			return finding.Errorf(finding.UsageInvalid, "The gates are "+strings.Join(known, ", ")+".",
				"there is no gate %q in profile %s", name, p.Profile)
		}
	}
	p.bringDependencies()
	return nil
}
