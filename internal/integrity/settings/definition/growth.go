package definition

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/semver"

	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// maxAdded bounds how many items a list may gain and still be routine.
const maxAdded = 256

// growth tells whether an edit to a CI definition only adds to what is checked, or moves actions to later releases.
type growth struct {
	// before and after are the definition as it is written.
	before, after *value.Value
	travis        bool
	// errexit is set if each script is sure to stop at the first command that fails.
	errexit bool
	// features is set if a longer list of Cargo features can only mean that more is built.
	features bool
	// oldPins and pins give the release that a comment names for an action at a commit.
	oldPins, pins map[string]string
	retired       retired
}

// growthOf compares a definition with its successor, which is the same file unless it was renamed.
func growthOf(base, head *source.Tree, file, successor string, gone retired) growth {
	text := strings.ToLower(head.Text(successor))
	g := growth{travis: path.Base(file) == ".travis.yml", oldPins: pinned(base.Text(file)), pins: pinned(head.Text(successor)), retired: gone}
	if path.Base(file) != "Jenkinsfile" {
		g.before, g.after = base.Value(file), head.Value(successor)
	}
	// PowerShell, the default on Windows, looks only at the last command.
	usualShell := !strings.Contains(text, "windows") && strings.Count(text, "shell") == strings.Count(text, "shell: bash\n")
	g.errexit = usualShell && wordlist.Has(".github/workflows .circleci", path.Dir(file))
	g.features = head.Has("Cargo.toml") && !strings.Contains(text, "--exclude-features") && !strings.Contains(text, "--skip")
	return g
}

// routine judges the value that some keys lead to. Lists add no key.
func (g growth) routine(keys []string, before, after *value.Value) bool {
	switch {
	case before.String() == after.String():
		return true
	case leadsTo(keys, neutral) && !g.isJob(keys, before):
		return true
	case len(keys) == 0:
		return before.Is(value.Map) && after.Is(value.Map) && g.routineFields(keys, before, after)
	case after == nil:
		return g.mayGo(keys, before) || g.isJob(keys, before) && g.retired.work(before, false)
	case before == nil:
		return g.mayCome(keys, after)
	case leadsTo(keys, restrictions):
		restrictsOld := func(item *value.Value) bool { return !g.excludesOnlyNew(keys, item) }
		return !slices.ContainsFunc(onlyIn(after.Elements(), before.Elements()), restrictsOld) && !strings.Contains(before.String(), `"!`)
	case before.Is(value.Map) && after.Is(value.Map):
		return g.routineFields(keys, before, after)
	case after.Is(value.List) && len(keys) > 1 && keys[len(keys)-2] == "matrix":
		return g.routineLegs(keys, g.stillNeeded(keys, before, after), after.Items)
	case after.Is(value.List):
		return extends(g.stillNeeded(keys, before, after), after.Items,
			func(old, now *value.Value) bool { return g.routine(keys, old, now) },
			func(now *value.Value, trailing bool) bool { return g.mayGain(keys, now, trailing) })
	case before.Is(value.String) && after.Is(value.String):
		return slices.ContainsFunc(g.variants(keys, after.Text), func(now string) bool { return g.routineText(keys, before.Text, now) })
	}
	return false
}

// stillNeeded returns the items of a list, but for the legs and steps that go with what the change retires.
func (g growth) stillNeeded(keys []string, before, after *value.Value) []*value.Value {
	isLegs := leadsTo(keys, "jobs/*/strategy/matrix/* */parallel/matrix/*") || g.travis && leadsTo(keys, travisAxes+" */include")
	gone := onlyIn(before.Elements(), after.Elements())
	return slices.DeleteFunc(slices.Clone(before.Elements()), func(item *value.Value) bool {
		if isLegs {
			return len(after.Elements()) > 0 && g.retired.leg(keys[len(keys)-1], item) && slices.Contains(gone, item)
		}
		return g.retired.work(item, wordlist.Has(scripts, keys[len(keys)-1])) && slices.Contains(gone, item)
	})
}

func (g growth) routineText(keys []string, before, after string) bool {
	switch last := keys[len(keys)-1]; {
	case before == after:
		return true
	case inGitHubMatrix(keys):
		// A condition may still name the old one.
		isOnly := len(g.before.Get(keys...).Elements()) == 1
		return (sameRelease(before, after) || isOnly && g.retired.rises(before, after)) && !strings.Contains(g.after.String(), "'"+before+"'")
	case namesVersion(keys):
		return sameRelease(before, after) || g.retired.rises(before, after)
	case last == "uses":
		return g.laterRelease(before, after)
	case wordlist.Has(scripts, last) && !slices.Contains(keys, "with"):
		return g.checksMore(before, after)
	case g.travis && slices.Contains(keys, "env"):
		name, old, _ := strings.Cut(before, "=")
		now, same := strings.CutPrefix(after, name+"=")
		return same && g.listsFeatures(name) && g.retired.moreFeatures(old, now)
	default:
		return slices.Contains(keys, "env") && g.listsFeatures(last) && g.retired.moreFeatures(before, after)
	}
}

func (g growth) routineFields(keys []string, before, after *value.Value) bool {
	old, now := byKey(withoutSetUp(before)), byKey(withoutSetUp(after))
	to := func(key string) []string { return append(slices.Clip(keys), key) }
	var added []value.Field
	for _, field := range withoutSetUp(after).Entries() {
		if !g.routine(to(field.Key), old[field.Key], field.Value) {
			return false
		} else if old[field.Key] == nil && len(added) < maxAdded && g.isJob(to(field.Key), field.Value) {
			added = append(added, field)
		}
	}
	for key, was := range old {
		renamed := func(job value.Field) bool { return g.isJob(to(key), was) && g.routine(to(job.Key), was, job.Value) }
		if now[key] == nil && !g.routine(to(key), was, nil) && !slices.ContainsFunc(added, renamed) {
			return false
		}
	}
	return true
}

// extends reports whether after holds what follows from each item of before, in order, and
// otherwise only items that may be added. An item is trailing if no old one comes after it.
func extends[T any](before, after []T, follows func(old, now T) bool, mayAdd func(now T, trailing bool) bool) bool {
	if len(after) > len(before)+maxAdded {
		return false
	}
	spare := len(after) - len(before)
	for _, now := range after {
		if len(before) > 0 && follows(before[0], now) {
			before = before[1:]
		} else if spare--; spare < 0 || !mayAdd(now, len(before) == 0) {
			return false
		}
	}
	return len(before) == 0
}

// mayGain reports whether a new item of a list leaves all that ran before as it was.
func (g growth) mayGain(keys []string, item *value.Value, trailing bool) bool {
	name, content, _ := strings.Cut(item.Str(), "=")
	switch last := keys[len(keys)-1]; {
	case leadsTo(keys, additions):
		return true
	case leadsTo(keys, selections):
		return item.Is(value.String) && !strings.HasPrefix(item.Text, "!")
	case leadsTo(keys, "jobs/*/needs"):
		return g.alwaysRuns(item.Str())
	case last == "steps":
		// A job's last step can do no more than a new job. The steps of an action are followed by those of its caller.
		return trailing && keys[0] == "jobs" || isHarmlessStep(item) && !g.setsUpAgain(keys, item)
	case wordlist.Has(scripts, last):
		return isHarmlessScript(item.Str(), false)
	case g.travis && leadsTo(keys, "env/global */include/env"):
		return g.isIdleVariable(name, content)
	case g.travis:
		return g.isTravisLeg(keys, item)
	}
	return g.isLeg(keys, item)
}

var pin = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([\w./-]+@[0-9a-f]{40})["']?[ \t]+#[ \t]*(?:tag=|pin@)?v?(\d+(?:\.\d+){0,2})(?:\s|$)`)
})

func pinned(text string) map[string]string {
	releases := map[string]string{}
	for _, match := range pin().FindAllStringSubmatch(text, -1) {
		releases[match[1]] = "v" + match[2]
	}
	return releases
}

// laterRelease reports whether an action moves on, as far as its tags and the comments on its commits tell.
func (g growth) laterRelease(before, after string) bool {
	oldName, oldVersion, _ := strings.Cut(before, "@")
	name, version, _ := strings.Cut(after, "@")
	// The comment on a commit is taken on trust, except for the action that gives the verdict.
	if isCommit(version) && !strings.Contains(strings.ToLower(name), "agent-verifier") {
		oldVersion, version = cmp.Or(g.oldPins[before], oldVersion), g.pins[after]
		return name == oldName && version != "" && semver.Compare(version, oldVersion) >= 0
	}
	return name == oldName && (semver.IsValid(oldVersion) && semver.Compare(version, oldVersion) > 0 || g.retired.rises(oldVersion, version))
}

func isCommit(ref string) bool { return len(ref) == 40 && strings.Trim(ref, "0123456789abcdef") == "" }
