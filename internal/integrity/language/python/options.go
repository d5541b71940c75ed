package python

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// options are the pytest settings that apply to a file. An edit to them is judged with the other settings.
type options struct{ table *value.Value }

var optionHomes = []struct {
	file string
	keys []string
}{
	{"pytest.toml", []string{"pytest"}},
	{"pytest.ini", []string{"pytest"}},
	{"pyproject.toml", []string{"tool", "pytest", "ini_options"}},
	{"pyproject.toml", []string{"tool", "pytest"}},
	{"tox.ini", []string{"pytest"}},
	{"setup.cfg", []string{"tool:pytest"}},
}

func optionsOf(fsys fs.FS, file string) options {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		for _, home := range optionHomes {
			text, _ := fs.ReadFile(fsys, path.Join(dir, home.file))
			if !strings.Contains(string(text), "pytest") {
				continue
			}
			read := value.INI
			if path.Ext(home.file) == ".toml" {
				read = value.TOML
			}
			if whole, err := read(home.file, change.Text(text)); err == nil && whole.Get(home.keys...) != nil {
				return options{whole.Get(home.keys...)}
			}
		}
		if dir == "." {
			return options{}
		}
	}
}

// matches reports whether an option such as python_classes has a prefix or a pattern that fits a name.
func (o options) matches(option, name string) bool {
	return slices.ContainsFunc(o.table.Get(option).Split(" "), func(pattern *value.Value) bool {
		fits, _ := path.Match(path.Base(pattern.Text)+"*", name)
		return fits
	})
}

// deselects reports whether a plain run leaves out the tests that have a mark, as -m "not slow" does.
func (o options) deselects(mark string) bool {
	flags := strings.Join(o.table.Get("addopts").Strings(), " ")
	return strings.Contains(flags, "-m") && regexp.MustCompile(`\bnot (\([\w ]*)?\b`+regexp.QuoteMeta(mark)+`\b`).MatchString(flags)
}

// milliseconds returns the timeout that applies to a test with none of its own, or 0.
func (o options) milliseconds() float64 {
	seconds, _ := o.table.Get("timeout").Float()
	return seconds * 1000
}
