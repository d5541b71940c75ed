package loosening

import (
	"path"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/npm"
)

// moves reports a test that the change moves to where a pattern keeps it from every runner.
func (c *comparison) moves() {
	before := sync.OnceValue(func() pool { return c.everyWay(c.before) })
	for _, file := range c.repo.Under(".") {
		was := c.repo.Formerly(file)
		if was == file || !setting.IsTest(file) {
			continue
		}
		runner, why := collector(c.all, file)
		// A pattern that the change edits is reported where it is written.
		if why == nil || c.repo.Changed(why.File) || !c.matters(runner.Family, file) {
			continue
		}
		if old, kept := collector(before(), was); old != nil && kept == nil {
			c.causes = append(c.causes, cause{subject: file, Edit: Edit{
				Concern: setting.Selection, Place: value.Place{File: file, Line: 1}, Before: was, After: file + " (" + why.Text + ")",
				Summary: "%s has moved to where " + runner.Tool + " does not look",
			}})
		}
	}
}

// collector finds a runner that collects a file, or else one that a pattern keeps from it.
func collector(setups pool, file string) (runner *setting.Setup, why *setting.Origin) {
	for _, dir := range npm.Ancestors(path.Dir(file)) {
		for _, s := range setups.between(dir, dir+"\x00") {
			if s.Family.Subject != setting.TestFiles || s.Family.Job != "" || !s.Family.Language.Has(file) {
				continue
			}
			if rejection := s.Files.Rejection(file); rejection == nil {
				return s, nil
			} else if !rejection.Implied {
				runner, why = s, rejection
			}
		}
	}
	return runner, why
}
