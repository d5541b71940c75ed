package pipeline

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/task"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// Comparison holds what CI establishes after a change.
type Comparison struct {
	base, head *reader
	retired    retired
	now        []run
	after      indexes
	editing    map[string]bool
	old        map[string]*baseline
}

// Compare reads every CI definition as a change leaves it.
func Compare(base, head *source.Tree, changed []change.File) *Comparison {
	releases := map[string]string{}
	c := &Comparison{base: newReader(base, releases), head: newReader(head, releases), editing: map[string]bool{}, old: map[string]*baseline{}}
	included := task.GitLabIncludes(head, ".gitlab-ci.yml")[1:]
	for _, file := range head.Under(".") {
		// A part of a GitLab pipeline runs only as the root includes it.
		isPart := slices.Contains(included, file) || task.IsGitLab(file) && file != ".gitlab-ci.yml" && !base.Has(file)
		if task.IsPipeline(file) && file != "Jenkinsfile" && !isPart {
			c.now = append(c.now, c.head.runs(file)...)
		}
	}
	c.after, c.retired = c.head.indexes(c.now), retiredBy(base, head, changed, c.now)
	return c
}

func (r *reader) allWrittenOut(steps []step) (all []step) {
	for _, s := range steps {
		all = append(all, r.writtenOut(s, 0)...)
	}
	return all
}

// Loss is something that a definition established, and that CI may no longer.
type Loss struct {
	// Job is "" where no one job is concerned.
	Job string
	// What is a clause.
	What string
}

// Loss returns the first thing that is lost of what a definition of the baseline established, or nil.
func (c *Comparison) Loss(file string) *Loss {
	loss := c.firstLoss(file)
	if c.base.work > maxWork || c.head.work > maxWork {
		return &Loss{What: "the definitions are too large to compare"}
	}
	return loss
}

func (c *Comparison) firstLoss(file string) *Loss {
	if gained := gainedPower(c.base.tree.Value(file), c.head.tree.Value(file)); gained != "" {
		return &Loss{What: "it gains " + gained}
	}
	// A caller of a local action that is gone either fails, or is edited too.
	if !c.head.tree.Has(file) && c.base.tree.Value(file).At("runs.steps") != nil {
		return nil
	}
	// What jobs call is judged as a part of them, since they show what it is given and what comes after it.
	callers := c.callers(file)
	own := slices.DeleteFunc(slices.Clone(c.before(file).runs), func(r run) bool { return len(callers) > 0 && r.trigger.caller != "" })
	old := slices.Concat(own, callers)
	for i := range old {
		for at, s := range old[i].steps {
			if s.Checks && !c.excused(place{&old[i], at}) && !c.kept(place{&old[i], at}) {
				return &Loss{old[i].job, "`" + shown(s.text) + "` may no longer run as it did"}
			}
		}
		if c.isHollowed(old[i]) {
			return &Loss{old[i].job, "a job keeps its name and loses its checks"}
		}
	}
	return nil
}

// baseline is what one definition established before the change.
type baseline struct {
	runs []run
	indexes
}

func (c *Comparison) before(file string) *baseline {
	if c.old[file] == nil {
		runs := c.base.runs(file)
		for i := range runs {
			runs[i] = runs[i].judged()
		}
		c.old[file] = &baseline{runs, c.base.indexes(runs)}
	}
	return c.old[file]
}

// callers lists the runs of the baseline that call an action or a workflow.
func (c *Comparison) callers(file string) (runs []run) {
	callee := c.base.tree.Value(file)
	if !slices.ContainsFunc(c.before(file).runs, func(r run) bool { return r.trigger.caller != "" }) {
		return nil
	}
	for _, other := range c.base.tree.Under(".") {
		if !task.IsWorkflow(other) {
			continue
		}
		for _, r := range c.before(other).runs {
			if c.base.calls[call{r.jobName, callee}] {
				runs = append(runs, r)
			}
		}
	}
	return runs
}

var standIn = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{?x(?:[0-9a-f]{2}){5,}\}?`) })

// maxShown is the most of a command that a finding's summary shows.
const maxShown = 60

func shown(text string) string {
	line := []rune(strings.Join(strings.Fields(standIn().ReplaceAllString(text, "…")), " "))
	if len(line) > maxShown {
		return string(line[:maxShown]) + "…"
	}
	return string(line)
}

// gainedPower returns a trigger or permission that a workflow gains, and with which it could stand in for any check.
func gainedPower(before, after *value.Value) string {
	for _, power := range []string{"pull_request_target", "checks: write", "statuses: write", "write-all"} {
		if strings.Count(flat(after), power) > strings.Count(flat(before), power) {
			return power
		}
	}
	return ""
}

// excused reports whether a step goes with what it was about.
func (c *Comparison) excused(old place) bool {
	s := old.step()
	if needed, waits := strings.CutPrefix(s.text, waitsFor); waits {
		return c.head.tree.Value(old.file).Get("jobs", needed) == nil
	}
	return c.retired.work(s) || s.prepares() && c.preparesDroppedLeg(old)
}

// preparesDroppedLeg reports whether a step leads up to a known check on a version that is not supported, and that its file no longer runs.
func (c *Comparison) preparesDroppedLeg(old place) bool {
	isUnsupported := func(s step) bool { return s.isKnownCheck() && c.retired.leg(s) }
	return slices.ContainsFunc(old.steps[old.at:], isUnsupported) && !slices.ContainsFunc(c.now, func(now run) bool {
		c.base.work += len(now.steps)
		return now.file == old.file && c.base.work < maxWork && slices.ContainsFunc(now.steps, isUnsupported)
	})
}

// isHollowed reports whether a job stays, and so may still be required, while all its checks move to others.
func (c *Comparison) isHollowed(old run) bool {
	stays := false
	for _, now := range c.now {
		if c.base.work++; now.jobName == old.jobName {
			if stays = true; slices.ContainsFunc(now.steps, step.checks) {
				return false
			}
		}
	}
	return stays && slices.ContainsFunc(old.steps, step.isKnownCheck)
}
