package shell

import (
	"maps"
	"math/big"
	"slices"
)

// flow says whether a path goes on to the next statement.
type flow uint8

const (
	running flow = iota
	looping      // after break or continue
	returned
	exited
)

// noFailure is the bit for the supposition that no command fails. Command i has bit i+1.
const noFailure = 0

// state is one path through a script. Its maps and sets are shared, so they are replaced, never altered.
type state struct {
	vars              map[string]string
	args              []string
	dir               string
	flow              flow
	failing           bool
	errexit, pipefail bool
	// trapped is set once a trap turns every exit into a success.
	trapped bool
	// failed holds the suppositions that lead here; ran, the commands that every way here has run.
	failed, ran *big.Int
	// blamed holds the commands whose failure is why the path has ended.
	blamed *big.Int
}

func bit(i int) *big.Int { return new(big.Int).SetBit(new(big.Int), i, 1) }

func (s state) healthy() bool { return s.failed.Bit(noFailure) == 1 }

func (s state) with(name, content string) state {
	s.vars = maps.Clone(s.vars)
	if s.vars == nil {
		s.vars = map[string]string{}
	}
	s.vars[name] = content
	return s
}

func (s state) status(failing bool) state {
	s.failing = failing
	return s
}

// leave ends the path. A failure that the healthy script shares is nobody's fault.
func (s state) leave() state {
	if s.flow != exited && s.failing && !s.healthy() {
		s.blamed = s.failed
	}
	s.flow = exited
	return s
}

// back returns from a subshell to the state that started it.
func (s state) back(outer state) state {
	outer.failing, outer.failed, outer.ran = s.failing, s.failed, s.ran
	return outer
}

func (s state) alike(other state) bool {
	return s.flow == other.flow && s.failing == other.failing && s.errexit == other.errexit &&
		s.pipefail == other.pipefail && s.trapped == other.trapped &&
		(!s.failing && s.flow != exited || s.healthy() == other.healthy())
}

// merge joins paths that will go the same way from here. When there are too
// many, it also joins those that differ in variables, which become unknown.
func merge(states []state) []state {
	crowded := len(states) > maxStates
	var merged []state
	for _, s := range states {
		i := slices.IndexFunc(merged, func(m state) bool {
			return m.alike(s) && (crowded && m.healthy() == s.healthy() ||
				m.dir == s.dir && slices.Equal(m.args, s.args) && maps.Equal(m.vars, s.vars))
		})
		if i < 0 {
			merged = append(merged, s)
			continue
		}
		m := &merged[i]
		if crowded {
			m.vars = maps.Clone(m.vars)
			maps.DeleteFunc(m.vars, func(name, content string) bool { return s.vars[name] != content })
		}
		if s.healthy() && m.healthy() {
			m.ran = new(big.Int).And(m.ran, s.ran)
		} else if s.healthy() {
			m.ran = s.ran
		}
		m.failed, m.blamed = new(big.Int).Or(m.failed, s.failed), new(big.Int).Or(m.blamed, s.blamed)
	}
	return merged
}
