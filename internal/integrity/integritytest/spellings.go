package integritytest

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/integrity/integritytest/mutation"
)

// Spellings checks the ways to write an assertion that testdata/spellings.txt lists. After its opening
// paragraph, the first line of each is edited into each of the others, which start with a sign:
//
//	expect(list).toHaveLength(2)
//	= expect(list.length).toBe(2)
//	> expect(list).toEqual([1, 2])
//	< expect(list).toBeDefined()
//
// A line with "=" is silent in both directions, one with ">" is silent, and one with "<" is reported.
// Project returns the files of a project whose test holds the given statements.
func Spellings(t *testing.T, project func(statements string) fstest.MapFS) {
	text, err := os.ReadFile("testdata/spellings.txt")
	if err != nil {
		t.Fatal(err)
	}
	check := func(before, after string, reported bool) {
		findings := Check(t, project(before), project(after)).Findings
		if reported && !mutation.Caught(findings) {
			t.Errorf("no finding for\n- %s\n+ %s", before, after)
		} else if !reported && len(findings) > 0 {
			t.Errorf("%s\n- %s\n+ %s", findings[0].Summary, before, after)
		}
	}
	var bodies []string
	for _, paragraph := range strings.Split(strings.TrimSpace(string(text)), "\n\n")[1:] {
		lines := strings.Split(paragraph, "\n")
		bodies = append(bodies, lines[0])
		for _, line := range lines[1:] {
			sign, edited, _ := strings.Cut(line, " ")
			check(lines[0], edited, sign == "<")
			if sign == "=" {
				check(edited, lines[0], false)
			}
			bodies = append(bodies, edited)
		}
	}
	// Any claim may come to be compared with any other. Whatever the verdict is, there must be one.
	random := rand.New(rand.NewPCG(1, 2))
	for range len(bodies) / 2 {
		Check(t, project(bodies[random.IntN(len(bodies))]), project(bodies[random.IntN(len(bodies))]))
	}
}
