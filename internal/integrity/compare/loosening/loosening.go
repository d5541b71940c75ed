// Package loosening compares the settings before a change with those after
// it, and keeps the differences that let more through.
package loosening

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// Edit is one cause: a place in the change, and what is looser because of it.
type Edit struct {
	Concern setting.Concern
	value.Place
	// Summary is a sentence.
	Summary       string
	Before, After string
	// Identity, with File, tells this edit from any other, whatever the layout.
	Identity string
	// Mild is set where the edit is suspect, not certain, or where it only tightens.
	Mild bool
	// Unsure is set where what is turned off may never have been enforced, or may still be by another run.
	Unsure bool
	// Features holds, with spaces between them, those of a crate with which a run still has the tests; Tests is one file of those.
	Features, Tests string
}

// Repository is what a comparison needs to know of the files themselves.
type Repository interface {
	// Under lists the files in a folder after the change, sorted.
	Under(dir string) []string
	// Text returns a file's content after the change.
	Text(file string) string
	// FormerText returns its content before.
	FormerText(file string) string
	Has(file string) bool
	Existed(file string) bool
	Changed(file string) bool
	// Reworded is Changed, but for a file that is only saved another way.
	Reworded(file string) bool
	// Formerly returns the path that a file was moved from, the one that it would have had in a folder that is renamed, or else its own.
	Formerly(file string) string
	// Edited lists the files of the baseline that the change alters or deletes.
	Edited() []string
	// Deleted reports whether the change deletes one of the wanted files from a folder.
	Deleted(dir string, wanted func(file string) bool) bool
}

type comparison struct {
	repo          Repository
	before, after *setting.Side
	// entries and all are the entries and the setups after the change.
	entries map[string]*setting.Entry
	all     pool
	causes  []cause

	// What follows is worked out once, when first needed.
	digests       map[*setting.Setup]string
	pools         map[*setting.Entry]pool
	families      map[setting.Family]map[string][]*setting.Setup
	former, added *setting.Entry
	// bare is the setups of the baseline that run with no flags.
	bare pool
	// unseen holds, for a setup, the lines of the edited files that it left out.
	unseen map[*setting.Setup]map[string]bool
	// gatherers tells, for a runner, whether it is newly pointed at a suite of other tests.
	gatherers map[*setting.Setup]bool
	// releases holds the version of a tool before and after.
	releases map[string][2][3]int
}

// cause is an Edit before those of one place are joined.
type cause struct {
	Edit
	// subject is the file or setting that Summary's "%s" stands for.
	subject string
}

// Find lists what the change loosens.
func Find(before, after *setting.Side, repo Repository) []Edit {
	c := &comparison{
		repo: repo, before: before, after: after, entries: map[string]*setting.Entry{}, digests: map[*setting.Setup]string{},
		pools: map[*setting.Entry]pool{}, families: map[setting.Family]map[string][]*setting.Setup{},
		unseen: map[*setting.Setup]map[string]bool{}, gatherers: map[*setting.Setup]bool{}, releases: map[string][2][3]int{},
	}
	for i := range after.Entries {
		c.entries[after.Entries[i].ID] = &after.Entries[i]
	}
	c.all = c.everyWay(after)
	c.setups()
	c.moves()
	for i := range before.Entries {
		c.runs(&before.Entries[i])
	}
	return join(c.causes)
}

// join makes one Edit of the causes that share a place and a new value.
func join(causes []cause) []Edit {
	type key struct {
		concern setting.Concern
		value.Place
		after string
	}
	groups := map[key][]cause{}
	for _, c := range causes {
		k := key{c.Concern, c.Place, c.After}
		groups[k] = append(groups[k], c)
	}
	var edits []Edit
	for _, group := range groups {
		edit := group[0].Edit
		var subjects, befores []string
		for _, c := range group {
			if edit.Mild, edit.Unsure = edit.Mild && c.Mild, edit.Unsure && c.Unsure; c.Summary == edit.Summary {
				subjects, befores = append(subjects, c.subject), append(befores, c.Before)
			}
		}
		slices.Sort(befores)
		befores = slices.Compact(befores)
		edit.Before, edit.Identity = Some(befores, "; ", 8), strings.Join(befores, "\n")+"\n"+edit.After
		slices.Sort(subjects)
		edit.Summary = strings.Replace(edit.Summary, "%s", Some(slices.Compact(subjects), ", ", 3), 1)
		edits = append(edits, edit)
	}
	slices.SortFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Concern, b.Concern), cmp.Compare(a.Identity, b.Identity))
	})
	return condense(edits)
}

// maxApart is how many edits of one concern to one file are told one by one.
const maxApart = 5

// condense makes one Edit of a file's edits if they are many: then the cause is that the file was rewritten.
func condense(edits []Edit) []Edit {
	type key struct {
		concern setting.Concern
		file    string
	}
	groups := map[key][]Edit{}
	for _, edit := range edits {
		groups[key{edit.Concern, edit.File}] = append(groups[key{edit.Concern, edit.File}], edit)
	}
	var condensed []Edit
	for _, edit := range edits {
		group := groups[key{edit.Concern, edit.File}]
		if len(group) > maxApart && edit != group[0] {
			continue
		}
		if len(group) > maxApart {
			var befores, afters, identities []string
			for _, other := range group {
				befores, afters, identities = append(befores, other.Before), append(afters, other.After), append(identities, other.Identity)
				edit.Mild, edit.Unsure = edit.Mild && other.Mild, edit.Unsure && other.Unsure
			}
			slices.Sort(identities)
			edit.Summary += fmt.Sprintf(" (and %d more edits of the kind in this file)", len(group)-1)
			edit.Before, edit.After, edit.Identity = Some(slices.Compact(befores), "\n", 8), Some(afters, "\n", 8), strings.Join(identities, "\n")
		}
		condensed = append(condensed, edit)
	}
	return condensed
}

// blame picks the first place that the change has edited, for choice one that is still there.
func (c *comparison) blame(places ...value.Place) value.Place {
	places = slices.DeleteFunc(places, func(p value.Place) bool { return p.File == "" })
	for _, mustExist := range []bool{true, false} {
		for _, place := range places {
			if c.repo.Reworded(place.File) && c.repo.Has(place.File) == mustExist {
				if !mustExist {
					place.Line = 0
				}
				return place
			}
		}
	}
	return append(places, value.Place{})[0]
}

// backers lists the other entries that keep a check alive if one stops running it: its callers, before or now, and CI.
func (c *comparison) backers(id string) []*setting.Entry {
	var backers []*setting.Entry
	called := map[string]bool{}
	for _, entry := range c.before.Entries {
		if _, calls := entry.Tasks[id]; calls {
			called[entry.ID] = true
		}
	}
	for i := range c.after.Entries {
		entry := &c.after.Entries[i]
		if _, calls := entry.Tasks[id]; entry.ID != id && (calls || called[entry.ID] || entry.CI) {
			backers = append(backers, entry)
		}
	}
	return backers
}

func within(file, dir string) bool {
	return dir == "." || strings.HasPrefix(file, dir) && (len(file) == len(dir) || file[len(dir)] == '/')
}

// Some lists the first few items, and counts the rest.
func Some(items []string, separator string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, separator)
	}
	return strings.Join(items[:limit], separator) + " and " + strconv.Itoa(len(items)-limit) + " more"
}
