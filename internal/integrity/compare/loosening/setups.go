package loosening

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// succession is a setup of the baseline and those that stand for it now.
type succession struct {
	old *setting.Setup
	// heirs are started the same way as old was. Others are started elsewhere, and may have taken over.
	heirs, others []*setting.Setup
	// place is where to point if there is no heir.
	place value.Place
}

// setups judges each tool as it runs with no flags, then as each entry starts it.
func (c *comparison) setups() {
	for _, s := range c.successions(poolOf(c.before.Setups), poolOf(c.after.Setups)) {
		if s.old.Family.Subject == setting.Code && c.superseded(s.old) {
			continue
		}
		if s.others = c.all.near(s.old); len(s.heirs) > 0 || s.old.Family.Subject != setting.TestFiles {
			c.judge(s)
		}
	}
	for i := range c.before.Entries {
		old := &c.before.Entries[i]
		now := cmp.Or(c.entries[old.ID], c.newcomers())
		found := len(c.causes)
		for _, s := range c.successions(c.pool(old), c.pool(now)) {
			c.judgeStarted(s, old, now)
		}
		for i := found; i < len(c.causes); i++ {
			c.causes[i].Mild = c.causes[i].Mild || old.Local
		}
	}
}

// superseded reports whether a tool gives way to a new one that does the same work with rules of its own.
func (c *comparison) superseded(old *setting.Setup) bool {
	former := c.formerly().Runs
	found := false
	for _, entry := range c.after.Entries {
		for _, run := range entry.Runs {
			covering := slices.Contains(run.Covers, old.Tool)
			if run.Tool == old.Tool || covering && !run.OwnRules {
				return false
			}
			isPeer := covering || run.Kind == setting.Types && slices.ContainsFunc(former, func(was setting.Run) bool { return was.Tool == old.Tool && was.Kind == setting.Types })
			if isPeer && !run.Guessed && len(run.Muted) == 0 && within(old.Dir, run.Dir) {
				found = found || !slices.ContainsFunc(former, func(was setting.Run) bool { return was.Tool == run.Tool })
			}
		}
	}
	return found
}

// judgeStarted judges a setup that an entry started.
func (c *comparison) judgeStarted(s succession, old, now *setting.Entry) {
	// If a tool is gone from an entry, that is the finding. Only measuring can stop while the command stays.
	starter := old.Runs[slices.IndexFunc(old.Runs, func(was setting.Run) bool { return slices.Contains(was.Setups, s.old) })]
	ownRun := slices.ContainsFunc(old.Runs, func(was setting.Run) bool { return was.Dir == s.old.Dir })
	run := slices.IndexFunc(now.Runs, func(r setting.Run) bool {
		samePlace := r.Dir == s.old.Dir || r.Dir == starter.Dir && within(r.Dir, s.old.Dir)
		if r.Tool == s.old.Tool {
			return samePlace || within(s.old.Dir, r.Dir) && !ownRun
		}
		return samePlace && r.Kind == setting.Tests && s.old.Family.Subject == setting.Sources
	})
	if run >= 0 {
		s.place = now.Runs[run].Place
	} else if !slices.ContainsFunc(s.heirs, func(heir *setting.Setup) bool { return heir.ID == s.old.ID || !hasID(c.pool(old).near(heir), heir.ID) }) {
		return
	}
	for _, entry := range append(c.backers(old.ID), now) {
		s.others = append(s.others, c.pool(entry).near(s.old)...)
	}
	s.others = append(s.others, c.modules(s.old, now)...)
	if s.others = poolOf(s.others); now.ID == "" && !old.CI {
		s.others = keep(c.all.near(s.old), func(other *setting.Setup) bool { return !slices.Contains(c.after.Setups, other) })
	}
	c.judge(s)
}

// modules returns the setups of the projects that an entry's build lists below old's folder. It starts each with its own config.
func (c *comparison) modules(old *setting.Setup, entry *setting.Entry) []*setting.Setup {
	lists := keep(c.pool(entry), func(s *setting.Setup) bool { return s.Family.Job == setting.Modules && s.Dir == old.Dir })
	if len(lists) == 0 {
		return nil
	}
	return keep(c.after.Setups, func(s *setting.Setup) bool {
		return s.Family == old.Family && s.Dir != old.Dir && anyCovers(lists, s.Dir+"/pom.xml")
	})
}

// newcomers gathers the runs of the entries that the change adds, and the unknown commands of those
// that are CI jobs: an entry that is gone may live on among them.
func (c *comparison) newcomers() *setting.Entry {
	if c.added == nil {
		c.added = &setting.Entry{}
		for _, entry := range c.after.Entries {
			if !slices.ContainsFunc(c.before.Entries, func(old setting.Entry) bool { return old.ID == entry.ID }) {
				c.added.Runs = append(c.added.Runs, entry.Runs...)
				if entry.CI {
					c.added.Opaque = append(c.added.Opaque, entry.Opaque...)
				}
			}
		}
	}
	return c.added
}

func hasID(setups []*setting.Setup, id string) bool {
	return slices.ContainsFunc(setups, func(s *setting.Setup) bool { return s.ID == id })
}

// successions pairs each old setup that is not kept as it was with its heirs.
func (c *comparison) successions(before, after pool) []succession {
	kept := map[string]bool{}
	for _, s := range after {
		kept[c.digest(s)] = true
	}
	var successions []succession
	for _, old := range before {
		if kept[c.digest(old)] {
			continue
		}
		kept[c.digest(old)] = true
		family := after.near(old)
		heirs := keep(family, func(s *setting.Setup) bool { return s.ID == old.ID })
		if len(heirs) == 0 {
			heirs = family
		}
		if len(heirs) > 1 {
			closestFirst(heirs, old)
		}
		successions = append(successions, succession{old: old, heirs: heirs})
	}
	return successions
}

// closestFirst orders heirs by how many of old's settings they have, and have as they were. A finding quotes the first.
func closestFirst(heirs []*setting.Setup, old *setting.Setup) {
	texts := map[string]string{}
	for _, option := range old.Settings {
		texts[option.Name] = option.Text
	}
	distance := map[*setting.Setup]int{}
	for _, heir := range heirs {
		for _, option := range heir.Settings {
			if text, had := texts[option.Name]; had && text == option.Text {
				distance[heir] -= 2
			} else if had {
				distance[heir]--
			}
		}
	}
	slices.SortStableFunc(heirs, func(a, b *setting.Setup) int { return cmp.Compare(distance[a], distance[b]) })
}

// digest is equal for setups that mean the same.
func (c *comparison) digest(s *setting.Setup) string {
	if c.digests[s] == "" {
		var b strings.Builder
		fmt.Fprintln(&b, s.ID, s.Family)
		writeFiles(&b, s.Files)
		for _, option := range s.Settings {
			fmt.Fprintln(&b, option.Name, option.Level, option.Text)
			writeFiles(&b, option.Where)
		}
		c.digests[s] = b.String()
	}
	return c.digests[s]
}

func writeFiles(b *strings.Builder, files setting.Files) {
	for _, filter := range files {
		for _, pattern := range filter.Patterns {
			fmt.Fprintln(b, filter.Drops, pattern.Negated, pattern.Glob, pattern.Text)
		}
	}
}

// judge compares a setup with its successors on each file that it was about.
func (c *comparison) judge(s succession) {
	if len(c.repo.Under(s.old.Dir)) == 0 {
		return
	}
	earlier := c.earlier(s.old.Family)
	groups := map[string]int{}
	var cohorts []cohort
	for _, file := range c.subjects(s) {
		heirs := keep(s.heirs, func(heir *setting.Setup) bool { return covers(heir, file) })
		standIns := keep(s.others, func(other *setting.Setup) bool {
			if !covers(other, file) {
				return false
			}
			// One that looked at the file all along, from further up, proves nothing about this one.
			beside := len(heirs) == 0 && (other.Tool == s.old.Tool && within(other.Dir, s.old.Dir) || other.Tool != s.old.Tool && claims(other))
			return other.ID == s.old.ID || beside || !anyCovers(earlier[other.ID], file)
		})
		if len(heirs)+len(standIns) == 0 && len(s.heirs) > 0 {
			c.lost(s, file)
			continue
		}
		successors := slices.Concat(heirs, standIns)
		key := signature(file, successors) + signature(c.repo.Formerly(file), []*setting.Setup{s.old})
		if _, known := groups[key]; !known {
			groups[key] = len(cohorts)
			cohorts = append(cohorts, cohort{successors: successors})
		}
		cohorts[groups[key]].files = append(cohorts[groups[key]].files, file)
	}
	for _, group := range cohorts {
		c.levels(s, group)
	}
	c.unreadable(s)
}

// earlier returns the baseline's setups of a family, by ID.
func (c *comparison) earlier(family setting.Family) map[string][]*setting.Setup {
	if c.families[family] != nil {
		return c.families[family]
	}
	byID := map[string][]*setting.Setup{}
	for _, s := range c.everyWay(c.before) {
		if s.Family == family {
			byID[s.ID] = append(byID[s.ID], s)
		}
	}
	c.families[family] = byID
	return byID
}

// claims reports whether a runner was told which tests are its own, rather than finding them by default.
func claims(s *setting.Setup) bool {
	return s.Family.Subject == setting.TestFiles && slices.ContainsFunc(s.Files, func(f setting.Filter) bool { return !f.Drops && !f.Implied })
}

func covers(s *setting.Setup, file string) bool {
	return file == anyFile || within(file, s.Dir) && s.Files.Has(file)
}

func anyCovers(setups []*setting.Setup, file string) bool {
	return slices.ContainsFunc(setups, func(s *setting.Setup) bool { return covers(s, file) })
}

// signature is equal for files that the setups treat alike.
func signature(file string, setups []*setting.Setup) string {
	var key []byte
	for _, s := range setups {
		key = fmt.Appendf(key, "%p", s)
		var last *setting.Filter
		for _, option := range s.Settings {
			if len(option.Where) > 0 && &option.Where[0] != last {
				last = &option.Where[0]
				key = fmt.Append(key, option.Where.Has(file))
			}
		}
	}
	return string(key)
}
