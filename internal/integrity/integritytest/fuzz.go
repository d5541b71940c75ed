package integritytest

import (
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity"
)

// Fuzz puts any text in the place of one file of the samples that match a
// pattern. The gate may refuse the text, but must not fail on it.
// Run it with -fuzzminimizetime 0: nearly every input finds new coverage, and
// by default Go spends up to a minute shrinking each one.
func Fuzz(f *testing.F, pattern, file string) {
	var base fstest.MapFS
	for _, sample := range Load(f, pattern) {
		if edited := sample.Head[file]; edited != nil {
			base = sample.Base
			f.Add(string(edited.Data))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		head := maps.Clone(base)
		head[file] = &fstest.MapFile{Data: []byte(text)}
		c, err := change.Of(base, head)
		if err != nil {
			t.Fatal(err)
		}
		result, err := integrity.Check(t.Context(), c)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range result.Findings {
			if strings.Contains(found.Summary, "the verifier failed") {
				t.Error(found.Summary)
			}
		}
	})
}
