package loosening

import (
	"slices"
	"sort"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/npm"
)

// pool is setups sorted by folder, so that a monorepo's are not searched one by one.
type pool []*setting.Setup

func poolOf(setups []*setting.Setup) pool {
	seen := make(map[*setting.Setup]bool, len(setups))
	p := keep(setups, func(s *setting.Setup) bool {
		repeated := seen[s]
		seen[s] = true
		return !repeated
	})
	slices.SortStableFunc(p, func(a, b *setting.Setup) int { return strings.Compare(a.Dir, b.Dir) })
	return p
}

// between returns the setups whose folder sorts from one name up to another.
func (p pool) between(from, to string) pool {
	find := func(dir string) int {
		return sort.Search(len(p), func(i int) bool { return p[i].Dir >= dir })
	}
	return p[find(from):find(to)]
}

// near lists the setups of old's family in its folder, below it or above it.
func (p pool) near(old *setting.Setup) []*setting.Setup {
	related := p
	if old.Dir != "." {
		related = slices.Clone(p.between(old.Dir+"/", old.Dir+"0")) // "0" follows "/"
		for _, dir := range npm.Ancestors(old.Dir) {
			related = append(related, p.between(dir, dir+"\x00")...)
		}
	}
	return keep(related, func(s *setting.Setup) bool { return s.Family == old.Family })
}

// pool returns the setups that an entry starts.
func (c *comparison) pool(entry *setting.Entry) pool {
	if _, known := c.pools[entry]; !known {
		var setups []*setting.Setup
		for _, run := range entry.Runs {
			setups = append(setups, run.Setups...)
		}
		c.pools[entry] = poolOf(setups)
	}
	return c.pools[entry]
}

// everyWay returns the setups of a side, with flags and without.
func (c *comparison) everyWay(side *setting.Side) pool {
	setups := slices.Clone(side.Setups)
	for i := range side.Entries {
		setups = append(setups, c.pool(&side.Entries[i])...)
	}
	return poolOf(setups)
}

func keep(setups []*setting.Setup, wanted func(*setting.Setup) bool) []*setting.Setup {
	return slices.DeleteFunc(slices.Clone(setups), func(s *setting.Setup) bool { return !wanted(s) })
}
