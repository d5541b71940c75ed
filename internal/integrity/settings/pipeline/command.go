package pipeline

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

const (
	// plainLaunchers start a command as it would start by itself.
	plainLaunchers = "python -m|python3 -m|uv run|uv run --locked|uv run --frozen|poetry run|npx|pnpm exec|pnpm dlx|pnpx|pnx"
	// featureFlags list Cargo features to turn on.
	featureFlags = "--features --optional-deps"
	// noise lists the flags that only change what a command prints.
	noise = "--verbose --quiet --color=yes --color=always --batch-mode --no-transfer-progress -ntp --console=plain --no-daemon --stacktrace" +
		" --show-diff-on-failure --nocapture"
	// exclusions lists the flags whose value a check leaves out.
	exclusions = "--ignore= --ignore-glob= --deselect= --exclude= --skip= --ignore-pattern="
	// reports lists how the flags start that only say how results are written down.
	reports = "--durations= --junitxml= --junit-xml= --cov-report= --tb= -covermode= --output-format="
)

// synonyms gives the usual spelling of how a command starts.
var synonyms = [...][2]string{
	{"py.test", "pytest"}, {"npm t", "npm test"}, {"tox r", "tox run"}, {"pnpm add", "pnpm install"}, {"yarn add", "yarn install"},
	{"bun add", "bun install"}, {"cargo binstall", "cargo install"}, {"apk update", "apk add"},
}

func respelled(words []string) []string {
	for _, pair := range synonyms {
		if start := strings.Fields(pair[0]); len(words) >= len(start) && slices.Equal(words[:len(start)], start) {
			return append(strings.Fields(pair[1]), words[len(start):]...)
		}
	}
	return words
}

// spellings returns a command in one spelling of its meaning: as several commands if it asks for several tasks.
func spellings(words []string) (commands [][]string) {
	for launcher := range strings.SplitSeq(plainLaunchers, "|") {
		prefix := strings.Fields(launcher)
		if len(words) > len(prefix) && slices.Equal(words[:len(prefix)], prefix) && !strings.HasPrefix(words[len(prefix)], "-") {
			words = words[len(prefix):]
		}
	}
	words = respelled(words)
	t := tighteningOf(words)
	var plain []string
	for i := 0; i < len(words); i++ {
		flag, content, attached := strings.Cut(words[i], "=")
		switch {
		case i > 0 && wordlist.Has(featureFlags, flag):
			if !attached && i+1 < len(words) {
				i++
				content = words[i]
			}
			// A variable that is not set names none.
			if names := slices.DeleteFunc(featureNames(content), isUnsetVariable); len(names) > 0 {
				plain = append(plain, flag+"="+strings.Join(names, ","))
			}
		case i > 0 && wordlist.Has(exclusions, words[i-1]+"=") && !strings.HasPrefix(words[i], "-"):
			plain[len(plain)-1] += "=" + words[i]
		case i > 0 && words[0] == "cargo" && wordlist.Has("-A -D -W", words[i-1]):
			plain[len(plain)-1] += words[i]
		case i == 0 || !t.isNoise(words[i]) || t.mayTakeValue(words[i-1]):
			plain = append(plain, words[i])
		}
	}
	if len(plain) > 1 && plain[len(plain)-1] == "--" {
		plain = plain[:len(plain)-1]
	}
	at := slices.Index(plain, "-e") + 1
	if plain[0] != "tox" || at == 0 || at == len(plain) || strings.Contains(plain[at], "{") {
		return [][]string{plain}
	}
	for name := range strings.SplitSeq(plain[at], ",") {
		commands = append(commands, slices.Concat(plain[:at], []string{name}, plain[at+1:]))
	}
	return commands
}

func featureNames(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

func isUnsetVariable(word string) bool { return word[0] == '$' && strings.Contains(word, "FEATURES") }

// does reports whether a step does all that an old one did, whatever their setups.
func (c *Comparison) does(now, old step) bool {
	if now.text == old.text {
		return true
	} else if now.words == nil || old.words == nil || now.words[0] != old.words[0] {
		// A failure that was overlooked may come to count.
		return now.text+" || true" == old.text
	}
	t, previous := tighteningOf(old.words), ""
	before := slices.DeleteFunc(slices.Clone(old.words), func(word string) bool {
		isNarrowing := wordlist.Has(t.narrowing, word) || old.isKnownCheck() && isAmong(exclusions, word)
		return isNarrowing && !slices.Contains(now.words, word)
	})
	// A run with no features at all shows that they are optional.
	isBare := slices.Contains(before, "--no-default-features") && !strings.Contains(old.text, "--features")
	takesSources := old.isKnownCheck() && !slices.ContainsFunc(before, t.mayTakeValue)
	for after := now.words; len(after) > 0; after = after[1:] {
		flag, content, _ := strings.Cut(after[0], "=")
		switch word := after[0]; {
		case len(before) > 0 && c.upholds(t, before[0], word):
			before, previous = before[1:], word
		case t.mayTakeValue(previous):
			return false
		case isBare && wordlist.Has(featureFlags+" --all-features", flag):
			return false
		case wordlist.Has(t.switches, word), wordlist.Has(featureFlags, flag) && plainNames().MatchString(content):
		case isAmong(t.starts, word), takesSources && c.isSource(old, previous) && c.isSource(old, word):
		case t.phases != "" && len(before) == 0 && plainNames().MatchString(strings.ReplaceAll(word, ":", "")):
		case wordlist.Has(t.valued, word) && len(after) > 1 && plainNames().MatchString(after[1]):
			after = after[1:]
		default:
			return false
		}
	}
	return len(before) == 0
}

// isSource reports whether a word names a folder or a file of code. A check that is given one may be given more.
func (c *Comparison) isSource(s step, word string) bool {
	file := path.Join(s.options["dir"], strings.TrimSuffix(word, "..."))
	return word != "" && (len(c.head.tree.Under(file)) > 0 || c.head.tree.Has(file) && setting.Any.Has(file))
}

// upholds reports whether a word asks for all that the old one in its place did.
func (c *Comparison) upholds(t tightening, old, now string) bool {
	flag, was, _ := strings.Cut(old, "=")
	is, sameFlag := strings.CutPrefix(now, flag+"=")
	switch {
	case old == now:
		return true
	case wordlist.Has(t.phases, old):
		_, laterPhases, _ := strings.Cut(t.phases, old)
		return wordlist.Has(laterPhases, now)
	case sameFlag && wordlist.Has(t.floors, flag):
		return isAtLeast(is, was)
	case wordlist.Has(featureFlags, flag):
		return now == "--all-features" || sameFlag && c.moreFeatures(was, is)
	case sameFlag:
		return c.moved(was, is)
	}
	return c.moved(old, now)
}

func isAtLeast(number, floor string) bool {
	a, errA := strconv.ParseFloat(number, 64)
	b, errB := strconv.ParseFloat(floor, 64)
	return errA == nil && errB == nil && a >= b
}

var plainNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:[\w.][\w./-]*(?:[ ,]+\w[\w./-]*)* *)?$`) })

// moreFeatures reports whether a list of names keeps all that it had, and that the project still has.
func (c *Comparison) moreFeatures(before, after string) bool {
	return plainNames().MatchString(after) && holdsAll(append(featureNames(after), c.retired.features...), featureNames(before))
}

// moved reports whether two words name a folder or a manifest that goes, and one that comes.
func (c *Comparison) moved(old, now string) bool {
	if isException(old) != isException(now) {
		return false
	}
	folder := func(word string) string {
		if word = path.Clean(strings.TrimLeft(word, "!:")); wordlist.Has(packageFiles, path.Base(word)) {
			return path.Dir(word)
		}
		return word
	}
	onlyIn := func(tree, other *source.Tree, dir string) bool {
		return len(tree.Under(dir)) > 0 && len(other.Under(dir)) == 0
	}
	return onlyIn(c.base.tree, c.head.tree, folder(old)) && onlyIn(c.head.tree, c.base.tree, folder(now))
}
