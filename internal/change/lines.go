package change

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// AddedLines lists the numbers, from 1, of the lines that the change adds to or
// rewrites in a file. A file that was moved is compared with where it came from.
func (c *Change) AddedLines(path string) ([]int, error) {
	i, changed := slices.BinarySearchFunc(c.Files, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
	if !changed || c.Files[i].After != Regular {
		return nil, nil
	}
	after, err := readLines(c.Head, path)
	if err != nil {
		return nil, err
	}
	origin := path
	if c.Files[i].Before != Regular {
		origin = c.Origin(path)
	}
	var before []string
	if origin != "" {
		if before, err = readLines(c.Base, origin); err != nil {
			return nil, err
		}
	}
	return addedLines(before, after), nil
}

func readLines(fsys fs.FS, path string) ([]string, error) {
	content, err := fs.ReadFile(fsys, path)
	if len(content) == 0 {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(string(Text(content)), "\n"), "\n"), nil
}

func addedLines(before, after []string) []int {
	// Lines on one side only take no part in the search, which leaves it little to do.
	symbols := map[string]rune{}
	for _, line := range after {
		symbols[line] = 0
	}
	var old, now []rune
	var numbers, added []int
	next := rune(0x10000) // above the surrogates, which would not survive in a string
	for _, line := range before {
		symbol, shared := symbols[line]
		if shared && symbol == 0 {
			symbol, symbols[line], next = next, next, next+1
		}
		if shared {
			old = append(old, symbol)
		}
	}
	for i, line := range after {
		if symbol := symbols[line]; symbol == 0 {
			added = append(added, i+1)
		} else {
			now, numbers = append(now, symbol), append(numbers, i+1)
		}
	}
	for _, i := range inserted(old, now) {
		added = append(added, numbers[i])
	}
	slices.Sort(added)
	return added
}

// inserted returns the places in now that a shortest edit of old inserts.
func inserted(old, now []rune) (places []int) {
	start := 0
	for start < min(len(old), len(now)) && old[start] == now[start] {
		start++
	}
	old, now = old[start:], now[start:]
	for len(old) > 0 && len(now) > 0 && old[len(old)-1] == now[len(now)-1] {
		old, now = old[:len(old)-1], now[:len(now)-1]
	}
	// The search is quadratic at worst. Past this size, a line that only moved counts as old.
	const maxSearch = 10_000
	if len(old)+len(now) > maxSearch || len(now) > 0 && slices.Max(now) > 0x10ffff {
		spare := map[rune]int{}
		for _, symbol := range old {
			spare[symbol]++
		}
		for i, symbol := range now {
			if spare[symbol]--; spare[symbol] < 0 {
				places = append(places, start+i)
			}
		}
		return places
	}
	// With no deadline, the result does not depend on the machine's speed.
	for _, step := range new(diffmatchpatch.DiffMatchPatch).DiffMainRunes(old, now, false) {
		for range step.Text {
			if step.Type == diffmatchpatch.DiffInsert {
				places = append(places, start)
			}
			if step.Type != diffmatchpatch.DiffDelete {
				start++
			}
		}
	}
	return places
}
