package tool

import (
	"cmp"
	"math"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

var codecov = tool{
	name:  "codecov",
	homes: "codecov.yml .codecov.yml codecov.yaml .codecov.yaml .github/codecov.yml .github/.codecov.yml .github/codecov.yaml",
	read: func(r *reading) {
		s := r.add(setting.Family{Language: setting.Any, Subject: setting.Sources, Job: "codecov"})
		r.pick(s, r.Dir, selector{path: "ignore|coverage.ignore", style: ignoreFile, drops: true, adds: true})
		for _, kind := range []string{"project", "patch"} {
			statuses := r.get("coverage.status." + kind)
			if all := r.get("coverage.status"); !all.Is(value.Map) {
				statuses = all
			}
			if !statuses.Is(value.Map) {
				codecovStatus(r, s, kind, statuses)
			}
			for _, status := range statuses.Entries() {
				if status.Value.Is(value.Map) || status.Key == "default" {
					codecovStatus(r, s, strings.TrimSuffix(kind+" "+status.Key, " default"), status.Value)
				}
			}
		}
		for _, component := range r.get("component_management.individual_components").Elements() {
			for _, status := range component.Get("statuses").Elements() {
				codecovStatus(r, s, component.Get("component_id").Str()+" "+status.Get("type").Str(), status)
			}
		}
	},
}

func codecovStatus(r *reading, s *setting.Setup, name string, status *value.Value) {
	own := &setting.Setup{}
	r.with(status).turn(own, nil,
		knob{concern: setting.Coverage, name: name + " target", path: "target", fallback: "auto"},
		knob{concern: setting.Coverage, name: name + " threshold", path: "threshold", scale: ceiling, fallback: "0"})
	// "auto" asks only that coverage does not fall, which any number outranks.
	if target := &own.Settings[0]; math.IsNaN(target.Level) {
		target.Level = 0.01
	}
	if on, ok := cmp.Or(status.Get("enabled"), status).Truth(); ok && !on {
		disarm(own, origin(name, cmp.Or(status.Get("enabled"), status)))
	} else if informational := status.Get("informational"); informational.True() {
		disarm(own, origin("informational", informational))
	}
	s.Settings = append(s.Settings, own.Settings...)
}

var diffCover = tool{
	name: "diff-cover",
	read: func(r *reading) {
		s := r.add(setting.Family{Language: setting.Any, Subject: setting.Sources, Job: "diff-cover"})
		r.turn(s, nil, knob{concern: setting.Coverage, path: "fail-under"})
		r.pick(s, r.Dir, selector{path: "exclude", style: fnmatch, drops: true})
	},
	flags: flagSyntax{greedy: "exclude"},
}

var sonar = tool{
	name: "sonar", homes: "sonar-project.properties",
	read: func(r *reading) {
		r.layers = []*value.Value{r.config.Get("")}
		s := r.add(setting.Family{Language: setting.Any, Subject: setting.Sources, Job: "sonar"})
		r.pick(s, r.Dir, selector{path: "sonar.coverage.exclusions", drops: true, separators: ", \\"}, selector{path: "sonar.exclusions", drops: true, separators: ", \\"})
		r.turn(s, nil, knob{concern: setting.Failure, path: "sonar.qualitygate.wait", scale: strictIfOn})
	},
}

var floorName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^((\w+[_-])?(min|minimum|required)[_-]?(\w+[_-])?cov(erage)?\w*|\w*cov(er|erage)?[_-]?(\w+[_-])?(min|minimum|threshold|floor|target|required|limit)\w*|threshold|min|minimum|floor|fail[_-]under)$`)
})

// Floors reads the coverage floors that a script or task file keeps in variables, for a check of its own making.
func Floors(file string, variables []value.Field) *setting.Setup {
	s := &setting.Setup{
		Tool: path.Base(file), Family: setting.Family{Job: "floors"}, ID: "floors " + file, Dir: ".", Sources: []value.Place{{File: file, Line: 1}},
	}
	for _, variable := range variables {
		if n, ok := quantity(variable.Value.Str()); ok && n <= 100 && floorName().MatchString(variable.Key) {
			s.Settings = append(s.Settings, knob{concern: setting.Coverage, soft: true}.read(variable.Key, variable.Value, nil))
		}
	}
	return s
}
