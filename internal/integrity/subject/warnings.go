package subject

import (
	"slices"
	"strings"
	"sync"
)

// WarnsLess reports whether the change leaves a production file with fewer declarations that give a warning.
func (p *Production) WarnsLess() bool {
	if p.warnsLess == nil {
		p.warnsLess = sync.OnceValue(func() bool {
			for _, file := range p.code {
				if now := p.outline(p.after, file); !now.unread && len(warners(now)) < len(warners(p.outline(p.before, file))) {
					return true
				}
			}
			return false
		})
	}
	return p.warnsLess()
}

func warners(o *outline) []*declaration {
	return slices.DeleteFunc(slices.Clone(o.all), func(d *declaration) bool {
		return !slices.ContainsFunc(slices.Concat(d.free, d.members), func(name string) bool { return name == "warn" || strings.HasPrefix(name, "warn_") })
	})
}
