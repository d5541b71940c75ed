package change

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

// Origin returns the deleted file that an added one was moved from, or "". As
// in git, the two share at least half of their text, and a file moves to one place only.
func (c *Change) Origin(path string) string {
	if c.origins == nil {
		return ""
	}
	return c.origins()[path]
}

func (c *Change) findOrigins() map[string]string {
	origins, moved := map[string]string{}, map[string]bool{}
	identical := map[object.ID][]string{}
	for i, f := range c.Files {
		if f.Before == Regular && f.After != Regular {
			identical[c.before[i].ID] = append(identical[c.before[i].ID], f.Path)
		}
	}
	if len(identical) == 0 {
		return nil
	}
	var added, deleted []string
	for i, f := range c.Files {
		if f.After != Regular || f.Before == Regular {
			continue
		}
		if sources := identical[c.after[i].ID]; len(sources) > 0 {
			origins[f.Path], moved[sources[0]], identical[c.after[i].ID] = sources[0], true, sources[1:]
		} else {
			added = append(added, f.Path)
		}
	}
	for _, f := range c.Files {
		if f.Before == Regular && f.After != Regular && !moved[f.Path] {
			deleted = append(deleted, f.Path)
		}
	}
	for _, m := range c.likelyMoves(deleted, added) {
		if origins[m.to] == "" && !moved[m.from] {
			origins[m.to], moved[m.from] = m.from, true
		}
	}
	return origins
}

type move struct {
	from, to   string
	similarity float64
}

// likelyMoves lists the pairs that are similar enough, the most similar first.
// A file that cannot be read pairs with nothing, so all its lines count as added.
func (c *Change) likelyMoves(deleted, added []string) (moves []move) {
	if len(deleted) == 0 || len(added) == 0 {
		return nil
	}
	// A line in more files than this says nothing of any, and would make the pairing quadratic.
	const commonLine = 32
	holders := map[string][]int{}
	for i, path := range deleted {
		lines, _ := readLines(c.Base, path)
		for _, line := range distinct(lines) {
			holders[line] = append(holders[line], i)
		}
	}
	sizes := make([]int, len(deleted))
	for line, files := range holders {
		if len(files) <= commonLine {
			for _, i := range files {
				sizes[i] += len(line)
			}
		}
	}
	for _, path := range added {
		lines, _ := readLines(c.Head, path)
		size, shared := 0, map[int]int{}
		for _, line := range distinct(lines) {
			if files := holders[line]; len(files) <= commonLine {
				size += len(line)
				for _, i := range files {
					shared[i] += len(line)
				}
			}
		}
		for i, common := range shared {
			if similarity := float64(common) / float64(max(size, sizes[i])); similarity >= 0.5 {
				moves = append(moves, move{deleted[i], path, similarity})
			}
		}
	}
	slices.SortFunc(moves, func(a, b move) int {
		return cmp.Or(cmp.Compare(b.similarity, a.similarity), strings.Compare(a.to, b.to), strings.Compare(a.from, b.from))
	})
	return moves
}

func distinct(lines []string) []string {
	slices.Sort(lines)
	return slices.DeleteFunc(slices.Compact(lines), func(line string) bool { return line == "" })
}
