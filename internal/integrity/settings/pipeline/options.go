package pipeline

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/tool"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// idleVariables change only how a run is shown, how fast it is, or whom it reports to.
const idleVariables = "FORCE_COLOR NO_COLOR PY_COLORS COLUMNS TERM CARGO_TERM_COLOR CARGO_TERM_VERBOSE CARGO_INCREMENTAL CARGO_NET_RETRY RUST_BACKTRACE" +
	" PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PIP_DISABLE_PIP_VERSION_CHECK PIP_NO_PYTHON_VERSION_WARNING PIP_CACHE_DIR UV_CACHE_DIR LABEL GO111MODULE" +
	" DEBIAN_FRONTEND HUSKY DO_NOT_TRACK GOTRACEBACK TOX_PARALLEL_NO_SPINNER"

// loaders lists the variables that make any command run other code.
const loaders = "env.BASH_ENV env.ENV env.PATH env.LD_PRELOAD env.NODE_OPTIONS env.PYTHONPATH"

func (s step) loadsOtherCode(than step) bool {
	for key := range strings.FieldsSeq(loaders) {
		if s.options[key] != than.options[key] {
			return true
		}
	}
	return false
}

// languages gives the names that each language has in variables, inputs, axes and images.
var languages = [...]string{"go golang", "node nodejs node_js", "python py pypy", "java jdk openjdk", "rust toolchain msrv"}

// language returns the language that a name such as "node-version" is about, or "".
func language(name string) string {
	name = strings.TrimRight(strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(name), "travis_"), "version"), "-_")
	for _, names := range languages {
		if wordlist.Has(names, name) {
			return strings.Fields(names)[0]
		}
	}
	return ""
}

func (s setup) variable(name, content string) setup {
	switch {
	case wordlist.Has(idleVariables, name), isAmong("CODECOV_ COVERALLS_", name):
		return s
	case language(name) != "" && isNumbered(content):
		return s.at("env."+language(name), content)
	case isNumbered(content) && namesVersion(name, content):
		return s.at("env."+name, content)
	}
	s, content = s.releasesIn("env."+name, content)
	return s.with("env."+name, content)
}

func namesVersion(name, number string) bool {
	isOfLanguage := language(name[strings.LastIndexAny(name, "-_")+1:]) != "" && strings.Contains(number, ".")
	return (isOfLanguage || says(name, "nightly toolchain msrv") || strings.Contains(strings.ToLower(name), "version")) && !says(name, yardsticks)
}

// variables sets those of a Map, each as a function fills it in.
func (s setup) variables(env *value.Value, fill func(string) string) setup {
	if env != nil && !env.Is(value.Map) {
		return s.with("env", fill(flat(env)))
	}
	for _, field := range env.Entries() {
		s = s.variable(field.Key, fill(flat(cmp.Or(field.Value.Get("value"), field.Value))))
	}
	return s
}

var machine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(ubuntu|linux|macos|osx|windows)(?:-(latest|[\d.]+))?(?:-vs\d+|-\d+-?cores?)?(-.+)?$`)
})

// on sets the system from a runner's label.
func (s setup) on(label string) setup {
	match := machine().FindStringSubmatch(strings.ToLower(label))
	if match == nil {
		return s.with("os", label)
	}
	return s.with("os", strings.NewReplacer("ubuntu", "linux", "osx", "macos").Replace(match[1])+match[3]).at("os", match[2])
}

var taggedImage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+):v?([\d.]+|latest)(-[\w.-]+)?$`) })

// image sets a container's image. A language's own image counts as a version of that language.
func (s setup) image(option, image string) setup {
	match := taggedImage().FindStringSubmatch(image)
	if match == nil {
		return s.with(option, image)
	}
	name := strings.TrimPrefix(strings.TrimPrefix(match[1], "circleci/"), "cimg/")
	if language(name) != "" && name != "pypy" {
		return s.at(language(name), match[2])
	}
	return s.with(option, name+match[3]).at(name, match[2])
}

// option sets an option that is compared as it is written, but for the images within it.
func (s setup) option(key string, v *value.Value, fill func(string) string) setup {
	switch items := v.Elements(); {
	case v.Is(value.List) && len(items) == 1:
		return s.option(key, items[0], fill)
	case v.Is(value.Map):
		for _, field := range v.Entries() {
			s = s.option(key+"."+field.Key, field.Value, fill)
		}
		return s.with(key, "set")
	case strings.HasSuffix(key, "vmImage"):
		return s.on(fill(flat(v)))
	case strings.HasSuffix(key, "image") || key == "container":
		return s.image(key, fill(flat(v)))
	}
	return s.with(key, fill(flat(v)))
}

const (
	// idleInstalls lists what an installer may be given, or not, with no effect on a check that still starts.
	idleInstalls = "-y --yes -yq -u -D -q -qq --quiet -v --verbose -U --upgrade -g --global --user -e --editable -r --requirement --locked --frozen" +
		" --frozen-lockfile --immutable --no-audit --no-fund --no-progress --no-interaction --no-self-update --no-cache-dir --prefer-offline" +
		" --force --system --no-install-recommends --with-deps --engine-strict -t -d . ./... pip setuptools wheel virtualenv tox nox uv poetry pre-commit" +
		" coverage codecov coveralls npm yarn pnpm clippy rustfmt stable beta nightly"
	// widening lists how the flags start with which an installer brings more.
	widening = "--all- --group --extras --dev --save-dev --legacy-peer-deps --component"
	// installed starts the option for a package. A test may be skipped once its package is missing.
	installed = "install."
	surely    = "surely"
)

var pinnedPackage = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(@?[\w./\[\],-]+?)(?:@|==|~=|>=|<=?)([\w.*^~-]+)$`) })

// installing notes the arguments of an installer, and how sure it is to run.
func (s setup) installing(arguments []string, sure string) setup {
	for _, argument := range arguments {
		name, version := argument, ""
		if match := pinnedPackage().FindStringSubmatch(argument); match != nil {
			name, version = match[1], match[2]
		}
		switch {
		case wordlist.Has(idleInstalls, name) || isNumbered(name):
		case strings.HasPrefix(name, "-") && !isAmong(widening, name):
			s = s.with("installer."+name, "set")
		case tool.IsChecker(path.Base(name)) || strings.Contains(name, "/cmd/"):
			s = s.at(path.Base(name), version)
		default:
			s = s.with(installed+name, sure)
			if version != "" {
				s = s.at(installed+name, version)
			}
		}
	}
	return s
}

// addable lists how the options start that take nothing away when they are first given.
const addable = installed + " matrix. secrets timeout pipefail always checkout.submodules checkout.lfs"

// optionsFollow reports whether a step's options ask for all that the old ones did.
func (c *Comparison) optionsFollow(old, now map[string]string) bool {
	for key, was := range old {
		if !c.optionFollows(key, was, now) {
			return false
		}
	}
	for key := range now {
		_, had := old[key]
		if !had && !isAmong(addable, key) && !c.optionFollows(key, usual(key), now) {
			return false
		}
	}
	return true
}

// unset stands for an option that is not given, and has no usual value.
const unset = "\x00"

func usual(key string) string {
	switch {
	case key == "dir":
		return "."
	case key == "os":
		return "linux"
	case listsFeatures(key):
		return ""
	}
	return unset
}

func (c *Comparison) optionFollows(key, was string, options map[string]string) bool {
	now, has := options[key]
	if !has {
		now = usual(key)
	}
	switch {
	case was == now, strings.HasPrefix(key, installed) && now == surely:
		return true
	case strings.HasPrefix(key, "timeout"):
		return isAtLeast(was, now)
	case key == "dir":
		return c.moved(was, now)
	case listsFeatures(key):
		// It may hold the flag as well.
		if flags, names, found := strings.Cut(was, "--features"); found && strings.HasPrefix(now, flags+"--features") {
			was, now = strings.Trim(names, ` ="'`), strings.Trim(now[len(flags+"--features"):], ` ="'`)
		}
		return c.head.tree.Has("Cargo.toml") && c.moreFeatures(was, now)
	}
	// These only ever stand in the way of a check.
	return !has && (key == "env.secure" || strings.HasPrefix(key, "installer.--no-"))
}

// listsFeatures reports whether an option is a variable that is named as a list of Cargo features to turn on.
func listsFeatures(key string) bool {
	return strings.HasPrefix(key, "env.") && strings.HasSuffix(key, "FEATURES") && !says(key, "no skip skipped exclude excluded disable disabled ignore ignored")
}
