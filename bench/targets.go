package main

import (
	"fmt"
	"slices"
	"strings"
)

// modules makes a repository of 500 files.
const modules = 248

func (b *bench) oneLine() {
	const work = "`policy`, one line in 500 files"
	r := b.newRepo("line", typical, modules, nil)
	r.tighten(typical, 100, 101, 1)
	r.settle()
	costs := sideBySide(41, r.policy(), r.run("git", "status"), r.fallow("main"))
	b.faster(work, costs[0], "fallow", costs[2], 6)
	b.within(work, costs[0], "`git status`", costs[1], 4)
}

func (b *bench) manyFiles() {
	const work = "`policy`, 200 test files of 1.5 MB"
	r := b.newRepo("files", typical, modules, nil)
	r.tighten(typical, 0, 200, 2)
	r.settle()
	costs := sideBySide(11, r.policy(), r.run("git", "diff", "--stat", "main"), r.fallow("main"))
	b.faster(work, costs[0], "fallow", costs[2], 2.5)
	b.within(work, costs[0], "`git diff --stat`", costs[1], 6)
}

func (b *bench) largeTree() {
	const work = "`policy`, one line in 100,000 files"
	small := typical
	small.Tests = 1
	r := b.newRepo("tree", small, 50_000, nil)
	for i := range 20_000 {
		r.write(map[string]string{fmt.Sprintf("node_modules/package%d/lib/%d.js", i/20, i): ""})
	}
	r.tighten(small, 25_000, 25_001, 1)
	r.settle()
	costs := sideBySide(9, r.policy(), r.run("git", "status"))
	b.within(work, costs[0], "`git status`", costs[1], 2)
	b.row(work, fmt.Sprintf("%.0f MB", costs[0].megabytes), fmt.Sprintf("`git status`: %.0f MB", costs[1].megabytes), "", "under 200 MB", costs[0].megabytes < 200)
}

func (b *bench) audit() {
	const commits = 50
	r := b.newRepo("audit", typical, modules, nil)
	for i := range commits {
		r.tighten(typical, 4*i, 4*i+1+i%4, 2)
		r.git("commit", "-qam", "Tighten")
	}
	r.git("gc", "-q")
	ours := sideBySide(5, r.verify("audit", "--commits", fmt.Sprint(commits)))[0]
	var theirs cost
	for commit := range strings.FieldsSeq(r.git("rev-list", "main..work")) {
		r.git("checkout", "-q", commit)
		one := r.fallow("HEAD~1").once()
		theirs.wall, theirs.cpu = theirs.wall+one.wall, theirs.cpu+one.cpu
	}
	r.git("checkout", "-q", "work")
	b.faster("`audit`, 50 commits", ours, "fallow on each", theirs, 10)
}

// sleepers is a config whose profiles run five commands.
func sleepers(seconds float64) map[string]string {
	var commands []string
	for i := range 5 {
		commands = append(commands, fmt.Sprintf(`"check%d": "sleep %g"`, i, seconds))
	}
	return map[string]string{
		".agent-verify/config.json": `{"schemaVersion": 1, "preset": "generic", "commands": {` + strings.Join(commands, ", ") + "}}\n",
	}
}

func (b *bench) overhead() {
	r := b.newRepo("overhead", typical, modules, sleepers(2))
	r.tighten(typical, 100, 101, 1)
	r.settle()
	costs := sideBySide(1, r.verify("agent"), r.run("sh", "-c", strings.Repeat("sh -c 'sleep 2';", 5)))
	percent := 100 * (costs[0].over(costs[1]) - 1)
	b.row("`agent`, five commands of 2 s", costs[0], fmt.Sprint("the commands alone: ", costs[1]), fmt.Sprintf("%.2f%% longer", percent), "under 2%", percent < 2)
}

// imageStart has a gate that prints the time and fails, so that the verifier shows what it printed.
func (b *bench) imageStart() {
	if b.image == "" {
		return
	}
	r := b.newRepo("image", typical, 2498, map[string]string{
		".agent-verify/config.json": `{"schemaVersion": 1, "preset": "generic", "commands": {"first": "date +%s%N; exit 1"}}` + "\n",
	})
	r.tighten(typical, 100, 101, 1)
	r.settle()
	container := func(args ...string) command {
		c := r.run(slices.Concat(strings.Fields(b.engine), []string{"run", "--rm", "--network=none", "-v", r.dir + ":/checkout/repo:ro"}, args)...)
		c.exits, c.stamped = []int{1}, true
		return c
	}
	costs := sideBySide(5, container(b.image, "agent"),
		container("--entrypoint=sh", b.image, "-c", "cp -a /checkout/repo /tmp/copy && date +%s%N"))
	b.within("the image, from start to first gate, 5,000 files", costs[0], "a container and `cp -a`", costs[1], 2)
}
