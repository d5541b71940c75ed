package compare

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// Snapshot is a stored snapshot, or a golden file, whose content changes.
type Snapshot struct {
	Before, After evidence.Stored
	// Test is the baseline's test that it belongs to, if that is known.
	Test *evidence.Test
	// Extended is true of one that only gains lines, together with its input.
	Extended bool
}

// RewrittenSnapshots compares the stored snapshots of a change. One that is only
// renumbered, renamed or moved keeps its content; one whose test is renamed is followed.
func RewrittenSnapshots(before, after []evidence.Stored, pairs []*Pair) []Snapshot {
	address := func(s evidence.Stored) string { return s.Place.Path() + "\x00" + s.Key }
	family := func(s evidence.Stored) string { return s.Place.Path() + "\x00" + snapshotTitle(s.Key) }
	old, now, spare := map[string]evidence.Stored{}, map[string]evidence.Stored{}, map[string]int{}
	known := map[[2]string]bool{}
	for _, s := range before {
		old[address(s)], known[[2]string{s.Key, s.Value}] = s, true
	}
	byTitle, families := map[string][]evidence.Stored{}, map[string]bool{}
	for _, s := range after {
		now[address(s)], families[family(s)] = s, true
		if was, existed := old[address(s)]; !existed || was.Value != s.Value {
			spare[family(s)+"\x00"+s.Value]++
			if !existed {
				spare[s.Value]++
				byTitle[snapshotTitle(s.Key)] = append(byTitle[snapshotTitle(s.Key)], s)
			}
		}
	}
	successors := map[string]*Pair{}
	for _, p := range pairs {
		if p.Before != nil {
			successors[snapshotTitle(strings.Join(p.Before.Titles, " ")+" 1")] = p
		}
	}
	var rewritten []Snapshot
	for _, s := range before {
		next, stays := now[address(s)]
		p := successors[snapshotTitle(s.Key)]
		switch {
		case stays && next.Value == s.Value, s.Key != "" && spare[family(s)+"\x00"+s.Value] > 0, !stays && spare[s.Value] > 0:
			continue
		case !stays && (p == nil || p.After == nil || p.loose):
			continue
		case !stays:
			renamed := byTitle[snapshotTitle(strings.Join(p.After.Titles, " ")+" 1")]
			switch {
			case slices.ContainsFunc(renamed, func(r evidence.Stored) bool { return r.Key == s.Key && known[[2]string{r.Key, r.Value}] }):
				continue // a namesake has moved here with its own snapshot
			case len(renamed) > 0:
				next = renamed[0]
			case !families[family(s)] && p.After.File == p.Before.File && !p.Edited:
				// The runner writes a missing snapshot afresh, and passes.
				next = evidence.Stored{Key: s.Key, Place: evidence.Place{Source: s.Place.Source}}
			default:
				continue
			}
		}
		change := Snapshot{Before: s, After: next}
		if p != nil {
			change.Test = p.Before
		}
		rewritten = append(rewritten, change)
	}
	return rewritten
}

// snapshotTitle drops from a key its number, and the arrows that one runner puts between titles.
func snapshotTitle(key string) string {
	return strings.ReplaceAll(strings.TrimRight(strings.TrimRight(key, "0123456789"), " "), " > ", " ")
}
