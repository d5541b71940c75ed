package definition

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Options of CI definitions, as patterns of the keys that lead to them.
const (
	// neutral options decide neither which checks run nor whether they count. A required
	// check that is renamed blocks the merge, so nothing slips through by a job's name.
	neutral = "jobs/*/name jobs/include/name matrix/include/name jobs/*/steps/run/name displayName */displayName */*/displayName" +
		" jobs/*/strategy/fail-fast jobs/*/strategy/max-parallel */fast_finish concurrency jobs/*/concurrency" +
		" notifications after_failure cache sudo addons/apt on/workflow_dispatch/inputs"
	// restrictions list what is left out or may fail, so they may lose items, or go.
	restrictions = "on/*/paths-ignore on/*/branches-ignore jobs/*/strategy/matrix/exclude matrix/exclude jobs/exclude */allow_failures branches/except"
	// tolerances let a job or step fail, so they may go.
	tolerances = "jobs/*/continue-on-error jobs/*/steps/continue-on-error */allow_failure"
	// selections list when a pipeline runs, so they may gain items.
	selections = "on/*/branches on/*/paths on/*/tags on/*/types branches/only stages"
	// additions may be new, or gain items: they start more runs, or act once the outcome is settled.
	additions = "on/push on/pull_request on/merge_group on/workflow_dispatch on/workflow_call on/schedule workflows/* workflows/*/jobs" +
		" addons after_success after_script"
	// cosmetics are variables that change only how a run is shown or how fast it is.
	cosmetics = "FORCE_COLOR NO_COLOR PY_COLORS CARGO_TERM_COLOR CARGO_INCREMENTAL RUST_BACKTRACE PYTHONUNBUFFERED PIP_DISABLE_PIP_VERSION_CHECK LABEL"
)

// leadsTo reports whether keys lead to one of some options.
func leadsTo(keys []string, options string) bool {
	joined := strings.Join(keys, "/")
	return slices.ContainsFunc(strings.Fields(options), func(pattern string) bool {
		matched, _ := path.Match(pattern, joined)
		return matched
	})
}

// namesVersion reports whether keys lead to the one version of a tool or language that a step or job uses.
func namesVersion(keys []string) bool {
	last := strings.ToLower(keys[len(keys)-1])
	return (strings.HasSuffix(last, "version") || last == "toolchain") && (slices.Contains(keys, "with") || slices.Contains(keys, "env"))
}

// mayGo reports whether no less is checked once an option is removed.
func (g growth) mayGo(keys []string, was *value.Value) bool {
	switch {
	case leadsTo(keys, "on/*/branches on/*/branches-ignore"):
		// With a filter on tags alone, no branch starts the workflow.
		event := g.after.Get(keys[:2]...)
		return event.Get("tags") == nil && event.Get("tags-ignore") == nil
	case leadsTo(keys, "jobs/*/if"):
		// A job that sums up others is skipped, and so passes, once it no longer runs after a failure.
		return !strings.Contains(was.Str(), "()")
	case leadsTo(keys, tolerances):
		return was.Str() != "false"
	case g.travis && leadsTo(keys, "matrix jobs branches"):
		return g.routineFields(keys, was, nil)
	}
	return leadsTo(keys, restrictions+" on/*/paths branches/only")
}

// mayCome reports whether no less is checked once an option is set.
func (g growth) mayCome(keys []string, now *value.Value) bool {
	last := keys[len(keys)-1]
	switch {
	case g.isJob(keys, now) || leadsTo(keys, additions):
		return true // it is as a new workflow would be
	case last == "timeout-minutes" || leadsTo(keys, "jobs/*/steps/id"):
		return true
	case leadsTo(keys, "jobs/*/steps/if"):
		return wordlist.Has("always() !cancelled()", now.Str())
	case leadsTo(keys, "permissions jobs/*/permissions"):
		return !strings.Contains(now.String(), "write")
	case len(keys) > 1 && keys[len(keys)-2] == "env" && now.Is(value.String):
		return g.isIdleVariable(last, now.Text)
	case g.travis && leadsTo(keys, "*/include/env"):
		return g.before.Get("env") == nil && g.gainsAll(keys, now)
	case g.travis && leadsTo(keys, "matrix/include jobs/include"):
		return g.hasTravisAxis() && g.gainsAll(keys, now)
	case g.travis && leadsTo(keys, "matrix jobs"):
		return g.routineFields(keys, nil, now)
	case isGitHubInclude(keys) || leadsTo(keys, "jobs/*/strategy/matrix/exclude jobs/*/needs before_script before_install"):
		return g.gainsAll(keys, now)
	case inGitHubMatrix(keys):
		return len(g.newAxis(keys[1], last)) > 0
	}
	return now.Is(value.Map) && leadsTo(keys, "env jobs/*/env jobs/*/steps/env jobs/*/strategy jobs/*/strategy/matrix") && g.routineFields(keys, nil, now)
}

func (g growth) gainsAll(keys []string, list *value.Value) bool {
	return !slices.ContainsFunc(list.Elements(), func(item *value.Value) bool { return !g.mayGain(keys, item, false) })
}

func (g growth) isJob(keys []string, v *value.Value) bool {
	return !g.travis && (leadsTo(keys, "jobs/*") || len(keys) == 1 && v.Get("script") != nil)
}

// isIdleVariable reports whether a new variable takes nothing from any check.
func (g growth) isIdleVariable(name, content string) bool {
	return wordlist.Has(cosmetics, name) || g.listsFeatures(name) && g.retired.moreFeatures("", content) && g.before.Get("env", name) == nil
}

// maxNeeded bounds how many jobs are followed from one that needs them.
const maxNeeded = 32

// alwaysRuns reports whether neither a job nor any that it needs has a condition. A job is skipped with those that it needs.
func (g growth) alwaysRuns(job string) bool {
	jobs := []string{job}
	for i := 0; i < len(jobs); i++ {
		definition := g.after.Get("jobs", jobs[i])
		if len(jobs) > maxNeeded || definition == nil || definition.Get("if") != nil {
			return false
		}
		for _, needed := range definition.Get("needs").Strings() {
			if !slices.Contains(jobs, needed) {
				jobs = append(jobs, needed)
			}
		}
	}
	return true
}
