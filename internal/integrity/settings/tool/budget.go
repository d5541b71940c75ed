package tool

import (
	"cmp"
	"path"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

var sizeLimit = tool{
	name: "size-limit", homes: "package.json#size-limit .size-limit.json .size-limit .size-limit.*",
	read: func(r *reading) { r.bundles(r.config, "limit") },
}

var bundlewatch = tool{
	name:  "bundlewatch",
	homes: "package.json#bundlewatch package.json#bundlesize bundlewatch.config.json .bundlewatch.config.json bundlewatch.config.* bundlesize.config.json .bundlesizerc",
	read:  func(r *reading) { r.bundles(cmp.Or(r.config.Get("files"), r.config), "maxSize") },
}

// bundles reads a list of files, each with a limit on its size.
func (r *reading) bundles(list *value.Value, key string) {
	s := r.add(sizes)
	for _, bundle := range list.Elements() {
		paths := bundle.Get("path").Strings()
		name := cmp.Or(bundle.Get("name").Str(), strings.TrimSpace(strings.Join(paths, " ")+" "+bundle.Get("import").Str()))
		option := knob{concern: setting.Budget, scale: ceiling, name: name}.read(strings.TrimSpace(name+" "+key), bundle.Get(key), nil)
		option.Place = cmp.Or(option.Place, bundle.Place)
		// A budget goes with its bundle, which is taken to be gone when the source of the same name is.
		option.Soft = len(paths) > 0 && r.tree.Loses(r.Dir, func(file string) bool {
			stem, _, _ := strings.Cut(path.Base(paths[0]), ".")
			return strings.Contains("/"+file, "/"+stem+".") || strings.Contains("/"+file, "/"+stem+"/")
		})
		s.Settings = append(s.Settings, option)
	}
}

var bundler = tool{
	name: "the bundler", homes: "webpack.config.*#performance webpack.prod.*#performance vite.config.*#build",
	read: func(r *reading) {
		s := r.add(setting.Family{Job: "bundler"})
		r.turn(s, nil,
			knob{concern: setting.Budget, path: "maxAssetSize", scale: ceiling, fallback: "250000"},
			knob{concern: setting.Budget, path: "maxEntrypointSize", scale: ceiling, fallback: "250000"},
			knob{concern: setting.Budget, path: "chunkSizeWarningLimit", scale: ceiling, soft: true})
		if hints := r.get("hints"); hints != nil {
			s.Settings = append(s.Settings, setting.Setting{Concern: setting.Budget, Name: "hints", Level: severity(hints), Origin: origin("hints", hints)})
		}
	},
}

var lighthouse = tool{
	name: "lighthouse", homes: "lighthouserc.json .lighthouserc.json lighthouserc.* .lighthouserc.* lighthouserc.yml .lighthouserc.yml budget.json",
	read: func(r *reading) {
		s := r.add(setting.Family{Job: "lighthouse"})
		add := func(name string, v *value.Value, scale scale) {
			s.Settings = append(s.Settings, knob{concern: setting.Budget, scale: scale}.read(name, v, nil))
		}
		for _, assertion := range r.get("ci.assert.assertions").Entries() {
			s.Settings = append(s.Settings, setting.Setting{
				Concern: setting.Budget, Name: assertion.Key, Level: severity(assertion.Value), Origin: origin(assertion.Key, assertion.Value),
			})
			for _, options := range assertion.Value.Elements() {
				if options.Is(value.Map) {
					add(assertion.Key+" minScore", options.Get("minScore"), floor)
					add(assertion.Key+" maxNumericValue", options.Get("maxNumericValue"), ceiling)
				}
			}
		}
		for _, page := range r.config.Elements() {
			for _, kind := range []string{"resourceSizes", "resourceCounts", "timings"} {
				for _, budget := range page.Get(kind).Elements() {
					add(page.Get("path").Str()+" "+kind+" "+budget.Get("resourceType").Str()+budget.Get("metric").Str(), budget.Get("budget"), ceiling)
				}
			}
		}
	},
}
