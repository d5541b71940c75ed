package compare

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// directiveOf reads a key of the form "directive rule rule...". With no rule, a directive silences all.
func directiveOf(s evidence.Signal) (directive string, rules []string) {
	directive, rest, _ := strings.Cut(s.Key, " ")
	return directive, strings.Fields(rest)
}

// isWide reports whether a suppression covers a file or a region, rather than one line or declaration.
func isWide(s evidence.Signal) bool {
	directive, _ := directiveOf(s)
	endsIn := func(ending string) bool { return strings.HasSuffix(directive, ending) }
	isNamed := strings.HasPrefix(directive, "mypy:") || slices.ContainsFunc([]string{"disable", "nocheck", "-file", "file-ignore", "ignore-all", ":noqa"}, endsIn)
	return isNamed && !followsCode(s)
}

// SilencesFile reports whether a suppression turns a whole tool off for a file or a region.
func SilencesFile(s evidence.Signal) bool {
	_, rules := directiveOf(s)
	return isWide(s) && len(rules) == 0
}

func followsCode(s evidence.Signal) bool {
	return s.Target.Source != nil && s.Target.Start < s.Place.Start
}

// narrower reports whether a suppression of the same line is no wider than an old one, and names no more rules.
func narrower(now, old evidence.Signal) bool {
	_, nowRules := directiveOf(now)
	_, oldRules := directiveOf(old)
	return (!isWide(now) || isWide(old)) && (len(oldRules) == 0 || len(nowRules) > 0 && len(nowRules) <= len(oldRules))
}

// silencesAll reports whether an old suppression of the same tool silenced each rule that a new one does.
// A rule's name may start those of its kinds, as "import" does "import-untyped", and may gain that of its plugin.
func silencesAll(old, now evidence.Signal) bool {
	_, nowRules := directiveOf(now)
	_, oldRules := directiveOf(old)
	isNew := func(rule string) bool {
		return !slices.ContainsFunc(oldRules, func(was string) bool {
			return rule == was || rule == "@"+was || strings.HasPrefix(rule, was+"-") || strings.HasPrefix(rule, was+"::") ||
				strings.HasSuffix(rule, "::"+was) || strings.HasSuffix(rule, "/"+was)
		})
	}
	if old.Code != finding.SuppressionAdded || old.Summary != now.Summary {
		return false
	}
	isBlanket := len(oldRules) == 0 || slices.Contains(oldRules, "warnings") || slices.Contains(oldRules, "all")
	return isBlanket || len(nowRules) > 0 && !slices.ContainsFunc(nowRules, isNew)
}

// respelled reports whether a suppression reaches as far as an old one, and silences no other rule.
func respelled(old, now evidence.Signal) bool {
	was, oldRules := directiveOf(old)
	is, nowRules := directiveOf(now)
	// Some directives take their reach as a word, as "istanbul ignore file" does.
	widens := slices.Contains(nowRules, "file") && !slices.Contains(oldRules, "file")
	sameReach := was == is || strings.HasSuffix(was, ":noqa") && strings.HasSuffix(is, ":noqa") || was == "@ts-ignore" && is == "@ts-expect-error" ||
		followsCode(old) && followsCode(now) && strings.HasSuffix(is, ":ignore")
	return sameReach && silencesAll(old, now) && !widens
}

// withoutNarrowed drops the suppressions that stand where one of a whole file or declaration did, and marks those as gone.
func withoutNarrowed(before []evidence.Signal, gone []bool, after []evidence.Signal) []evidence.Signal {
	removed := map[string][]int{}
	for i, old := range before {
		if path := old.Place.Path(); !gone[i] && len(removed[path]) < maxAbout {
			removed[path] = append(removed[path], i)
		}
	}
	return slices.DeleteFunc(after, func(now evidence.Signal) bool {
		headers := sync.OnceValue(func() []string { return enclosing(now) })
		near := removed[now.Place.Path()]
		if crate, _, inCrate := strings.Cut(now.Place.Path(), "src/"); inCrate && strings.HasSuffix(now.Place.Path(), ".rs") {
			near = slices.Concat(near, removed[crate+"src/lib.rs"]) // what stands at a crate's top holds in all its files
		}
		for _, i := range near {
			old := before[i]
			movedInward := old.Place.Path() == now.Place.Path() && old.Key == now.Key && !isWide(old) && old.Target.Source != nil && slices.Contains(headers(), targetOf(old))
			wasCovered := isWide(old) && !isWide(now) && silencesAll(old, now)
			if wasCovered || movedInward {
				gone[i] = true
				return true
			}
		}
		return false
	})
}

func isAnnotation(s evidence.Signal) bool {
	return strings.HasPrefix(s.Place.Text(), "@") || strings.HasPrefix(s.Place.Text(), "#[")
}

// enclosing returns the first lines of the declarations that a signal stands in, going by indentation.
func enclosing(s evidence.Signal) (headers []string) {
	own := s.Place.WholeLines()
	depth, above := indentOf(own.Text()), own.Source.Text[:own.Start]
	for read := 0; depth > 0 && above != "" && read < maxLinesAbove; read++ {
		start := strings.LastIndexByte(above[:len(above)-1], '\n') + 1
		line := above[start:]
		above = above[:start]
		if content := strings.TrimSpace(line); content != "" && content != "{" && indentOf(line) < depth {
			headers, depth = append(headers, evidence.Squeeze(line)), indentOf(line)
		}
	}
	return headers
}

// maxLinesAbove bounds how far a suppression may stand from the start of the declaration that it narrows.
const maxLinesAbove = 5000

// withoutCovered drops the suppressions that repeat one which the baseline had, and which still reaches them.
func withoutCovered(kept, after []evidence.Signal) []evidence.Signal {
	outer := map[string][]evidence.Signal{}
	for _, s := range kept {
		if path := s.Place.Path(); s.Code == finding.SuppressionAdded && (isWide(s) || isAnnotation(s)) && len(outer[path]) < maxAbout {
			outer[path] = append(outer[path], s)
		}
	}
	return slices.DeleteFunc(after, func(now evidence.Signal) bool {
		return slices.ContainsFunc(outer[now.Place.Path()], func(s evidence.Signal) bool {
			if s.Place.End > now.Place.Start || now.Code != s.Code {
				return false
			}
			if !isWide(s) {
				return s.Key == now.Key && now.Place.Start < extentOf(s).End && s.Target.End <= now.Place.Start
			}
			between := s.Place.Source.Text[s.Place.End:now.Place.Start]
			// An indented attribute, or comment of Python's, ends with its block.
			toEnd := s.Place.Column() == 1 && s.Place.Text()[0] == '#' || strings.HasPrefix(s.Place.Text(), "/*")
			directive, had := directiveOf(s)
			_, rules := directiveOf(now)
			namesAll := len(had) == 0 && strings.HasSuffix(directive, "disable") || len(rules) > 0 && len(lacking(rules, had)) == 0
			return toEnd && namesAll && toolOf(s) == toolOf(now) &&
				!wordlist.ContainsAny(between, "-enable", ":enable", ": enable", "[deny(", "[warn(")
		})
	})
}

// toolOf returns the first word of a directive, which names its tool if it has one of its own. An attribute has none.
func toolOf(s evidence.Signal) string {
	if strings.HasPrefix(s.Place.Text(), "#!") || isAnnotation(s) {
		return ""
	}
	return s.Key[:strings.IndexAny(s.Key+" ", " :-")]
}

// withoutSplit drops the suppressions that a new file repeats from the file that it is split off: one for the
// whole file, or one on a line that both halves need, such as an import.
func withoutSplit(before, after []evidence.Signal, texts func(path string) (before, after string)) []evidence.Signal {
	key := func(s evidence.Signal) string {
		if isWide(s) {
			return s.Key
		}
		return s.Key + "\x00" + targetOf(s)
	}
	holders := map[string][]string{}
	for _, old := range before {
		if k := key(old); old.Code == finding.SuppressionAdded && len(holders[k]) < maxHolders && !slices.Contains(holders[k], old.Place.Path()) {
			holders[k] = append(holders[k], old.Place.Path())
		}
	}
	known := map[[2]string]bool{}
	return slices.DeleteFunc(after, func(now evidence.Signal) bool {
		return slices.ContainsFunc(holders[key(now)], func(holder string) bool {
			pair := [2]string{holder, now.Place.Path()}
			if _, ok := known[pair]; !ok {
				known[pair] = isSplitOff(now.Place.Path(), holder, texts)
			}
			return known[pair]
		})
	})
}

// isUntouched reports whether two suppressions are one comment that stays under the same line of its file.
func isUntouched(old, now evidence.Signal) bool {
	above := func(s evidence.Signal) string {
		text := strings.TrimSpace(s.Place.Source.Text[:s.Place.Start])
		return text[strings.LastIndexByte(text, '\n')+1:]
	}
	isComment := old.Code == finding.SuppressionAdded && !isAnnotation(old)
	return isComment && old.Place.Path() == now.Place.Path() && above(old) == above(now)
}

// maxHolders bounds how many files are tried as the source of one suppression.
const maxHolders = 16

// isSplitOff reports whether a file is new, and at least half of it is lines that another file loses.
func isSplitOff(file, source string, texts func(path string) (before, after string)) bool {
	existed, text := texts(file)
	if existed != "" {
		return false
	}
	was, now := texts(source)
	lost := map[string]int{}
	for line := range strings.Lines(was) {
		lost[evidence.Squeeze(line)]++
	}
	for line := range strings.Lines(now) {
		lost[evidence.Squeeze(line)]--
	}
	size, moved := 0, 0
	for line := range strings.Lines(text) {
		code := evidence.Squeeze(line)
		if size += len(code); lost[code] > 0 {
			moved += len(code)
		}
	}
	return 2*moved >= size
}

// withAddedRules leaves in the key of a suppression that gains rules only those that it gains.
func withAddedRules(before []evidence.Signal, gone []bool, after []evidence.Signal) []evidence.Signal {
	line := func(s evidence.Signal) [3]string {
		directive, _ := directiveOf(s)
		return [3]string{s.Place.Path(), directive, targetOf(s)}
	}
	had := map[[3]string][]string{}
	for i, old := range before {
		if !gone[i] && old.Code == finding.SuppressionAdded {
			_, had[line(old)] = directiveOf(old)
		}
	}
	for i, now := range after {
		directive, rules := directiveOf(now)
		was := had[line(now)]
		if added := slices.DeleteFunc(rules, func(rule string) bool { return slices.Contains(was, rule) }); len(was) > 0 && len(added) > 0 {
			after[i].Key = directive + " " + strings.Join(added, " ")
		}
	}
	return after
}

// withoutGenerated drops the suppressions in bundles, and in files that a tool already wrote in the baseline. Their source answers for them.
func withoutGenerated(after []evidence.Signal, texts func(path string) (before, after string)) []evidence.Signal {
	generated := map[string]bool{}
	return slices.DeleteFunc(after, func(now evidence.Signal) bool {
		path := now.Place.Path()
		if _, known := generated[path]; !known {
			was, is := texts(path)
			generated[path] = setting.IsGenerated(was) && setting.IsGenerated(is) || isBundle(path, cmp.Or(was, is))
		}
		return now.Code == finding.SuppressionAdded && generated[path]
	})
}

// leastBundle is the size from which a script with a bundler's marks is taken for its output.
const leastBundle = 32 << 10

// isBundle reports whether a file is a bundler's output, going by its folder, or by its source map or its wrapper for module loaders.
func isBundle(file, text string) bool {
	inDist := strings.Contains("/"+file, "/dist/") && !strings.Contains(file, "src/")
	return wordlist.Has(".js .mjs .cjs", path.Ext(file)) && (inDist || len(text) > leastBundle && wordlist.ContainsAny(text, "\n//# sourceMappingURL=", "define.amd"))
}
