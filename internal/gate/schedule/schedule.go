// Package schedule decides which gates start next. It runs nothing.
package schedule

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/report"
)

// The states of a gate that has not ended.
const (
	Waiting report.GateStatus = ""
	Running report.GateStatus = "running"
)

// Gate is a gate as the scheduler sees it.
type Gate struct {
	Name      string
	DependsOn []string
	Status    report.GateStatus
}

// Move changes the state of a waiting gate: to Running, or to an end without a start.
type Move struct {
	Name   string
	Status report.GateStatus
	Reason string
}

// Next returns the first move that is due, if any. Gates start in the order
// given, at most jobs at a time. With a reason to stop, none starts.
func Next(gates []Gate, jobs int, stop string) (Move, bool) {
	running := 0
	status := map[string]report.GateStatus{}
	for _, g := range gates {
		status[g.Name] = g.Status
		if g.Status == Running {
			running++
		}
	}
	passed := func(name string) bool { return status[name] == report.GatePassed }
	for _, g := range gates {
		if g.Status != Waiting {
			continue
		}
		for _, name := range g.DependsOn {
			if s := status[name]; s != Waiting && s != Running && !passed(name) {
				return Move{g.Name, report.GateBlocked, "it depends on " + name + ", which did not pass"}, true
			}
		}
		if stop != "" {
			return Move{g.Name, report.GateCancelled, "not started: " + stop}, true
		}
		if running < max(jobs, 1) && !slices.ContainsFunc(g.DependsOn, func(name string) bool { return !passed(name) }) {
			return Move{Name: g.Name, Status: Running}, true
		}
	}
	// With nothing running and nothing due, a gate that still waits can never start.
	if i := slices.IndexFunc(gates, func(g Gate) bool { return g.Status == Waiting }); i >= 0 && running == 0 {
		return Move{gates[i].Name, report.GateBlocked, "it depends on a gate that cannot run"}, true
	}
	return Move{}, false
}
