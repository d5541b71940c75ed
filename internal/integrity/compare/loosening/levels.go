package loosening

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// cohort is files that the same settings apply to, before and after.
type cohort struct {
	files      []string
	successors []*setting.Setup
}

// view is a setup's settings for one file.
type view struct {
	setup *setting.Setup
	// named holds the position of the last setting of each name; open lists those that stand for many.
	named map[string]int
	open  []int
}

func viewOf(s *setting.Setup, file string) view {
	v := view{setup: s, named: map[string]int{}}
	for i, option := range s.Settings {
		if file == anyFile || option.Where.Has(file) {
			if v.named[option.Name] = i; strings.HasSuffix(option.Name, "*") {
				v.open = append(v.open, i)
			}
		}
	}
	return v
}

// get returns the setting in force for a name, or nil.
func (v view) get(name string) *setting.Setting {
	var found *setting.Setting
	last, ok := v.named[name]
	if ok {
		found = &v.setup.Settings[last]
	}
	for _, i := range v.open {
		option := &v.setup.Settings[i]
		if option.Answers(name) && (found == nil || found.Assumed && !option.Assumed || i > last && found.Assumed == option.Assumed) {
			found, last = option, i
		}
	}
	return found
}

// newPreset reports whether v takes name from a preset that old did not use.
func (v view) newPreset(name string, old view) bool {
	return slices.ContainsFunc(v.open, func(i int) bool {
		preset := &v.setup.Settings[i]
		return preset.Assumed && preset.Answers(name) &&
			!slices.ContainsFunc(old.open, func(j int) bool { return old.setup.Settings[j].Text == preset.Text })
	})
}

var levelSummaries = map[setting.Concern]string{
	setting.Failure:    " can now pass where it failed: %s",
	setting.Selection:  " now runs fewer tests: %s",
	setting.Coverage:   " now demands less coverage: %s",
	setting.Strictness: " is less strict: %s",
	setting.Patience:   " now gives tests more time or more tries: %s",
	setting.Subjects:   " now gives tests a double in place of %s",
	setting.Budget:     " now allows a larger size: %s",
}

// levels reports each setting that is looser in every successor.
func (c *comparison) levels(s succession, group cohort) {
	old := viewOf(s.old, c.repo.Formerly(group.files[0]))
	names := maps.Clone(old.named)
	var views []view
	for _, successor := range group.successors {
		views = append(views, viewOf(successor, group.files[0]))
		maps.Copy(names, views[len(views)-1].named)
	}
	if len(views) == 0 {
		views = []view{{setup: &setting.Setup{Tool: s.old.Tool, Sources: []value.Place{s.place}}}}
	}
	affected := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		was := old.get(name)
		if was == nil || was.Strictest() == 0 || slices.ContainsFunc(views, func(v view) bool { return upholds(v, old, name) }) {
			continue
		}
		if c.moot(was) || c.allowedInSource(s.old, name) {
			continue
		}
		now := cmp.Or(views[0].get(name), &setting.Setting{Assumed: true})
		if was.Assumed && c.ofNewPlugin(now) {
			continue
		}
		needle := cmp.Or(now.Needle, was.Needle)
		if _, known := affected[needle]; !known {
			affected[needle] = c.affects(s.old.Family, group.files, needle)
		}
		// A default goes with its tool. And where there is no test, passing with none is honest.
		if !affected[needle] || len(group.successors) == 0 && was.Implied || group.files[0] == anyFile && now.Mild && now.Concern == setting.Failure {
			continue
		}
		lowered := c.lowered(s, views[0].setup, name, was, now)
		lowered.Unsure = was.Concern == setting.Strictness && now.Name == name && !now.Implied && c.mayBring(old, views[0], name) ||
			was.Concern == setting.Strictness && c.firstGiven(s.old, group.files) || warningLeftToPreset(old, was, now)
		lowered.Features, lowered.Tests = strings.Join(now.Features, " "), group.files[0]
		lowered.Mild = lowered.Mild || strings.HasPrefix(name, setting.ExcludedLines) && c.excludesNoMore(s.old, group.files, needle)
		c.causes = append(c.causes, lowered)
	}
}

// firstGiven reports whether the change first gives some files to a static check. An unknown command beside it may have checked them.
func (c *comparison) firstGiven(old *setting.Setup, files []string) bool {
	if slices.ContainsFunc(files, func(file string) bool { return !c.neverGiven(old, file) }) {
		return false
	}
	for i := range c.before.Entries {
		if entry := &c.before.Entries[i]; !entry.CI && len(entry.Opaque) > 0 && hasID(c.pool(entry), old.ID) {
			return false
		}
	}
	return slices.ContainsFunc(started(c.all.near(old), c.after), func(s *setting.Setup) bool { return s.Tool == old.Tool && covers(s, files[0]) })
}

// started leaves out the setup with no flags of each config that an entry starts.
func started(setups []*setting.Setup, side *setting.Side) []*setting.Setup {
	starts := keep(setups, func(s *setting.Setup) bool { return !slices.Contains(side.Setups, s) })
	return append(keep(setups, func(s *setting.Setup) bool { return !hasID(starts, s.ID) }), starts...)
}

// warningLeftToPreset reports whether an ESLint rule that could not fail the check is left to a preset that cannot be read.
func warningLeftToPreset(old view, was, now *setting.Setting) bool {
	limit := old.get("max-warnings")
	return old.setup.Tool == "eslint" && !was.Assumed && was.Level == 1 && wordlist.ContainsAny(was.Text, ": warn", `: ["warn"`, ": 1", ": [1") &&
		now.Assumed && now.Name != "" && (limit == nil || limit.Level == 0)
}

// excludesNoMore reports whether, in each file, a new pattern finds no more lines than lose their exclusion from coverage.
func (c *comparison) excludesNoMore(old *setting.Setup, files []string, needle string) bool {
	excluded := "pragma: no cover"
	for _, option := range old.Settings {
		if strings.HasPrefix(option.Name, setting.ExcludedLines) && option.Needle != "" {
			excluded += "|" + option.Needle
		}
	}
	count := func(text, needles string) (n int) {
		for line := range strings.Lines(text) {
			if holdsAny(line, needles) {
				n++
			}
		}
		return n
	}
	return needle != "" && !slices.ContainsFunc(files, func(file string) bool {
		text := c.repo.Text(file)
		return file == anyFile || holdsAny(text, needle) && count(text, excluded+"|"+needle) > count(c.repo.FormerText(c.repo.Formerly(file)), excluded)
	})
}

// moot reports whether a selection of packages need not be kept: each of them is judged by itself, or the one
// package's folder is gone. Neither is enough if the change adds a package, since the tests may have moved there.
func (c *comparison) moot(was *setting.Setting) bool {
	if was.Manifest == "" || !was.Itemized && len(c.repo.Under(path.Dir(was.Manifest))) > 0 {
		return false
	}
	return !slices.ContainsFunc(c.repo.Under("."), func(file string) bool {
		return path.Base(file) == path.Base(was.Manifest) && !c.repo.Existed(file)
	})
}

// ofNewPlugin reports whether a lint rule belongs to a plugin that the change first depends on, so that no preset had it on.
func (c *comparison) ofNewPlugin(rule *setting.Setting) bool {
	key, _, _ := strings.Cut(rule.Text, ":")
	plugin, _, inPlugin := strings.Cut(strings.TrimPrefix(key, "@"), "/")
	if !inPlugin || strings.Contains(c.repo.FormerText(rule.File), plugin+"/") {
		return false
	}
	found := false
	for _, file := range c.repo.Edited() {
		// A lock file shows a plugin that came with a preset.
		if name := path.Base(file); name == "package.json" || strings.Contains(name, "lock") {
			if dependsOn(c.repo.FormerText(file), plugin) {
				return false
			}
			found = found || dependsOn(c.repo.Text(file), plugin)
		}
	}
	return found
}

func dependsOn(manifest, plugin string) bool {
	return wordlist.ContainsAny(manifest, "eslint-plugin-"+plugin, "@"+plugin+"/eslint-plugin") || plugin == "typescript-eslint" && strings.Contains(manifest, plugin)
}

// upholds reports whether a successor demands as much as old did for one name.
func upholds(v, old view, name string) bool {
	was, now := old.get(name), v.get(name)
	switch peer := v.setup.Tool != old.setup.Tool; {
	case peer && (was.Concern == setting.Strictness || was.Implied && (now == nil || now.Implied)):
		// One linter's rules say nothing of another's, nor do defaults differ by anyone's choice.
		return true
	case now == nil && was.Concern == setting.Budget:
		return renamed(v, old, was)
	case now == nil:
		return was.Soft || changedPlugin(v, old, was)
	case was.Assumed && (now.Soft || now.Implied && now.Name == name && !strings.HasSuffix(name, "*") || now.Assumed || v.newPreset(name, old)):
		return true
	case now.Assumed:
		return was.Soft || v.newPreset(name, old) || changedPlugin(v, old, was)
	case math.IsNaN(was.Level) || math.IsNaN(now.Level):
		return was.Text == now.Text
	}
	const rounding = 1 - 1e-9
	return now.Level >= was.Level*rounding && now.Strictest() >= was.Strictest()*rounding || changedPlugin(v, old, was)
}

// changedPlugin reports whether a lint rule lives on under the same name in another plugin, or in the linter itself.
func changedPlugin(v, old view, was *setting.Setting) bool {
	if was.Concern != setting.Strictness || strings.HasSuffix(was.Name, "*") {
		return false
	}
	for name := range v.named {
		if _, had := old.named[name]; !had && path.Base(name) == path.Base(was.Name) && v.get(name).Level >= was.Level {
			return true
		}
	}
	return false
}

// renamed reports whether a budget lives on under a new name.
func renamed(v, old view, was *setting.Setting) bool {
	for name := range v.named {
		if old.get(name) == nil && v.get(name).Level >= was.Level {
			return true
		}
	}
	return was.Soft
}

func (c *comparison) affects(family setting.Family, files []string, needle string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		return (needle == "" || file == anyFile || holdsAny(file+c.repo.Text(file), needle)) && c.matters(family, file)
	})
}

// holdsAny reports whether a text holds one of the needles that "|" separates, whatever the case.
func holdsAny(text, needles string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(strings.Split(strings.ToLower(needles), "|"), func(needle string) bool { return strings.Contains(text, needle) })
}

func (c *comparison) lowered(s succession, heir *setting.Setup, name string, was, now *setting.Setting) cause {
	var places []value.Place
	if now.Assumed {
		text := "not set"
		if strings.HasPrefix(now.Text, "extends") {
			text += ", and what its presets say is not known"
		}
		now = &setting.Setting{Origin: setting.Origin{Text: text, Implied: true}}
	}
	if !now.Implied || now.File == was.File {
		places = append(places, now.Place)
	}
	for _, source := range heir.Sources {
		if source.File == was.File {
			places = append(places, source)
		}
	}
	places = slices.Concat(places, []value.Place{now.Place}, heir.Sources, []value.Place{was.Place}, s.old.Sources)
	// With no config left, the deleted one is the cause, whatever else has changed beside the command.
	if now.Implied && len(heir.Sources) == 1 && !c.repo.Has(was.File) {
		places = []value.Place{was.Place}
	}
	name, _, _ = strings.Cut(name, setting.Arm)
	subject := strings.ReplaceAll(strings.TrimRight(name, ":/* "), "|", "")
	subject = strings.TrimPrefix(subject, "double:")
	if option, _, named := strings.Cut(now.Text, ":"); named && (subject == "" || !now.Implied && (now.Concern == setting.Selection || now.Concern == setting.Failure)) {
		subject = option
	}
	place := c.blame(places...)
	// A project that moves away from its config is more often half moved than loosened.
	moved := heir.Dir != s.old.Dir && c.repo.Formerly(place.File) != place.File
	leftBehind := moved && now.Implied && !c.repo.Reworded(was.File)
	doubtful := leftBehind || math.IsNaN(was.Level) || math.IsNaN(now.Level) || now.Level == 0 && c.floorTakenUp(s.old, was)
	return cause{subject: cmp.Or(subject, was.Text), Edit: Edit{
		Concern: was.Concern, Place: place, Summary: heir.Tool + levelSummaries[was.Concern],
		Before: was.Text, After: now.Text, Mild: was.Mild || now.Mild || doubtful,
	}}
}

// floorTakenUp reports whether a tool of another kind, such as a service, gains a floor as high as one that is dropped.
func (c *comparison) floorTakenUp(old *setting.Setup, was *setting.Setting) bool {
	if was.Concern != setting.Coverage {
		return false
	}
	highest := func(s *setting.Setup) (level float64) {
		for _, option := range s.Settings {
			if option.Concern == setting.Coverage && !option.Implied && option.Level > level {
				level = option.Level
			}
		}
		return level
	}
	return slices.ContainsFunc(c.all, func(s *setting.Setup) bool {
		if s.Family == old.Family || !within(old.Dir, s.Dir) || highest(s) < was.Level {
			return false
		}
		return !slices.ContainsFunc(c.earlier(s.Family)[s.ID], func(e *setting.Setup) bool { return highest(e) >= highest(s) })
	})
}
