package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
)

type command struct {
	dir       string
	args, env []string
	// prepare runs before each run, off the clock.
	prepare func()
	// inspect sees what each run printed.
	inspect func([]byte)
	// exits lists the exit codes that mean the work was done. Empty means 0.
	exits []int
	// stamped stops the clock at the time that the command prints, from `date +%s%N`.
	stamped bool
}

// cost is what one process and its children took.
type cost struct {
	wall, cpu time.Duration
	megabytes float64
}

func (c cost) String() string {
	milliseconds := func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
	return fmt.Sprintf("%.1f ms (CPU %.1f)", milliseconds(c.wall), milliseconds(c.cpu))
}

func (c cost) over(other cost) float64 { return float64(c.wall) / float64(other.wall) }

func (c command) once() cost {
	if c.prepare != nil {
		c.prepare()
	}
	var out bytes.Buffer
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, &out, &out
	cmd.Env = append(gittest.Env(), c.env...)
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	if state := cmd.ProcessState; err != nil && (state == nil || !slices.Contains(c.exits, state.ExitCode())) {
		panic(fmt.Sprintf("%s in %s: %v\n%.2000s", strings.Join(c.args, " "), c.dir, err, &out))
	}
	if c.inspect != nil {
		c.inspect(out.Bytes())
	}
	if c.stamped {
		stamp := regexp.MustCompile(`\b\d{19}\b`).FindString(out.String())
		wall = time.Unix(0, must(strconv.ParseInt(stamp, 10, 64))).Sub(start)
	}
	return cost{wall, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peakMegabytes(cmd.ProcessState)}
}

// sideBySide runs the commands in turn, so that the machine's load falls on all alike, and returns their medians.
func sideBySide(rounds int, commands ...command) []cost {
	// Linux starts a child's peak memory from its parent's, so this process sheds what it can.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	runs := make([][]cost, len(commands))
	for range rounds {
		for i, c := range commands {
			runs[i] = append(runs[i], c.once())
		}
	}
	costs := make([]cost, len(commands))
	for i := range costs {
		costs[i] = cost{
			median(runs[i], func(c cost) time.Duration { return c.wall }),
			median(runs[i], func(c cost) time.Duration { return c.cpu }),
			median(runs[i], func(c cost) float64 { return c.megabytes }),
		}
	}
	return costs
}

func median[T cmp.Ordered](runs []cost, of func(cost) T) T {
	slices.SortFunc(runs, func(a, b cost) int { return cmp.Compare(of(a), of(b)) })
	return of(runs[len(runs)/2])
}

// row prints one comparison. An empty bound is none.
func (b *bench) row(work string, ours any, other, ratio, bound string, holds bool) {
	if !holds {
		b.missed++
		bound += ": **missed**"
	}
	fmt.Printf("| %s | %v | %s | %s | %s |\n", work, ours, other, ratio, bound)
}

func (b *bench) faster(work string, ours cost, name string, other cost, atLeast float64) {
	ratio := other.over(ours)
	b.row(work, ours, fmt.Sprint(name, ": ", other), fmt.Sprintf("%.1f times as fast", ratio), fmt.Sprint("at least ", atLeast), ratio >= atLeast)
}

func (b *bench) within(work string, ours cost, name string, other cost, atMost float64) {
	ratio := ours.over(other)
	b.row(work, ours, fmt.Sprint(name, ": ", other), fmt.Sprintf("%.1f times as long", ratio), fmt.Sprint("at most ", atMost), ratio <= atMost)
}
