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
	{"changed files", 100, func(b *bench, name string, m sample.Module, size int) *repo {
		r := b.newRepo(name, m, size, nil)
		r.tighten(m, 0, size, 2)
		return r
	}},
	{"edited tests in a file", 300, func(b *bench, name string, m sample.Module, size int) *repo {
		m.Tests = size
		r := b.newRepo(name, m, 1, nil)
		r.tighten(m, 0, 1, size)
		return r
	}},
	{"table rows", 2000, func(b *bench, name string, m sample.Module, size int) *repo {
		m.Rows = size
		r := b.newRepo(name, m, 1, nil)
		m.Rows++
		r.writeModules(m, 0, 1)
		return r
	}},
	{"moved and edited tests", 500, func(b *bench, name string, m sample.Module, size int) *repo {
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
	for _, g := range growths {
		var worst []cost
		language, memory := "", 0.0
		for _, l := range sample.Languages {
			m := typical
			m.Language = l
			name := strings.ReplaceAll(g.name, " ", "-") + "-" + l.Name
			costs := sideBySide(3, g.make(b, name, m, g.size).policy(), g.make(b, name+"-large", m, 10*g.size).policy())
			memory = max(memory, costs[1].megabytes/costs[0].megabytes)
			if worst == nil || costs[1].over(costs[0]) > worst[1].over(worst[0]) {
				worst, language = costs, l.Name
			}
		}
		time := worst[1].over(worst[0])
		b.row(fmt.Sprintf("`policy`, %d %s (worst: %s)", 10*g.size, g.name, language), worst[1], fmt.Sprintf("%d: %v", g.size, worst[0]),
			fmt.Sprintf("%.1f times as long, %.1f times the memory", time, memory), fmt.Sprint("at most ", bound), time <= bound && memory <= bound)
	}
}
