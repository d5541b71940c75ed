package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// NewSignals returns the signals that a change adds. One that moves or is split with its
// code, that narrows, or whose code is edited, is not new; one that is traded for another is.
// The texts function returns a file's text before and after the change.
func NewSignals(before, after []evidence.Signal, texts func(path string) (before, after string)) []evidence.Signal {
	gone, all, lines := make([]bool, len(before)), after, newLineCounts(texts)
	match := func(key func(evidence.Signal) string, alike func(old, now evidence.Signal) bool) {
		waiting := map[string][]int{}
		for i, old := range before {
			if k := string(old.Code) + "\x00" + key(old); !gone[i] {
				waiting[k] = append(waiting[k], i)
			}
		}
		after = slices.DeleteFunc(slices.Clone(after), func(now evidence.Signal) bool {
			k := string(now.Code) + "\x00" + key(now)
			candidates := waiting[k]
			at := slices.IndexFunc(candidates[:min(len(candidates), maxAbout)], func(i int) bool { return alike(before[i], now) })
			if at >= 0 {
				gone[candidates[at]], candidates[at] = true, candidates[0]
				waiting[k] = candidates[1:]
			}
			return at >= 0
		})
	}
	squeezed := map[string][2]string{}
	counted := map[evidence.Place][2]int{}
	occurrences := func(side int, s evidence.Signal) int {
		path := s.Place.Path()
		if _, ok := squeezed[path]; !ok {
			old, now := texts(path)
			squeezed[path] = [2]string{evidence.Squeeze(old), evidence.Squeeze(now)}
		}
		counts, known := counted[s.Place]
		if known {
			return counts[side]
		}
		if target := targetOf(s); target != "" {
			counts = [2]int{strings.Count(squeezed[path][0], target), strings.Count(squeezed[path][1], target)}
		}
		counted[s.Place] = counts
		return counts[side]
	}
	has := func(side int, s evidence.Signal) bool { return occurrences(side, s) > 0 }
	stays := func(s evidence.Signal) bool { return occurrences(1, s) >= max(1, occurrences(0, s)) }
	always := func(_, _ evidence.Signal) bool { return true }
	match(func(s evidence.Signal) string { return s.Place.Path() + "\x00" + s.Key + "\x00" + targetOf(s) }, always)
	kept, leaves := without(all, after), make([]bool, len(before))
	for i := range leaves {
		leaves[i] = !gone[i]
	}
	match(func(s evidence.Signal) string { return s.Key + "\x00" + targetOf(s) }, always)
	// The same line with a directive that silences no more: @ts-ignore to @ts-expect-error, or a rule fewer.
	match(func(s evidence.Signal) string { return s.Place.Path() + "\x00" + s.Summary }, func(old, now evidence.Signal) bool {
		return targetOf(old) == targetOf(now) && narrower(now, old)
	})
	// The likeliest pairs come first, so that what is left over is what is new.
	match(func(s evidence.Signal) string { return s.Place.Path() + "\x00" + s.Summary }, func(old, now evidence.Signal) bool {
		return silencesAll(old, now) && lines.edited(old, now)
	})
	match(func(s evidence.Signal) string { return s.Key }, func(old, now evidence.Signal) bool { return lines.edited(old, now) || lines.bodyMoves(old, now) })
	after = withoutNarrowed(before, gone, after)
	inPlace := func(old, now evidence.Signal) bool { return isUntouched(old, now) && !has(0, now) }
	traded := func(old, now evidence.Signal) bool {
		a, b := strings.TrimRight(targetOf(old), ",;"), strings.TrimRight(targetOf(now), ",;")
		// An annotation follows the code that needs it into a new declaration.
		follows := isWide(old) || isAnnotation(old) && !has(0, now) && sharesBody(old, now)
		elsewhere := !follows && !strings.Contains(a, b) && !strings.Contains(b, a)
		return old.Target.Source != nil && elsewhere && stays(old) && !inPlace(old, now) || isWide(now) && !isWide(old)
	}
	match(func(s evidence.Signal) string { return s.Place.Path() + "\x00" + s.Key }, func(old, now evidence.Signal) bool { return !traded(old, now) })
	match(func(s evidence.Signal) string { return s.Key }, func(old, now evidence.Signal) bool { return !traded(old, now) && !has(0, now) })
	// Code that is edited may need less silence than it did.
	match(func(s evidence.Signal) string { return s.Place.Path() + "\x00" + s.Summary }, func(old, now evidence.Signal) bool {
		return respelled(old, now) && !traded(old, now)
	})
	after = withoutCovered(kept, lines.withoutParts(before, after))
	after = withAddedRules(before, gone, withoutGenerated(withoutSplit(before, after, texts), texts))
	isOld := map[evidence.Place]bool{} // those for a whole file have one extent
	for i, now := range after {
		if now.Code != finding.SuppressionAdded {
			continue
		}
		extent := extentOf(now)
		if _, known := isOld[extent]; !known {
			isOld[extent] = lines.isOld(extent)
		}
		// A line may be wrapped to make room for its comment, and a declaration be edited further down.
		after[i].OnOldCode = isOld[extent] || len(targetOf(now)) > longestPunctuation && has(0, now) && occurrences(0, now) >= occurrences(1, now)
	}
	if len(after) > 0 {
		doubtShifted(before, all, after, leaves, func(old, now evidence.Signal) bool {
			return traded(old, now) && (!has(0, now) || !sameStatement(old, now))
		})
	}
	// New code may repeat a line that is already there. Each copy that the change adds accounts for one signal.
	copies := map[[2]string]int{}
	return slices.DeleteFunc(after, func(now evidence.Signal) bool {
		if !now.OldCodeOnly {
			return false
		}
		line, had := [2]string{now.Place.Path(), targetOf(now)}, occurrences(0, now)
		copies[line]++
		return had == 0 || had+copies[line] <= occurrences(1, now)
	})
}

// without returns the signals of a list that are not in another.
func without(all, some []evidence.Signal) []evidence.Signal {
	listed := make(map[evidence.Signal]bool, len(some))
	for _, s := range some {
		listed[s] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(s evidence.Signal) bool { return listed[s] })
}

func targetOf(s evidence.Signal) string {
	if s.Target.Source != nil {
		return evidence.Squeeze(s.Target.Text())
	}
	return evidence.Squeeze(s.Place.WholeLines().Text())
}
