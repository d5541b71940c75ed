package tool

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

var angular = tool{
	name: "ng", homes: "angular.json project.json", upward: true,
	flags: flagSyntax{aliases: "c=configuration codecoverage=coverage", valued: "configuration include exclude filter project", subcommand: true},
	read:  readAngular,
}

// readAngular reads the workspaces of the Angular CLI, and the projects of Nx, which have the same shape.
func readAngular(r *reading) {
	projects := r.config.Get("projects").Entries()
	if r.config.Get("targets") != nil {
		projects = []value.Field{{Key: r.config.Get("name").Str(), Value: r.config}}
	}
	asked := r.flags.Get(operands).Strings()
	for _, project := range projects {
		if len(asked) > 1 && asked[1] != project.Key {
			continue
		}
		for _, target := range cmp.Or(project.Value.Get("architect"), project.Value.Get("targets")).Entries() {
			if !r.bare && (len(asked) == 0 || asked[0] != target.Key) {
				continue
			}
			p := r.with(target.Value.Get("options"))
			p.id += " " + project.Key + " " + target.Key
			for _, name := range cmp.Or(r.flags.Get("configuration"), target.Value.Get("defaultConfiguration")).Split(",") {
				p.layers = append(p.layers, target.Value.Get("configurations", name.Text))
			}
			p.layers = append(p.layers, r.flags)
			p.config = target.Value
			switch target.Key {
			case "test":
				angularTests(p, project.Value)
			case "lint":
				s := p.add(setting.Family{Language: setting.JavaScript, Subject: setting.Code, Job: "ng lint"})
				p.pick(s, r.base, selector{path: "lintFilePatterns"})
				p.turn(s, nil, limit("maxWarnings", ""), forgives("force"))
			default:
				angularBudgets(p, target.Value)
			}
		}
	}
}

func angularBudgets(r *reading, target *value.Value) {
	s := r.add(sizes)
	add := func(scope string, budgets *value.Value) {
		for _, budget := range budgets.Elements() {
			name := strings.TrimSpace(budget.Get("type").Str() + " " + budget.Get("name").Str())
			for _, bound := range []string{"maximumError", "maximumWarning"} {
				option := knob{concern: setting.Budget, scale: ceiling}.read(name+" "+bound, cmp.Or(budget.Get(bound), budget.Get(strings.ToLower(bound[7:]))), nil)
				option.Name, option.Place = option.Name+":"+scope, cmp.Or(option.Place, budget.Place)
				s.Settings = append(s.Settings, option)
			}
		}
	}
	add("", r.get("budgets"))
	if r.bare {
		for _, configuration := range target.Get("configurations").Entries() {
			add(configuration.Key, cmp.Or(configuration.Value.Get("budgets"), target.At("options.budgets")))
		}
	}
	// Point at the budgets, not at the head of the target, when one of them is gone.
	if len(s.Settings) > 0 {
		s.Sources = slices.Insert(s.Sources, 0, s.Settings[0].Place)
	}
}

func angularTests(r *reading, project *value.Value) {
	s := r.add(jsTests)
	root := r.resolve(r.base, project.Get("root").Str())
	s.Dir = root
	r.pick(s, root, selector{path: "include", style: anyDepth, fallback: "*.{spec,test}.ts"}, selector{path: "exclude", style: anyDepth, drops: true})
	r.titles(s, "filter", "")
	if s = r.measure(r.get("coverage|codeCoverage")); s != nil {
		s.Dir = root
		r.floors(s, "coverageThresholds", "", nil)
		r.measured(s, "coverage", r.get("coverage|codeCoverage"))
		r.turn(s, nil, knob{concern: setting.Coverage, name: "perFile", path: "coverageThresholds.perFile", scale: strictIfOn})
		r.pick(s, r.base, selector{path: "coverageInclude", style: anyDepth}, selector{path: "coverageExclude|codeCoverageExclude", style: anyDepth, drops: true})
	}
	if file := r.resolve(r.base, r.get("karmaConfig").Str()); !r.bare && r.tree.Has(file) && r.get("coverage|codeCoverage").True() {
		karmaCoverage(r.with(r.tree.Value(file)), r.base)
	}
}
