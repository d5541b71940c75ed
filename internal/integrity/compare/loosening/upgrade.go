package loosening

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// veterans are the linters of golangci-lint, and the groups of Ruff, that no upgrade brings.
const veterans = "errcheck govet ineffassign staticcheck unused gosec gocritic revive bodyclose dupl funlen gocognit goconst gocyclo" +
	" gofmt goimports lll misspell nakedret nestif noctx nolintlint prealloc rowserrcheck sqlclosecheck unconvert unparam E F W"

// mayBring reports whether a lint rule was on only as one of many, and may first come with an upgrade or with Ruff's preview.
func (c *comparison) mayBring(old, now view, name string) bool {
	group, number, isCode := strings.Cut(strings.TrimSuffix(name, "*"), "|")
	linter, _, _ := strings.Cut(group, ":")
	was := old.get(name)
	if was == nil || !strings.HasSuffix(was.Name, "*") || strings.TrimSuffix(was.Name, "*") == strings.TrimSuffix(name, "*") ||
		wordlist.Has(veterans, linter) || isCode && len(number) < 3 || old.setup.Tool != now.setup.Tool {
		return false
	}
	if previews(now.setup) && !previews(old.setup) {
		return true
	}
	return now.setup.Family.Job == "lint" && (was.Name == "*" || was.Assumed) && c.upgrades(now.setup, name) ||
		was.Assumed && now.setup.Tool == "eslint" && c.upgradesPreset(was.Text)
}

var presetPackage = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^extends (?:import\("|.*node_modules/)?((?:@[\w.-]+/)?\w[\w.-]*)(?:$|["/])`)
})

// upgradesPreset reports whether the change moves the package of an ESLint preset to a later major release.
func (c *comparison) upgradesPreset(text string) bool {
	match := presetPackage().FindStringSubmatch(text)
	return match != nil && (c.later(`"`+match[1], 1) || c.later("eslint-config-"+match[1], 1))
}

func previews(s *setting.Setup) bool {
	return slices.ContainsFunc(s.Settings, func(option setting.Setting) bool { return option.Name == "lint.preview" && option.Level > 0 })
}

// upgrades reports whether the change moves a tool, or the plugin that has a rule, to a release that may check more.
func (c *comparison) upgrades(s *setting.Setup, rule string) bool {
	name, places := s.Tool, 2
	switch plugin, _, inPlugin := strings.Cut(strings.TrimPrefix(rule, "@"), "/"); {
	case name == "eslint" && !inPlugin:
		places = 1
	case name == "eslint" && strings.HasPrefix(rule, "@"):
		name, places = plugin+"/eslint-plugin", 1
	case name == "eslint":
		name, places = "eslint-plugin-"+plugin, 1
	case previews(s):
		places = 3
	}
	return c.later(name, places)
}

// later reports whether the change raises one of the first places of a package's version.
func (c *comparison) later(name string, places int) bool {
	if _, known := c.releases[name]; !known {
		var pins [2][3]int
		for _, file := range c.repo.Edited() {
			if wordlist.Has(".json .yml .yaml .toml .txt .lock .mod .cfg .ini .mk .sh", path.Ext(file)) || path.Base(file) == "Makefile" {
				pins = [2][3]int{latestPin(pins[0], c.repo.FormerText(file), name), latestPin(pins[1], c.repo.Text(file), name)}
			} else if path.Ext(file) == ".pkg" && !c.repo.Has(file) { // Hermit pins a tool by the name of a link
				names := strings.NewReplacer("/."+name+"-", "/"+name+"@")
				pins = [2][3]int{latestPin(pins[0], names.Replace(file), name), latestPin(pins[1], names.Replace(strings.Join(c.repo.Under(path.Dir(file)), "\n")), name)}
			}
		}
		c.releases[name] = pins
	}
	was, now := c.releases[name][0], c.releases[name][1]
	return was != [3]int{} && slices.Compare(was[:places], now[:places]) < 0
}

// pin matches what follows a tool's name where a manifest, a lock file, a hook or a CI step gives its version.
var pin = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:/v\d)?["' :=@>~^]+|(?:-pre-commit|-action@.*|["']?)\n(?:.*with:\n)?\s*(?:rev|version) ?[:=] *["']?)v?(\d+)\.(\d+)(?:\.(\d+))?`)
})

// latestPin returns the latest of a version and those that a text gives for a name.
func latestPin(latest [3]int, text, name string) [3]int {
	for _, rest := range strings.Split(text, name)[1:] {
		if match := pin().FindStringSubmatch(rest[:min(len(rest), 200)]); match != nil {
			var version [3]int
			for i := range version {
				version[i], _ = strconv.Atoi(match[i+1]) // no patch is patch 0
			}
			if slices.Compare(version[:], latest[:]) > 0 {
				latest = version
			}
		}
	}
	return latest
}
