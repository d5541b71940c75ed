package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest names the valid word nearest to a wrong one. Where even that is far
// off and the words are few, it lists them too.
func Suggest(wrong string, valid []string) string {
	const few, longest = 14, 100
	if len(valid) == 0 {
		return "there is none"
	}
	wrong = strings.ToLower(wrong[:min(len(wrong), longest)])
	distance := func(word string) int { return levenshtein.ComputeDistance(wrong, strings.ToLower(word)) }
	nearest := slices.MinFunc(valid, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	if distance(nearest) > len(nearest)/2 && len(valid) <= few {
		return fmt.Sprintf("the nearest is %q, of: %s", nearest, strings.Join(valid, ", "))
	}
	return fmt.Sprintf("did you mean %q?", nearest)
}
