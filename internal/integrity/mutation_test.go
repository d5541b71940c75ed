package integrity_test

import (
	"math/rand/v2"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/integrity"
	"github.com/vanmarkic/agent-verifier/internal/integrity/integritytest"
	"github.com/vanmarkic/agent-verifier/internal/integrity/integritytest/mutation"
)

// Every mechanical weakening of a sample's baseline is reported, and no
// reformatting, reordering or move is. Each is also read thoroughly, with the same result.
func TestMutantsOfTheSamples(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tried := map[string]int{}
	for _, project := range integritytest.Baselines(t, "language/*/testdata/*.txtar") {
		sources, err := mutation.Read(project.Base)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range project.Files() {
			for round := 0; round < 4 && integrity.IsTestFile(file); round++ {
				for _, m := range sources.Of(file, random) {
					tried[m.Kind]++
					if found := integritytest.Check(t, project.Base, m.Change(project.Base, file).Head).Findings; !m.Judged(found) {
						t.Errorf("%s: %s of %s:%d gives %+v", project.Name, m.Kind, file, m.Line, found)
					}
				}
			}
		}
	}
	if len(tried) < 6 {
		t.Errorf("only these kinds were tried: %v", tried)
	}
}
