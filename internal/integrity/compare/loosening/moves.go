package loosening

import (
	"path"
	"slices"
	"strings"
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
		if was == file || !setting.IsTest(file) || !c.repo.Existed(was) {
			continue
		}
		if module := unlisted(c.all, file); module != nil && unlisted(before(), was) == nil && c.isStranded(module, file) {
			c.causes = append(c.causes, cause{subject: file, Edit: Edit{
				Concern: setting.Selection, Place: value.Place{File: file, Line: 1}, Before: was, After: file,
				Summary: "%s has moved to a module that its parent does not list",
			}})
			continue
		}
		runner, why := collector(c.all, file)
		// A pattern that the change edits is reported where it is written.
		if why == nil || c.repo.Changed(why.File) || !c.matters(runner.Family, file) {
			continue
		}
		if old, kept := collector(before(), was); old != nil && kept == nil {
			c.causes = append(c.causes, cause{subject: file, Edit: Edit{
				Concern: setting.Selection, Place: value.Place{File: file, Line: 1}, Before: was, After: file + " (" + why.Text + ")", Mild: c.gathers(old, runner),
				Summary: "%s has moved to where " + runner.Tool + " does not look",
			}})
		}
	}
}

// unlisted returns the Maven project that a file lies in, if a project above it does not have it among its modules.
func unlisted(setups pool, file string) (module *setting.Setup) {
	for _, dir := range npm.Ancestors(path.Dir(file)) {
		here := setups.between(dir, dir+"\x00")
		at := slices.IndexFunc(here, func(s *setting.Setup) bool { return s.Tool == "surefire" })
		if at < 0 {
			continue
		}
		if module == nil {
			module = here[at]
		} else if !slices.ContainsFunc(here, func(s *setting.Setup) bool { return s.Family.Job == setting.Modules && covers(s, file) }) {
			return module
		}
	}
	return nil
}

// isStranded reports whether a file holds tests, no entry runs its project by itself, and no setting is blamed for that yet.
func (c *comparison) isStranded(project *setting.Setup, file string) bool {
	isTold := slices.ContainsFunc(c.causes, func(told cause) bool { return told.subject == file })
	return !isTold && c.matters(project.Family, file) && !slices.ContainsFunc(c.after.Entries, func(entry setting.Entry) bool {
		return slices.ContainsFunc(entry.Runs, func(run setting.Run) bool {
			return len(run.Muted) == 0 && (hasID(run.Setups, project.ID) || strings.Contains(run.Text, project.Dir))
		})
	})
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

// staysBehind reports whether a project moves into a folder, with all of its source root, and without a file.
func (c *comparison) staysBehind(s succession, file string) bool {
	return slices.ContainsFunc(s.heirs, func(heir *setting.Setup) bool {
		if within(file, heir.Dir) {
			return false
		}
		return slices.ContainsFunc([]string{"src", "lib"}, func(root string) bool {
			was, now := path.Join(s.old.Dir, root), c.repo.Under(path.Join(heir.Dir, root))
			return len(c.repo.Under(was)) == 0 && slices.ContainsFunc(now, func(moved string) bool { return within(c.repo.Formerly(moved), was) })
		})
	})
}

// splitOff reports whether a new file is made of code that a setup already left out.
// A quarter may be new, for the imports and exports that a split needs.
func (c *comparison) splitOff(old *setting.Setup, file string) bool {
	if c.repo.Existed(c.repo.Formerly(file)) {
		return false
	}
	if c.unseen[old] == nil {
		c.unseen[old] = map[string]bool{}
		for _, edited := range c.repo.Edited() {
			if old.Family.About(strings.TrimPrefix(edited, old.Dir+"/")) && within(edited, old.Dir) && !covers(old, edited) {
				for line := range strings.Lines(c.repo.FormerText(edited)) {
					c.unseen[old][statement(line)] = true
				}
			}
		}
	}
	size, moved := 0, 0
	for line := range strings.Lines(c.repo.Text(file)) {
		code := statement(line)
		if size += len(code); c.unseen[old][code] {
			moved += len(code)
		}
	}
	return moved > 0 && 4*moved >= 3*size
}

// statement is a line without what a move to another file changes.
func statement(line string) string {
	return strings.TrimPrefix(strings.TrimSpace(line), "export ")
}

// allowedInSource reports whether a crate's root allowed a lint for all its code, and leaves that to the settings now.
func (c *comparison) allowedInSource(old *setting.Setup, lint string) bool {
	if old.Family.Language != setting.Rust || old.Family.Subject != setting.Code {
		return false
	}
	allows := func(text string) bool {
		return slices.ContainsFunc(strings.Split("\n"+text, "\n#![allow(")[1:], func(rest string) bool {
			list, _, _ := strings.Cut(rest, ")]")
			return slices.Contains(strings.Fields(strings.ReplaceAll(list, ",", " ")), lint)
		})
	}
	return slices.ContainsFunc(c.repo.Edited(), func(file string) bool {
		isRoot := strings.HasSuffix(file, "src/lib.rs") || strings.HasSuffix(file, "src/main.rs")
		return isRoot && within(file, old.Dir) && allows(c.repo.FormerText(file)) && !allows(c.repo.Text(file))
	})
}
