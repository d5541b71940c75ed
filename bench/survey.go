package main

import (
	"fmt"
	"strings"

	"github.com/vanmarkic/agent-verifier/bench/sample"
)

// beside prints a comparison that has no bound.
func (b *bench) beside(work string, rounds int, ours, other command) {
	costs := sideBySide(rounds, ours, other)
	b.row(work, costs[0], fmt.Sprintf("`%s`: %v", strings.Join(other.args, " "), costs[1]), fmt.Sprintf("%.1f times as long", costs[0].over(costs[1])), "", true)
}

func (b *bench) languages() {
	for _, l := range sample.Languages[1:] {
		m := typical
		m.Language = l
		r := b.newRepo(l.Name, m, modules, nil)
		r.tighten(m, 100, 101, 1)
		r.settle()
		b.beside("`policy`, one line of "+l.Name, 21, r.policy(), r.run("git", "status"))
		r.tighten(m, 0, 200, 2)
		b.beside("`policy`, 200 test files of "+l.Name, 5, r.policy(), r.run("git", "diff", "--stat"))
	}
}

func (b *bench) commands() {
	r := b.newRepo("commands", typical, modules, sleepers(0))
	skipped := typical
	skipped.Skipped = true
	r.writeModules(skipped, 100, 101)
	r.settle()
	for _, args := range []string{"--version", "policy --format sarif", "plan", "doctor", "fast", "report", "explain", "logs check0"} {
		ours := r.verify(strings.Fields(args)...)
		ours.exits = []int{1}
		b.beside("`"+args+"`", 11, ours, r.run("git", "status"))
	}
}
