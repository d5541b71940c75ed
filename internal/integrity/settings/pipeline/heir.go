package pipeline

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

// kept reports whether a check still runs: as it is written, or else command by command of the tasks that it calls.
func (c *Comparison) kept(old place) bool {
	before := c.before(old.file)
	if c.found(old, before.asWritten, c.after.asWritten) {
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
		if checks = true; !c.found(place{&out, at}, before.writtenOut(), c.after.writtenOut()) {
			return false
		}
	}
	return checks
}

// found reports whether a step of an index takes the place of an old one.
func (c *Comparison) found(old place, before, after index) bool {
	s := old.step()
	candidates := c.doing(s, after)
	if slices.ContainsFunc(candidates, func(now place) bool { return len(c.shifted(s, now.step())) == 0 && c.follows(now, old) }) {
		return true
	}
	// A leg that is not supported may go, as long as the check is judged on another.
	others := c.doing(s, before)
	isJudged := func(other place) bool { return other.step().Checks && !c.retired.leg(other.step()) }
	if c.retired.leg(s) && slices.ContainsFunc(others, isJudged) {
		return true
	}
	following := func(places []place) (steps []step) {
		for _, p := range places {
			if c.follows(p, old) {
				steps = append(steps, p.step())
			}
		}
		return steps
	}
	peers, heirs := following(others), following(candidates)
	return len(peers) > 0 && slices.ContainsFunc(heirs, func(heir step) bool {
		return !slices.ContainsFunc(c.shifted(s, heir), func(tool string) bool { return !c.mayShift(tool, old, heir, peers, heirs) })
	})
}

// mayShift reports whether a check may run on another version of a tool.
func (c *Comparison) mayShift(tool string, from place, now step, peers, heirs []step) bool {
	old := from.step()
	was, is := old.versions[tool], now.versions[tool]
	if c.retired.unsupported(tool, was) {
		return !later(was, is)
	}
	// A linter needs no particular version of its language, as long as that is not an earlier one.
	if isStatic := old.Kind == setting.Lint || old.Kind == setting.Format; isStatic && language(tool) != "" {
		return later(is, was) || sameRelease(is, "latest")
	}
	// The least version must still build and pass its tests.
	if least := c.retired.leastOf(tool); least != "" && sameRelease(was, least) && !c.isOnLaterLeg(tool, from, peers) {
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
	// Which system "latest" stands for changes by itself.
	if tool == "os" && was == "latest" {
		return len(versions(heirs)) >= len(versions(peers))
	}
	return movesOn(was, is, versions(peers), versions(heirs))
}

// isOnLaterLeg reports whether a check other than the tests was kept to one version, while its job also ran on earlier ones.
func (c *Comparison) isOnLaterLeg(tool string, old place, peers []step) bool {
	was := old.step().versions[tool]
	if old.step().Kind == setting.Tests || slices.ContainsFunc(peers, func(s step) bool { return s.versions[tool] != was }) {
		return false
	}
	return slices.ContainsFunc(c.before(old.file).runs, func(r run) bool {
		c.base.work++
		return r.job == old.job && len(r.steps) > 0 && later(was, r.steps[len(r.steps)-1].versions[tool])
	})
}

// follows reports whether a step runs as an old one did, on whichever versions: on
// its events, with its options, under no new condition, and after nothing new that may tamper with it.
func (c *Comparison) follows(now, old place) bool {
	is, was := now.step(), old.step()
	if c.base.spent(was.setup) || !now.trigger.covers(old.trigger) || !holdsAll(was.conditions, is.conditions) {
		return false
	}
	if !c.optionsFollow(was.options, is.options) {
		return false
	}
	for at, s := range now.steps[:now.at] {
		if c.mayTamper(s, is) && !c.hasLike(old.steps[:old.at], s, at) {
			return false
		}
	}
	for at, s := range old.steps[:old.at] {
		if s.prepares() && !c.hasLike(now.steps[:now.at], s, at) && !c.excused(place{old.run, at}) {
			return false
		}
	}
	return true
}

func (c *Comparison) mayTamper(s, check step) bool {
	c.base.work++
	return s.Tampers || s.loadsOtherCode(check) || c.newlyEdits(s)
}

// newlyEdits reports whether a step calls a task that, whatever its name, edits files and did not before.
func (c *Comparison) newlyEdits(s step) bool {
	key := s.options["dir"] + "\x00" + s.text
	if _, known := c.editing[key]; !known {
		c.editing[key] = slices.ContainsFunc(c.head.writtenOut(s, 0), step.edits) && !slices.ContainsFunc(c.base.writtenOut(s, 0), step.edits)
	}
	return c.editing[key]
}

// hasLike reports whether one of some steps is written as another is, and has its options. It is most often at the same position.
func (c *Comparison) hasLike(steps []step, s step, at int) bool {
	isLike := func(other step) bool {
		if c.base.spent(s.setup) || other.when != s.when || !c.does(other, s) && !c.does(s, other) {
			return false
		}
		return c.optionsFollow(other.options, s.options) || c.optionsFollow(s.options, other.options)
	}
	return at < len(steps) && isLike(steps[at]) || slices.ContainsFunc(steps, isLike)
}
