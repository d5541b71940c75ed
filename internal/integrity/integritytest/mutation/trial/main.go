// Command trial mutates the test files of a repository's HEAD, and counts what the integrity gate says.
//
//	go run ./internal/integrity/integritytest/mutation/trial [-files N] [-seed N] REPOSITORY
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity"
	"github.com/vanmarkic/agent-verifier/internal/integrity/integritytest/mutation"
)

func main() {
	files := flag.Int("files", 100, "how many test files to mutate")
	seed := flag.Uint64("seed", 1, "which files and lines are picked")
	flag.Parse()
	if err := run(flag.Arg(0), *files, rand.New(rand.NewPCG(*seed, 0))); err != nil {
		log.Fatal(err)
	}
}

func run(dir string, limit int, random *rand.Rand) error {
	repo, err := change.Open(dir)
	if err != nil {
		return err
	}
	defer repo.Close()
	head, err := repo.Resolve("HEAD")
	if err != nil {
		return err
	}
	base, err := repo.Tree(head)
	if err != nil {
		return err
	}
	sources, err := mutation.Read(base)
	if err != nil {
		return err
	}
	files := testFiles(sources)
	random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	right, tried := map[string]int{}, map[string]int{}
	for _, file := range files[:min(limit, len(files))] {
		text := sources[file]
		for _, m := range sources.Of(file, random) {
			if m.Path == file && m.Text == text {
				continue
			}
			result, err := integrity.Check(context.Background(), m.Change(base, file))
			if err != nil {
				return err
			}
			switch tried[m.Kind]++; {
			case m.Judged(result.Findings):
				right[m.Kind]++
			case m.Weakens:
				fmt.Printf("missed %s %s:%d: %s\n", m.Kind, file, m.Line, strings.TrimSpace(strings.Split(text, "\n")[m.Line-1]))
			default:
				f := result.Findings[0]
				fmt.Printf("alarm on %s %s:%d: %s %s\n", m.Kind, file, f.Line, f.Code, f.Summary)
			}
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(tried)) {
		fmt.Printf("%-8s %d of %d right\n", kind, right[kind], tried[kind])
	}
	return nil
}

// inputFolders hold what tests read, which may look like tests.
var inputFolders = []string{"fixtures", "__fixtures__", "testdata", "resources"}

func testFiles(sources mutation.Sources) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(sources)), func(file string) bool {
		isInput := slices.ContainsFunc(strings.Split(file, "/"), func(folder string) bool { return slices.Contains(inputFolders, folder) })
		return isInput || !integrity.IsTestFile(file) && !sources.HoldsTests(file)
	})
}
