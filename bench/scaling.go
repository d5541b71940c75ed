package main

import (
	"fmt"
	"strings"

	"github.com/vanmarkic/agent-verifier/bench/sample"
)

// growth makes a change of some size in a new repository.
type growth struct {
	name string
	size int
	make func(b *bench, name string, m sample.Module, size int) *repo
}

var growths = []growth{
	{"changed files", 50, func(b *bench, name string, m sample.Module, size int) *repo {
		r := b.newRepo(name, m, size, nil)
		r.tighten(m, 0, size, 2)
		return r
	}},
	{"edited tests in a file", 200, func(b *bench, name string, m sample.Module, size int) *repo {
		m.Tests = size
		r := b.newRepo(name, m, 1, nil)
		r.tighten(m, 0, 1, size)
		return r
	}},
	{"table rows", 1000, func(b *bench, name string, m sample.Module, size int) *repo {
		m.Rows = size
		r := b.newRepo(name, m, 1, nil)
		m.Rows++
		r.writeModules(m, 0, 1)
		return r
	}},
	{"moved and edited tests", 250, func(b *bench, name string, m sample.Module, size int) *repo {
		m.Tests = 25
		r := b.newRepo(name, m, size/m.Tests, nil)
		r.git("rm", "-rq", ".")
		r.write(m.Language.Project)
		m.Moved = true
		r.tighten(m, 0, size/m.Tests, m.Tests)
		return r
	}},
}

// scaling checks that ten times the input costs at most twelve times as much, and shows the language that grows most.
func (b *bench) scaling() {
	const bound = 12
	grows := func(costs []cost) float64 { return float64(costs[1].cpu) / float64(costs[0].cpu) }
	for _, g := range growths {
		var worst []cost
		language, memory := "", 0.0
		for _, l := range sample.Languages {
			m := typical
			m.Language = l
			name := strings.ReplaceAll(g.name, " ", "-") + "-" + l.Name
			small, large := g.make(b, name, m, g.size).policy(), g.make(b, name+"-large", m, 10*g.size).policy()
			costs := append(sideBySide(3, small), sideBySide(1, large)...)
			memory = max(memory, costs[1].megabytes/costs[0].megabytes)
			if worst == nil || grows(costs) > grows(worst) {
				worst, language = costs, l.Name
			}
		}
		time := grows(worst)
		b.row(fmt.Sprintf("`policy`, %d %s (worst: %s)", 10*g.size, g.name, language), worst[1], fmt.Sprintf("%d: %v", g.size, worst[0]),
			fmt.Sprintf("%.1f times the CPU, %.1f times the memory", time, memory), fmt.Sprint("at most ", bound), time <= bound && memory <= bound)
	}
}
