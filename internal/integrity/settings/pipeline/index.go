package pipeline

import (
	"slices"
	"strings"
	"sync"
)

// place is a step within its run.
type place struct {
	*run
	at int
}

func (p place) step() step { return p.steps[p.at] }

// index holds steps by their program, in groups that have one text.
type index map[string][][]place

// indexes holds the steps of some runs without and with the tasks that they call.
type indexes struct {
	asWritten  index
	writtenOut func() index
}

func (r *reader) indexes(runs []run) indexes {
	return indexes{indexOf(runs), sync.OnceValue(func() index {
		runs := slices.Clone(runs)
		for i := range runs {
			runs[i].steps = r.allWrittenOut(runs[i].steps)
		}
		return indexOf(runs)
	})}
}

func programOf(s step) string {
	name, _, _ := strings.Cut(s.text, " ")
	return name
}

func indexOf(runs []run) index {
	all, groups := index{}, map[string]int{}
	for i := range runs {
		for at, s := range runs[i].steps {
			program := programOf(s)
			if _, known := groups[s.text]; !known {
				groups[s.text], all[program] = len(all[program]), append(all[program], nil)
			}
			all[program][groups[s.text]] = append(all[program][groups[s.text]], place{&runs[i], at})
		}
	}
	return all
}

// doing lists the steps of an index that do all that an old one did, whatever their setups.
func (c *Comparison) doing(old step, steps index) (places []place) {
	for _, group := range steps[programOf(old)] {
		if !c.base.spent(setup{}) && c.does(group[0].step(), old) {
			places = append(places, group...)
		}
	}
	return places
}
