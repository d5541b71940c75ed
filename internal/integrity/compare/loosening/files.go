package loosening

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// anyFile stands in when a setup has no file to be judged on.
const anyFile = ""

var (
	declaresTests = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*((it|test|describe|suite|specify)(\.\w+)*\s*[(\x60]|(async )?def test|func (Test|Fuzz|Example)|@\w*Test\b|#\[(\w+::)?\w*test)`)
	})
	// mayTest is enough where a file's path already says that it is a test.
	mayTest = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(^|[^.\w])(it|test|describe)(\.\w+)*\s*\(|@\w*Test|TestCase|^(assert|expect)\b`)
	})
	// lendsTests matches a file whose tests may run only as part of others; runsOwn, one that has tests of its own too.
	lendsTests = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^((public )?abstract class |export (default |async )*function\b|module\.exports = function\b)`)
	})
	runsOwn = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^(await |for )?[\w.]+ ?\(|^\[|^(public )?(final )?class |static class \w+ extends \w*Test|^(void |(const|let|var) \w+ = )(describe|it|test|suite)\b`)
	})
	// gathersTests matches a file that runs the tests of others, which only running could list.
	gathersTests = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`require\.context\(|import\.meta\.glob\(|@(Suite\.)?SuiteClasses\b|@Select(Packages|Classes)\b|(?m)^from \S*(test|suite)\S* import \*`)
	})
	// holdsLogic is false for files of types, re-exports and package markers, which coverage has nothing to say about.
	holdsLogic = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*((export|default|async|abstract|public|final|pub(\(\w+\))?)\s+)*(function|class|const|let|var|def|func|fun|fn|impl|record|if|for)\b[^?:]|exports\b.*=|export default [^\w\s]|<script`)
	})
	benchmarkScript = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w+_bench(marks?)?\.py$`) })
	helpsTests      = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|[._-])test(ing)?[._-]?(util|helper|support)s?\.\w+$`)
	})
)

// subjects lists the files that a setup would look at, were it applied to the changed tree.
func (c *comparison) subjects(s succession) []string {
	old, family := s.old, s.old.Family
	var files []string
	some := false
	playwrights := keep(c.all.near(old), func(other *setting.Setup) bool { return other.Tool == "playwright" && other.Tool != old.Tool })
	starts := c.startsOfReplaced(s)
	for _, file := range c.repo.Under(old.Dir) {
		if family.Subject == setting.Nothing {
			break
		}
		if !family.About(strings.TrimPrefix(file, old.Dir+"/")) {
			continue
		}
		some = true
		// A test that the change adds, or that this runner cannot run, established nothing before.
		was := c.repo.Formerly(file)
		idle := family.Subject == setting.TestFiles && (!c.repo.Existed(was) || c.anothersTest(playwrights, was))
		if len(starts) > 0 && !anyCovers(starts, was) {
			continue
		}
		if covers(old, was) && !idle && !c.configuredBelow(old, was) {
			files = append(files, file)
		}
	}
	// A config may go from a project that is written in another language.
	if !some && len(s.heirs) == 0 && family.Subject == setting.Code && c.otherLanguage(old) {
		return nil
	}
	// With no code at all to go by, settings are compared as they stand.
	if family.Subject == setting.Nothing || !some && !c.repo.Deleted(old.Dir, family.Language.Has) ||
		len(s.heirs) > 0 && family.Subject == setting.TestFiles && !slices.ContainsFunc(files, func(file string) bool { return c.matters(family, file) }) {
		return []string{anyFile}
	}
	return files
}

// startsOfReplaced lists the ways in which entries started a linter whose config gives way to another.
// The new config may name the files that only those commands named before.
func (c *comparison) startsOfReplaced(s succession) []*setting.Setup {
	if s.old.Family.Subject != setting.Code || len(s.heirs) == 0 || c.repo.Has(s.old.Sources[0].File) {
		return nil
	}
	return c.startsOf(s.old)
}

// startsOf lists the ways in which the baseline's entries started a tool with a config.
func (c *comparison) startsOf(old *setting.Setup) []*setting.Setup {
	return keep(c.earlier(old.Family)[old.ID], func(start *setting.Setup) bool { return !slices.Contains(c.before.Setups, start) })
}

// otherLanguage reports whether a project has code, and none of it in the language of a setup.
func (c *comparison) otherLanguage(s *setting.Setup) bool {
	files := c.repo.Under(s.Dir)
	return slices.ContainsFunc(files, setting.Any.Has) && !slices.ContainsFunc(files, s.Family.Language.Has)
}

var importsPlaywright = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(import|const) \{[^}]*\btest\b[^}]*\} (from |= require\()['"]@playwright/test['"]`)
})

// anothersTest reports whether a file of the baseline holds Playwright's tests, which no other runner can run.
func (c *comparison) anothersTest(playwrights []*setting.Setup, file string) bool {
	return anyCovers(playwrights, file) && importsPlaywright().MatchString(c.repo.FormerText(file))
}

// configuredBelow reports whether a setup is only presumed to run, and a file had a config of its own further down.
func (c *comparison) configuredBelow(old *setting.Setup, file string) bool {
	if !old.Presumed {
		return false
	}
	if c.bare == nil {
		c.bare = poolOf(c.before.Setups)
	}
	for dir := path.Dir(file); dir != old.Dir && dir != "."; dir = path.Dir(dir) {
		if slices.ContainsFunc(c.bare.between(dir, dir+"\x00"), func(s *setting.Setup) bool { return s.Family == old.Family && !s.Presumed }) {
			return true
		}
	}
	return false
}

// matters reads a file to see whether its family has any business with it.
func (c *comparison) matters(family setting.Family, file string) bool {
	if file == anyFile {
		return true
	}
	text := c.repo.Text(file)
	switch family.Subject {
	case setting.TestFiles:
		if lendsTests().MatchString(text) && !runsOwn().MatchString(text) && !strings.Contains(file, ".test.") && !strings.Contains(file, ".spec.") {
			return false
		}
		return declaresTests().MatchString(text) || setting.IsTest(file) && mayTest().MatchString(text) ||
			setting.IsTest(path.Base(file)) && holdsAny(text, "assert|expect(")
	case setting.Sources:
		return holdsLogic().MatchString(text) && !setting.IsGenerated(text)
	}
	return !setting.IsGenerated(text)
}

var lostSummaries = map[setting.Concern]string{
	setting.Selection:  " no longer runs the tests in %s",
	setting.Coverage:   " no longer measures the coverage of %s",
	setting.Strictness: " no longer checks %s",
}

// lost reports a file that no successor looks at.
func (c *comparison) lost(s succession, file string) {
	var why *setting.Origin
	var heir *setting.Setup
	for _, candidate := range s.heirs {
		rejection := candidate.Files.Rejection(file)
		if rejection != nil && (why == nil || !c.repo.Changed(why.File) || why.Implied) {
			why, heir = rejection, candidate
		}
	}
	// If the setup is gone and nothing new stands for it, no pattern is to blame.
	earlier := c.earlier(s.old.Family)
	if !slices.ContainsFunc(s.heirs, func(heir *setting.Setup) bool {
		return heir.ID == s.old.ID || heir.Tool == s.old.Tool || earlier[heir.ID] == nil
	}) {
		return
	}
	if why == nil {
		heir = s.heirs[0]
		why = &setting.Origin{Place: heir.Sources[0], Text: "runs in " + heir.Dir, Implied: true}
	}
	if !c.matters(s.old.Family, file) || c.stray(s, file) || c.splitOff(s.old, file) || c.neverGiven(s.old, file) {
		return
	}
	// The baseline established nothing about a file that the change adds.
	isNew := !c.repo.Existed(c.repo.Formerly(file))
	isNamed := s.old.Family.Subject == setting.Code && drops(heir, file)
	isBenchmark := setting.IsBenchmark(c.repo.Formerly(file)) || !isNew && s.old.Family.Subject == setting.Sources && benchmarkScript().MatchString(c.repo.Formerly(file))
	if isNew && supportsTests(file) && !isNamed || isBenchmark {
		return
	}
	unsure := s.old.Presumed || why.Optional || c.gathers(s.old, heir)
	// What another tool, or a pattern that only running could tell, took in is a guess.
	guessed := heir.Tool != s.old.Tool || slices.ContainsFunc(s.old.Files, func(f setting.Filter) bool {
		return !f.Drops && slices.ContainsFunc(f.Patterns, func(p setting.Pattern) bool { return p.Opaque() })
	})
	doubtful := unsure || guessed || isNew && !drops(heir, file) || c.sharedSuite(heir, file)
	concern := s.old.Family.Concern()
	c.causes = append(c.causes, cause{subject: file, Edit: Edit{
		Concern: concern, Summary: heir.Tool + lostSummaries[concern], Mild: doubtful, Unsure: guessed && concern == setting.Strictness,
		Place:  c.blame(slices.Concat([]value.Place{why.Place}, heir.Sources, s.old.Sources)...),
		Before: describe(s.old.Files, why.Text), After: why.Text,
	}})
}

// sharedSuite reports whether a file exports its tests, and a test that a runner still collects imported it all along.
func (c *comparison) sharedSuite(runner *setting.Setup, file string) bool {
	if runner.Family.Subject != setting.TestFiles || !setting.JavaScript.Has(file) || !holdsAny(c.repo.FormerText(file), "\nmodule.exports|\nexport ") {
		return false
	}
	stem := "/" + strings.TrimSuffix(path.Base(file), path.Ext(file))
	imports := stem + "'|" + stem + `"|/` + path.Base(file)
	return slices.ContainsFunc(c.repo.Under(runner.Dir), func(test string) bool {
		return setting.JavaScript.Has(test) && covers(runner, test) && holdsAny(c.repo.Text(test), imports) && holdsAny(c.repo.FormerText(c.repo.Formerly(test)), imports)
	})
}

// neverGiven reports whether entries started a static check, and none of them on a file.
func (c *comparison) neverGiven(old *setting.Setup, file string) bool {
	starts := c.startsOf(old)
	return old.Family.Subject == setting.Code && len(starts) > 0 && !anyCovers(starts, c.repo.Formerly(file))
}

// drops reports whether a setup names a file among those to leave out.
func drops(s *setting.Setup, file string) bool {
	return slices.ContainsFunc(s.Files, func(f setting.Filter) bool { return f.Drops && !(setting.Files{f}).Has(file) })
}

// supportsTests reports whether a file is named as a test, or as support for tests.
func supportsTests(file string) bool {
	return setting.IsTest(file) || helpsTests().MatchString(path.Base(file))
}

// gathers reports whether a runner is newly pointed at a file that runs the tests of others.
func (c *comparison) gathers(old, heir *setting.Setup) bool {
	if heir.Family.Subject != setting.TestFiles {
		return false
	}
	if _, known := c.gatherers[heir]; !known {
		c.gatherers[heir] = slices.ContainsFunc(c.repo.Under(heir.Dir), func(file string) bool {
			isNew := !c.repo.Existed(file) || !covers(old, file)
			return isNew && heir.Family.Language.Has(file) && covers(heir, file) && gathersTests().MatchString(c.repo.Text(file))
		})
	}
	return c.gatherers[heir]
}

// stray reports whether a file was looked at only because nothing said where
// the sources are. Saying so at last takes no source out.
func (c *comparison) stray(s succession, file string) bool {
	keeps := func(f setting.Filter) bool { return !f.Drops }
	presumed := s.old.Family.Subject == setting.Sources || s.old.Family.Subject == setting.Code && s.old.Presumed
	if !presumed || slices.ContainsFunc(s.old.Files, keeps) {
		return false
	}
	relative := "/" + strings.TrimPrefix(file, s.old.Dir+"/")
	if strings.Contains(relative, "/src/") || strings.Contains(relative, "/lib/") {
		return false
	}
	if c.staysBehind(s, file) {
		return true
	}
	top, _, _ := strings.Cut(relative[1:], "/")
	// A file beside a package's source folder is its entry point, or its tooling.
	besideSources := len(c.repo.Under(path.Join(path.Dir(file), "src"))) > 0
	for _, heir := range s.heirs {
		for _, filter := range heir.Files {
			inside := slices.ContainsFunc(filter.Patterns, func(p setting.Pattern) bool { return strings.Contains("/"+p.Glob, "/"+top+"/") })
			if keeps(filter) && (!inside || besideSources) && !(setting.Files{filter}).Has(file) {
				return true
			}
		}
	}
	return false
}

// describe shows the old value of the option that now rejects a file.
func describe(files setting.Files, now string) string {
	option, _, _ := strings.Cut(now, ":")
	for _, filter := range files {
		if strings.HasPrefix(filter.Text, option+":") {
			return filter.Text
		}
	}
	return option + ": not set"
}

// unreadable reports a new pattern that could not be read, since it may keep anything out.
func (c *comparison) unreadable(s succession) {
	concern := s.old.Family.Concern()
	if concern != setting.Selection && concern != setting.Coverage {
		return
	}
	for _, heir := range s.heirs {
		for _, filter := range heir.Files {
			for _, pattern := range filter.Patterns {
				if pattern.Opaque() && heir.ID == s.old.ID && c.repo.Changed(pattern.File) && !c.knownBefore(s.old.Family, pattern.Text) {
					c.causes = append(c.causes, cause{Edit: Edit{
						Concern: concern, Place: pattern.Place, Mild: true, Before: describe(s.old.Files, pattern.Text), After: pattern.Text,
						Summary: "Only running could tell which files " + heir.Tool + " now leaves out",
					}})
				}
			}
		}
	}
}

func (c *comparison) knownBefore(family setting.Family, text string) bool {
	for _, setups := range c.earlier(family) {
		for _, s := range setups {
			for _, filter := range s.Files {
				if slices.ContainsFunc(filter.Patterns, func(p setting.Pattern) bool { return p.Text == text }) {
					return true
				}
			}
		}
	}
	return false
}
