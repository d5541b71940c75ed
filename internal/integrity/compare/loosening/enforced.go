package loosening

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

// NewlyEnforced returns a function that tells whether the change first turns on a lint rule for a file.
func NewlyEnforced(before, after *setting.Side, repo Repository) func(file, rule string) bool {
	c := &comparison{pools: map[*setting.Entry]pool{}}
	was, now := c.everyWay(before), c.everyWay(after)
	return func(file, rule string) bool {
		isCertain := func(s *setting.Setting) bool { return !s.Assumed }
		return len(demanding(was, repo.Formerly(file), rule)) == 0 && slices.ContainsFunc(demanding(now, file, rule), isCertain)
	}
}

// demanding returns the settings by which linters enforce a rule on a file.
func demanding(setups pool, file, rule string) (found []*setting.Setting) {
	// Settings name a rule as it is, as a class of messages, or as letters and a number.
	letters := strings.TrimRight(rule, "0123456789")
	for _, s := range setups {
		if s.Family.Subject != setting.Code || s.Family.Job == "types" || !s.Family.Language.Has(file) || !covers(s, file) {
			continue
		}
		name := rule
		switch s.Family.Language {
		case setting.Go:
			name += ":"
		case setting.Python:
			name = letters + "|" + rule[len(letters):]
		}
		if option := viewOf(s, file).get(name); option != nil && option.Level > 0 {
			found = append(found, option)
		}
	}
	return found
}
