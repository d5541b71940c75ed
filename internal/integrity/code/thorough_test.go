package code_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/integrity/code"
	"github.com/vanmarkic/agent-verifier/internal/integrity/integritytest"
)

func TestRandomEditsGiveTheFindingsOfAThoroughReading(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	swaps := [][2]string{
		{"it(", "it.skip("}, {"it(", "it.only("}, {"describe(", "describe.skip("}, {".toBe(", ".not.toBe("}, {"1", "7"},
		{"expect(", "return; expect("}, {"  ", "  // "}, {"  ", ""}, {"{\n", "{ /*\n"}, {"\n", " */\n"}, {"\n", " `\n"}, {"add", "sub"},
	}
	for range 300 {
		lines := slices.Collect(strings.Lines(code.Suites))
		for range 1 + random.IntN(3) {
			from := random.IntN(len(lines))
			to := min(len(lines), from+1+random.IntN(4))
			switch swap := swaps[random.IntN(len(swaps))]; random.IntN(6) {
			case 0:
				lines = slices.Delete(lines, from, to)
			case 1:
				lines = slices.Insert(lines, random.IntN(len(lines)), slices.Clone(lines[from:to])...)
			default:
				lines[from] = strings.Replace(lines[from], swap[0], swap[1], 1)
			}
		}
		edited := strings.Join(lines, "")
		if integritytest.Check(t, code.Project(code.Suites), code.Project(edited)); t.Failed() {
			t.Fatal(edited)
		}
	}
}
