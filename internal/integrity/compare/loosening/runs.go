package loosening

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// job is a kind of check in one folder.
type job struct {
	kind    setting.Kind
	dir     string
	guessed bool
}

func jobOf(run setting.Run) job { return job{run.Kind, run.Dir, run.Guessed} }

// tally counts the runs of a job, and those of them that are muted or may be skipped.
type tally struct{ all, muted, guarded int }

func tallies(entry *setting.Entry) map[job]tally {
	counts := map[job]tally{}
	for _, run := range entry.Runs {
		t := counts[jobOf(run)]
		if t.all++; len(run.Muted) > 0 {
			t.muted++
		} else if len(run.Guarded) > 0 {
			t.guarded++
		}
		counts[jobOf(run)] = t
	}
	return counts
}

// runs reports each check that could fail an entry and no longer can.
func (c *comparison) runs(old *setting.Entry) {
	now := c.entries[old.ID]
	if now == nil {
		now = &setting.Entry{}
	}
	before, after := tallies(old), tallies(now)
	for _, run := range old.Runs {
		was, is := before[jobOf(run)], after[jobOf(run)]
		switch {
		case len(run.Muted) > 0 && was.muted == was.all && mutes(now, run) > mutes(old, run):
			// A script may read the check's output and fail in its place, until something mutes the script too.
			c.hindered(old, now, run, mayBeIgnored, func(r setting.Run) []setting.Origin { return r.Muted })
		case len(run.Muted) > 0:
		case run.Kind == setting.Format && is.muted > was.muted && c.enforcedInCI(run, old):
			// A script may turn from checking the format to mending it.
		case is.muted > was.muted && is.all-is.muted < was.all-was.muted:
			c.hindered(old, now, run, " can no longer fail ", func(r setting.Run) []setting.Origin { return r.Muted })
		// More runs than before are alternatives, of which one is taken.
		case is.guarded > was.guarded && is.all <= was.all && is.all-is.muted-is.guarded < was.all-was.muted-was.guarded:
			c.hindered(old, now, run, mayBeSkipped, func(r setting.Run) []setting.Origin { return r.Guarded })
		case run.Kind == setting.Measurement && slices.ContainsFunc(run.Setups, func(s *setting.Setup) bool { return s.Family.Job == "" }):
			// It matters only for its floors, which are compared as settings.
		case !continues(run, old, now):
			c.dropped(old, now, run)
		}
	}
}

// enforcedInCI reports whether a CI job other than an entry does the work of a run.
func (c *comparison) enforcedInCI(was setting.Run, besides *setting.Entry) bool {
	return slices.ContainsFunc(c.after.Entries, func(entry setting.Entry) bool {
		return entry.CI && entry.ID != besides.ID && slices.ContainsFunc(entry.Runs, func(run setting.Run) bool { return does(run, was) })
	})
}

const (
	mayBeSkipped = " may now be skipped in "
	mayBeIgnored = " may now fail unnoticed in "
)

// mutes counts the places that mute a command in an entry.
func mutes(entry *setting.Entry, command setting.Run) int {
	most := 0
	for _, run := range entry.Runs {
		if run.Text == command.Text && run.File == command.File && !slices.Contains(run.Muted, run.Origin) {
			most = max(most, len(run.Muted))
		}
	}
	return most
}

// hindered reports what newly mutes, or newly guards, a run of the same job.
func (c *comparison) hindered(old, now *setting.Entry, was setting.Run, verb string, hindrances func(setting.Run) []setting.Origin) {
	for _, run := range now.Runs {
		// An old run that is still there as it was is not the one that was hindered.
		if jobOf(run) != jobOf(was) || run.Text != was.Text && hasRun(now, was.Text) {
			continue
		}
		for _, hindrance := range hindrances(run) {
			known := slices.ContainsFunc(old.Runs, func(r setting.Run) bool {
				return r.Text == run.Text && slices.ContainsFunc(hindrances(r), func(o setting.Origin) bool { return o.Text == hindrance.Text })
			})
			if !known && c.repo.Changed(hindrance.File) {
				c.causes = append(c.causes, cause{subject: run.Tool, Edit: Edit{
					Concern: setting.Failure, Place: hindrance.Place, Summary: "%s" + verb + old.Label,
					Before: was.Text, After: hindrance.Text, Mild: verb == mayBeSkipped || verb == mayBeIgnored || old.Local,
				}})
				return
			}
		}
	}
}

func hasRun(entry *setting.Entry, text string) bool {
	return slices.ContainsFunc(entry.Runs, func(r setting.Run) bool { return r.Text == text })
}

func static(kind setting.Kind) bool { return kind == setting.Lint || kind == setting.Format }

// does reports whether run does the work of was.
func does(run, was setting.Run) bool {
	// A compiler checks types under any task's name, as long as it is given the same files.
	asBuild := was.Kind == setting.Types && run.Kind == setting.Build && run.Text == was.Text && run.Dir == was.Dir
	return len(run.Muted) == 0 && (within(was.Dir, run.Dir) || within(run.Dir, was.Dir)) &&
		(run.Tool == was.Tool && (run.Kind == was.Kind || asBuild) || slices.Contains(run.Covers, was.Tool))
}

// continues reports whether an entry still runs a tool, or a new one of its kind.
func continues(was setting.Run, old, now *setting.Entry) bool {
	if slices.ContainsFunc(now.Runs, func(run setting.Run) bool { return does(run, was) }) {
		return true
	}
	return slices.ContainsFunc(now.Runs, func(run setting.Run) bool {
		return len(run.Muted) == 0 && (!run.Guessed || was.Guessed) && (run.Kind == was.Kind || static(run.Kind) && static(was.Kind)) &&
			!slices.ContainsFunc(old.Runs, func(r setting.Run) bool {
				return r.Tool == run.Tool && r.Kind == run.Kind && (r.Dir == run.Dir || run.Tool != was.Tool && !within(was.Dir, run.Dir) && !within(run.Dir, was.Dir))
			})
	})
}

// dropped reports a run that is gone from an entry, unless it lives on where it counts.
func (c *comparison) dropped(old, now *setting.Entry, was setting.Run) {
	if !c.worthRunning(was) || c.portedFrom(was, now) || was.Guessed && (now.ID == "" || len(now.Runs) > 0) {
		return
	}
	// An entry that stays and checks nothing is a false pass, whatever else runs.
	var elsewhere []*setting.Entry
	if now.ID == "" || old.CI || old.Local || len(now.Runs)+len(now.Opaque) > 0 {
		elsewhere = c.backers(old.ID)
	}
	if now.ID == "" {
		// The entry itself is gone, so it may have any name now. A CI job can only move within CI.
		for i := range c.after.Entries {
			if entry := &c.after.Entries[i]; !old.CI && !entry.Local || old.Local {
				elsewhere = append(elsewhere, entry)
			}
		}
	}
	known := c.formerly()
	livesOn := func(entry *setting.Entry) bool { return continues(was, known, entry) || c.handedOver(was, entry) }
	if c.handedOver(was, now) || slices.ContainsFunc(elsewhere, livesOn) {
		return
	}
	site := c.site(old, now, was)
	edit := Edit{Concern: setting.Failure, Place: site.Place, Before: was.Text, After: site.Text, Summary: "%s no longer runs in " + old.Label}
	if was.Kind == setting.Measurement {
		edit.Concern = setting.Coverage
	}
	replaced := len(now.Opaque) > len(old.Opaque) || slices.ContainsFunc(now.Opaque, func(command string) bool { return !slices.Contains(old.Opaque, command) })
	replaced = replaced || old.CI && now.ID == "" && c.newJobIsOpaque()
	if replaced && was.Guessed {
		return // one unknown command for another
	} else if replaced {
		edit.Summary += ", and what runs instead is not known to be a check"
	}
	// Builds and audits come and go with packaging; only emptying one is suspect.
	if incidental := was.Kind == setting.Build || was.Kind == setting.Audit; !incidental || now.ID != "" && len(now.Runs)+len(now.Opaque) == 0 {
		edit.Mild = replaced || c.gainsTool(now) || c.repo.Existed(was.Tool) && !c.repo.Has(was.Tool) || c.shared(was, now) || old.Local || c.hooked(was) || was.Guessed && spelledIn(append(elsewhere, now), was) ||
			now.ID == "" && (was.Kind != setting.Tests && was.Kind != setting.Verdict || c.idle(was) || slices.ContainsFunc(c.backers(old.ID), func(caller *setting.Entry) bool { return c.shared(was, caller) }))
		c.causes = append(c.causes, cause{subject: was.Tool, Edit: edit})
	}
}

// gainsTool reports whether an entry runs a check that the baseline ran nowhere. It may do the work of another kind of tool too.
func (c *comparison) gainsTool(entry *setting.Entry) bool {
	return slices.ContainsFunc(entry.Runs, func(run setting.Run) bool {
		isCheck := run.Kind == setting.Tests || run.Kind == setting.Types
		return isCheck && !run.Guessed && len(run.Muted) == 0 && !slices.ContainsFunc(c.formerly().Runs, func(was setting.Run) bool { return was.Tool == run.Tool })
	})
}

// spelledIn reports whether an entry reaches a task that holds a command. Only the name of its old task said that it is a check.
func spelledIn(entries []*setting.Entry, command setting.Run) bool {
	for _, entry := range entries {
		for _, task := range entry.Tasks {
			if strings.Contains(task.Text+";", " "+command.Text+";") {
				return true
			}
		}
	}
	return false
}

// newJobIsOpaque reports whether the change adds a CI job that runs a command which is not known, and which no job ran before.
func (c *comparison) newJobIsOpaque() bool {
	ran := map[string]bool{}
	for _, entry := range c.before.Entries {
		for _, command := range entry.Opaque {
			ran[command] = ran[command] || entry.CI
		}
	}
	return slices.ContainsFunc(c.newcomers().Opaque, func(command string) bool { return !ran[command] })
}

// shared reports whether another check of the same kind, in the same entry, may look at all that a run did.
func (c *comparison) shared(was setting.Run, now *setting.Entry) bool {
	if !slices.ContainsFunc(now.Runs, func(run setting.Run) bool { return run.Kind == was.Kind && run.Dir == was.Dir }) {
		return false
	}
	for _, s := range was.Setups {
		if s.Family.Subject == setting.Sources {
			continue
		} else if s.Family.Subject != setting.TestFiles {
			return false
		}
		others := c.pool(now).near(s)
		for _, file := range c.subjects(succession{old: s}) {
			if !anyCovers(others, file) {
				return false
			}
		}
	}
	return true
}

// hooked reports whether a git hook still does a static check, as services such as pre-commit.ci do on every change.
func (c *comparison) hooked(was setting.Run) bool {
	return static(was.Kind) && slices.ContainsFunc(c.after.Entries, func(entry setting.Entry) bool {
		return entry.Local && slices.ContainsFunc(entry.Runs, func(run setting.Run) bool { return does(run, was) })
	})
}

// site finds the edit that cut the way to a command: the innermost task that
// is still reached and differs, or else the first that is gone.
func (c *comparison) site(old, now *setting.Entry, was setting.Run) setting.Origin {
	for _, id := range slices.Backward(was.Via) {
		if origin, reached := now.Tasks[id]; reached && origin.Text != old.Tasks[id].Text {
			origin.Place = c.blame(origin.Place, was.Place)
			return origin
		}
	}
	var places []value.Place
	for _, id := range was.Via {
		if _, reached := now.Tasks[id]; !reached {
			places = append(places, value.Place{File: old.Tasks[id].File, Line: 1})
		}
	}
	return setting.Origin{Place: c.blame(append(places, was.Place)...), Text: "removed"}
}

// formerly gathers every run of the baseline as one entry.
func (c *comparison) formerly() *setting.Entry {
	if c.former == nil {
		c.former = &setting.Entry{}
		seen := map[[3]string]bool{}
		for _, entry := range c.before.Entries {
			for _, run := range entry.Runs {
				if key := [3]string{run.Tool, string(run.Kind), run.Dir}; !seen[key] {
					seen[key] = true
					c.former.Runs = append(c.former.Runs, run)
				}
			}
		}
	}
	return c.former
}

// worthRunning is false once the project, or all that the tool looked at, is gone.
func (c *comparison) worthRunning(run setting.Run) bool {
	files := c.repo.Under(run.Dir)
	if runner := runnerOf(run); runner != nil {
		// Where there never was a test to go by, the command is taken at its word.
		return c.findsTests(runner, run.Dir) || len(files) > 0 && !c.repo.Deleted(run.Dir, setting.IsTest)
	}
	return slices.ContainsFunc(files, setting.Any.Has) || len(files) > 0 && !c.repo.Deleted(run.Dir, setting.Any.Has)
}

// runnerOf returns the setup that says which tests a run collects, or nil.
func runnerOf(run setting.Run) *setting.Setup {
	if i := slices.IndexFunc(run.Setups, func(s *setting.Setup) bool { return s.Family.Subject == setting.TestFiles }); i >= 0 {
		return run.Setups[i]
	}
	return nil
}

// findsTests reports whether a runner collects a test in a folder.
func (c *comparison) findsTests(runner *setting.Setup, dir string) bool {
	return slices.ContainsFunc(c.repo.Under(dir), func(file string) bool {
		return runner.Family.Language.Has(file) && runner.Files.Has(file) && c.matters(runner.Family, file)
	})
}

// idle reports whether a test runner was started in a package that has no test, of a repository that has some.
func (c *comparison) idle(run setting.Run) bool {
	runner := runnerOf(run)
	holdsTests := func(file string) bool { return runner.Family.Language.Has(file) && c.matters(runner.Family, file) }
	return runner != nil && run.Dir != "." && !slices.ContainsFunc(c.repo.Under(run.Dir), holdsTests) && slices.ContainsFunc(c.repo.Under("."), setting.IsTest)
}

// portedFrom reports whether the files that imported a tool all do without it now, while a check of its kind still runs.
func (c *comparison) portedFrom(was setting.Run, now *setting.Entry) bool {
	if !was.Imported || !slices.ContainsFunc(now.Runs, func(run setting.Run) bool { return run.Kind == was.Kind && len(run.Muted) == 0 }) {
		return false
	}
	quoted := "'" + was.Tool + "'|\"" + was.Tool + "\""
	ported := false
	for _, file := range c.repo.Under(was.Dir) {
		if !setting.JavaScript.Has(file) || !setting.IsTest(file) {
			continue
		} else if holdsAny(c.repo.Text(file), quoted) {
			return false
		}
		ported = ported || c.repo.Changed(file) && holdsAny(c.repo.FormerText(c.repo.Formerly(file)), quoted)
	}
	return ported
}
