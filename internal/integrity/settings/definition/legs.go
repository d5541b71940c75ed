package definition

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// inGitHubMatrix reports whether keys lead to a list right under a job's matrix.
func inGitHubMatrix(keys []string) bool {
	return len(keys) == 5 && keys[0] == "jobs" && keys[2] == "strategy" && keys[3] == "matrix"
}

func isGitHubInclude(keys []string) bool { return inGitHubMatrix(keys) && keys[4] == "include" }

// routineLegs judges a list of a matrix, whose order means nothing.
func (g growth) routineLegs(keys []string, before, after []*value.Value) bool {
	lost, gained := onlyIn(before, after), onlyIn(after, before)
	if len(gained) > maxAdded {
		return false
	}
	for _, old := range lost {
		at := slices.IndexFunc(gained, func(now *value.Value) bool { return g.routine(keys, old, now) })
		if at < 0 {
			return false
		}
		gained = slices.Delete(gained, at, at+1)
	}
	return !slices.ContainsFunc(gained, func(now *value.Value) bool { return !g.mayGain(keys, now, false) })
}

// isLeg reports whether a new item of a list only adds jobs to a matrix of any service but Travis.
func (g growth) isLeg(keys []string, item *value.Value) bool {
	if isGitHubInclude(keys) {
		return standsAlone(item, g.before.Get(keys[:4]...))
	}
	if leadsTo(keys, "jobs/*/strategy/matrix/exclude") {
		return g.excludesOnlyNew(keys, item)
	}
	return inGitHubMatrix(keys) || leadsTo(keys, otherLegs)
}

// excludesOnlyNew reports whether a row of GitHub's "exclude" matches none of the combinations that the matrix had.
func (g growth) excludesOnlyNew(keys []string, row *value.Value) bool {
	if !inGitHubMatrix(keys) {
		return false
	}
	matrix := g.before.Get(keys[:4]...)
	return len(axesOf(matrix)) > 0 && standsAlone(row, matrix)
}

func axesOf(matrix *value.Value) []value.Field {
	return slices.DeleteFunc(matrix.Entries(), func(axis value.Field) bool { return wordlist.Has("include exclude", axis.Key) })
}

var release = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d+\.\d+)(?:\.(?:\d+|x))?(?:-[\w.]+)?$`) })

// sameRelease reports whether two versions of a language differ only in their patch or pre-release.
func sameRelease(before, after string) bool {
	old, now := release().FindStringSubmatch(before), release().FindStringSubmatch(after)
	return old != nil && now != nil && old[1] == now[1]
}

// otherLegs are the lists of which each item makes jobs in GitLab, AppVeyor, Azure and CircleCI.
const otherLegs = "*/parallel/matrix */parallel/matrix/* environment/matrix jobs stages/jobs workflows/*/jobs/*/matrix/parameters/*"

// newAxis returns the values of an axis that a job's matrix gains, if the job's old combinations all take each of them.
func (g growth) newAxis(job, name string) []string {
	old, matrix := g.before.Get("jobs", job), g.after.Get("jobs", job, "strategy", "matrix")
	if old.At("strategy.matrix.include") != nil || old.Get("strategy", "matrix", name) != nil || strings.Contains(old.String(), "matrix."+name) {
		return nil
	}
	return matrix.Get(name).Strings()
}

var axisReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{\{ matrix\.([\w-]+) \}\}`) })

// variants returns a text of a job as it is written, and as it reads for each value of a new axis.
func (g growth) variants(keys []string, text string) []string {
	all := []string{text}
	if len(keys) < 2 || keys[0] != "jobs" {
		return all
	}
	for _, match := range axisReference().FindAllStringSubmatch(text, maxReferences) {
		for _, v := range g.newAxis(keys[1], match[1]) {
			all = append(all, strings.ReplaceAll(text, match[0], v))
		}
	}
	return all
}

// maxReferences bounds how many uses of the matrix are tried in one text.
const maxReferences = 4

// standsAlone reports whether a row of "include" leaves the old combinations of a matrix as they were.
// GitHub adds a row's values to each combination that it does not contradict.
func standsAlone(row, matrix *value.Value) bool {
	if !row.Is(value.Map) || strings.Contains(row.String()+matrix.String(), "${{") {
		return false
	}
	axes := axesOf(matrix)
	return len(axes) == 0 || slices.ContainsFunc(axes, func(axis value.Field) bool {
		given := item(row.Get(axis.Key).Elements(), 0).Str() // some keys are read as a list of one
		mayMatch := func(v *value.Value) bool { return v.Is(value.Map) || strings.EqualFold(v.Str(), given) }
		return given != "" && !slices.ContainsFunc(axis.Value.Elements(), mayMatch)
	})
}

// travisAxes lists the keys of which Travis runs each value.
const travisAxes = "go rust python node_js jdk os arch env env.matrix env.jobs"

func (g growth) isTravisLeg(keys []string, item *value.Value) bool {
	dotted := strings.Join(keys, ".")
	if wordlist.Has("matrix.include jobs.include", dotted) {
		return item.Get("stage") == nil // the rows below would inherit it
	}
	if !wordlist.Has(travisAxes, dotted) || item.Get("global") != nil {
		return false
	}
	// An included job takes the first value of each axis that it does not set.
	rows := cmp.Or(g.before.At("jobs.include"), g.before.At("matrix.include")).Elements()
	inherited := slices.ContainsFunc(rows, func(row *value.Value) bool { return row.Get(keys[0]) == nil })
	return !inherited || firstOf(g.before.Get(keys...)) == firstOf(g.after.Get(keys...))
}

// hasTravisAxis reports whether the top level makes several jobs. A single one gives way to those that are included.
func (g growth) hasTravisAxis() bool {
	return slices.ContainsFunc(strings.Fields(travisAxes), func(axis string) bool { return len(g.before.At(axis).Elements()) > 1 })
}

func firstOf(list *value.Value) string { return item(list.Elements(), 0).String() }
