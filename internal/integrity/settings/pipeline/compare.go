package pipeline

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/task"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// Comparison holds what CI establishes after a change.
type Comparison struct {
	base, head *reader
	retired    retired
	now        []run
	// asWritten and writtenOut index the steps of those runs by their program, without and with the tasks that they call.
	asWritten  index
	writtenOut func() index
	editing    map[string]bool
}

// place is a step within its run.
type place struct {
	*run
	at int
}

func (p place) step() step { return p.steps[p.at] }

type index map[string][]place

func programOf(s step) string {
	name, _, _ := strings.Cut(s.text, " ")
	return name
}

func indexOf(runs []run) index {
	all := index{}
	for i := range runs {
		for at, s := range runs[i].steps {
			all[programOf(s)] = append(all[programOf(s)], place{&runs[i], at})
		}
	}
	return all
}

// Compare reads every CI definition as a change leaves it.
func Compare(base, head *source.Tree, changed []change.File) *Comparison {
	c := &Comparison{base: newReader(base), head: newReader(head), retired: retiredBy(base, head, changed), editing: map[string]bool{}}
	included := task.GitLabIncludes(head, ".gitlab-ci.yml")[1:]
	for _, file := range head.Under(".") {
		// A part of a GitLab pipeline runs only as the root includes it.
		isPart := slices.Contains(included, file) || task.IsGitLab(file) && file != ".gitlab-ci.yml" && !base.Has(file)
		if task.IsPipeline(file) && file != "Jenkinsfile" && !isPart {
			c.now = append(c.now, c.head.runs(file)...)
		}
	}
	c.asWritten = indexOf(c.now)
	c.writtenOut = sync.OnceValue(func() index {
		runs := slices.Clone(c.now)
		for i := range runs {
			runs[i].steps = c.head.allWrittenOut(runs[i].steps)
		}
		return indexOf(runs)
	})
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
	if gained := gainedPower(c.base.tree.Value(file), c.head.tree.Value(file)); gained != "" {
		return &Loss{What: "it gains " + gained}
	}
	// A caller of a local action that is gone either fails, or is edited too.
	if !c.head.tree.Has(file) && c.base.tree.Value(file).At("runs.steps") != nil {
		return nil
	}
	old := c.base.runs(file)
	for i := range old {
		old[i] = old[i].judged()
	}
	before := indexOf(old)
	for i := range old {
		for at, s := range old[i].steps {
			if s.Checks && !c.excused(place{&old[i], at}) && !c.kept(place{&old[i], at}, before) {
				return &Loss{old[i].job, "`" + shown(s.text) + "` may no longer run as it did"}
			}
		}
		if c.isHollowed(old[i]) {
			return &Loss{old[i].job, "a job keeps its name and loses its checks"}
		}
	}
	if c.base.work > maxWork {
		return &Loss{What: "it is too large to compare"}
	}
	return nil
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
		if c.base.work++; now.file == old.file && now.job == old.job {
			if stays = true; slices.ContainsFunc(now.steps, step.checks) {
				return false
			}
		}
	}
	return stays && slices.ContainsFunc(old.steps, step.isKnownCheck)
}

// kept reports whether a check still runs: as it is written, or else command by command of the tasks that it calls.
func (c *Comparison) kept(old place, before index) bool {
	if c.found(old, before, c.asWritten) {
		return true
	}
	out := *old.run
	out.steps = c.base.allWrittenOut(old.steps[:old.at])
	first := len(out.steps)
	out.steps = append(out.steps, c.base.writtenOut(old.step(), 0)...)
	checks := false
	for at := first; at < len(out.steps); at++ {
		if !out.steps[at].Checks {
			continue
		}
		// Its other legs are not written out, so it may not move to another version.
		if checks = true; !c.found(place{&out, at}, nil, c.writtenOut()) {
			return false
		}
	}
	return checks
}

// found reports whether a step of an index takes the place of an old one.
func (c *Comparison) found(old place, before, after index) bool {
	s := old.step()
	var heirs []step
	for _, now := range after[programOf(s)] {
		if c.follows(now, old) {
			if heirs = append(heirs, now.step()); len(c.shifted(s, now.step())) == 0 {
				return true
			}
		}
	}
	var peers []step
	for _, other := range before[programOf(s)] {
		// A leg that is not supported may go, as long as the check is judged on another.
		if c.retired.leg(s) && other.step().text == s.text && other.step().Checks && !c.retired.leg(other.step()) {
			return true
		}
		if c.follows(other, old) {
			peers = append(peers, other.step())
		}
	}
	return len(peers) > 0 && slices.ContainsFunc(heirs, func(heir step) bool {
		return !slices.ContainsFunc(c.shifted(s, heir), func(tool string) bool { return !c.mayShift(tool, s, heir, peers, heirs) })
	})
}

// mayShift reports whether a check may run on another version of a tool.
func (c *Comparison) mayShift(tool string, old, now step, peers, heirs []step) bool {
	was, is := old.versions[tool], now.versions[tool]
	if c.retired.unsupported(tool, was) {
		return !later(was, is)
	}
	// A linter needs no particular version of its language, as long as that is not an earlier one.
	if isStatic := old.Kind == setting.Lint || old.Kind == setting.Format; isStatic && language(tool) != "" {
		return later(is, was) || sameRelease(is, "latest")
	}
	// The least version must still build and pass its tests.
	if least := c.retired.leastOf(tool); least != "" && sameRelease(was, least) {
		return false
	}
	versions := func(steps []step) (all []string) {
		for _, s := range steps {
			if version := s.versions[tool]; !slices.Contains(all, version) && !c.retired.unsupported(tool, version) {
				all = append(all, version)
			}
		}
		return all
	}
	return movesOn(was, is, versions(peers), versions(heirs))
}

// follows reports whether a step does the work of an old one, on whichever versions: on
// its events, with its options, under no new condition, and after nothing new that may tamper with it.
func (c *Comparison) follows(now, old place) bool {
	is, was := now.step(), old.step()
	if c.base.spent(was.setup) || !now.trigger.covers(old.trigger) || !holdsAll(was.conditions, is.conditions) {
		return false
	}
	if !c.optionsFollow(was.options, is.options) || !c.does(is, was) {
		return false
	}
	for _, s := range now.steps[:now.at] {
		if (s.Tampers || s.loadsOtherCode(is) || c.newlyEdits(s)) && !c.hasLike(old.steps[:old.at], s) {
			return false
		}
	}
	for at, s := range old.steps[:old.at] {
		if s.prepares() && !c.hasLike(now.steps[:now.at], s) && !c.excused(place{old.run, at}) {
			return false
		}
	}
	return true
}

// newlyEdits reports whether a step calls a task that, whatever its name, edits files and did not before.
func (c *Comparison) newlyEdits(s step) bool {
	key := s.options["dir"] + "\x00" + s.text
	if _, known := c.editing[key]; !known {
		c.editing[key] = slices.ContainsFunc(c.head.writtenOut(s, 0), step.edits) && !slices.ContainsFunc(c.base.writtenOut(s, 0), step.edits)
	}
	return c.editing[key]
}

// hasLike reports whether one of some steps is written as another is, and has its options.
func (c *Comparison) hasLike(steps []step, s step) bool {
	c.base.work += len(steps) / 8
	return slices.ContainsFunc(steps, func(other step) bool {
		return (c.does(other, s) || c.does(s, other)) && other.when == s.when && !c.base.spent(s.setup) &&
			(c.optionsFollow(other.options, s.options) || c.optionsFollow(s.options, other.options))
	})
}
