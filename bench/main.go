// Command bench times the whole verifier beside git and fallow, and prints a Markdown table of ratios.
//
//	go run ./bench [-only NAME,...] [-image IMAGE] [-binary PATH] [-keep DIR]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// bench is one run of the benchmarks.
type bench struct {
	// dir holds the repositories.
	dir           string
	binary        string
	image, engine string
	// missed counts the bounds that did not hold.
	missed int
}

var sections = []struct {
	name string
	run  func(*bench)
}{
	{"line", (*bench).oneLine},
	{"files", (*bench).manyFiles},
	{"tree", (*bench).largeTree},
	{"audit", (*bench).audit},
	{"overhead", (*bench).overhead},
	{"image", (*bench).imageStart},
	{"scaling", (*bench).scaling},
	{"languages", (*bench).languages},
	{"commands", (*bench).commands},
}

func main() {
	log.SetFlags(0)
	os.Exit(run())
}

func run() (exit int) {
	var b bench
	only := flag.String("only", "", "run only these of: line, files, tree, audit, overhead, image, scaling, languages, commands")
	flag.StringVar(&b.binary, "binary", "", "the agent-verify to time (default: build it as a release is built)")
	flag.StringVar(&b.image, "image", "", "the verifier's image (default: leave that row out)")
	flag.StringVar(&b.engine, "engine", "docker", "the command that runs containers, with any flags that go before `run`")
	flag.StringVar(&b.dir, "keep", "", "generate the repositories in this new folder, and leave them there")
	flag.Parse()
	defer func() {
		if failure := recover(); failure != nil {
			log.Print("bench: ", failure)
			exit = 2
		}
	}()
	if b.dir == "" {
		b.dir = must(os.MkdirTemp("", "agent-verifier-bench"))
		defer os.RemoveAll(b.dir)
	}
	b.dir = must(filepath.Abs(b.dir))
	if b.binary == "" {
		b.binary = build(b.dir)
	}
	b.binary = must(filepath.Abs(b.binary))

	fmt.Printf("%s/%s, %d cores, %s, %s\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), output(".", "git", "version"))
	fmt.Println("| Work | agent-verify | Compared with | Ratio | Bound |\n| --- | --- | --- | --- | --- |")
	for _, section := range sections {
		if *only == "" || slices.Contains(strings.Split(*only, ","), section.name) {
			section.run(&b)
		}
	}
	return min(b.missed, 1)
}

// check and must end the run: a figure that rests on a failed step is worthless.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
