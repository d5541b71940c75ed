package schedule

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/report"
)

// TestRandomGraphs plays whole runs, cycles included, with gates that end in any order.
func TestRandomGraphs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		gates := make([]Gate, 1+random.IntN(7))
		for i := range gates {
			gates[i].Name = strconv.Itoa(i)
			for range random.IntN(3) {
				gates[i].DependsOn = append(gates[i].DependsOn, strconv.Itoa(random.IntN(len(gates))))
			}
		}
		jobs, stop, failFast := 1+random.IntN(3), "", random.IntN(2) == 0
		var running []int
		for {
			if move, due := Next(gates, jobs, stop); due {
				i, _ := strconv.Atoi(move.Name)
				gates[i].Status = move.Status
				if move.Status != Running {
					if move.Reason == "" || move.Status == report.GatePassed {
						t.Fatalf("a gate that never started ends as %+v", move)
					}
					continue
				}
				running = append(running, i)
				unmet := slices.ContainsFunc(gates, func(g Gate) bool {
					return slices.Contains(gates[i].DependsOn, g.Name) && g.Status != report.GatePassed
				})
				if unmet || len(running) > jobs || stop != "" {
					t.Fatalf("%d started too soon: %+v", i, gates)
				}
				continue
			}
			if len(running) == 0 {
				break
			}
			at := random.IntN(len(running))
			if gates[running[at]].Status = report.GatePassed; random.IntN(4) == 0 {
				if gates[running[at]].Status = report.GateFailed; failFast {
					stop = "a gate failed"
				}
			}
			running = slices.Delete(running, at, at+1)
		}
		if slices.ContainsFunc(gates, func(g Gate) bool { return g.Status == Waiting }) {
			t.Fatalf("a gate never ended: %+v", gates)
		}
	}
}

func TestOrderAndReasons(t *testing.T) {
	gates := []Gate{{Name: "e2e", DependsOn: []string{"build"}}, {Name: "build"}, {Name: "lint"}}
	for _, want := range []Move{
		{"build", Running, ""},
		{"e2e", report.GateBlocked, "it depends on build, which did not pass"},
		{"lint", Running, ""},
	} {
		if got, _ := Next(gates, 1, ""); got != want {
			t.Fatalf("got %+v, want %+v", got, want)
		}
		gates[slices.IndexFunc(gates, func(g Gate) bool { return g.Name == want.Name })].Status = report.GateFailed
	}
}
