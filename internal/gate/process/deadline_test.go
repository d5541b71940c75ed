package process

import (
	"testing"
	"time"
)

func TestDeadlines(t *testing.T) {
	t.Parallel()
	const short = 500 * time.Millisecond
	for _, c := range []struct {
		role        string
		total, idle time.Duration
		want        Ending
		atLeast     time.Duration
	}{
		{"chatter", short, 0, TimedOut, short},
		{"sleep", 0, short, Hung, short},
		{"spin", 0, short, Runaway, busyPatience * short},
	} {
		t.Run(c.role, func(t *testing.T) {
			t.Parallel()
			// On a loaded machine an actor can spend a whole deadline starting, which is rightly judged as work.
			var r Result
			for patience := time.Duration(1); patience <= 16 && r.Ending != c.want; patience *= 4 {
				spec := actor(c.role)
				spec.Timeout, spec.IdleTimeout = patience*c.total, patience*c.idle
				r = Run(t.Context(), spec)
			}
			if r.Ending != c.want || r.Duration < c.atLeast || r.CleanupErr != nil || r.CPU <= 0 && c.want == Runaway {
				t.Errorf("%+v", r)
			}
		})
	}
}

func TestJudge(t *testing.T) {
	const s = time.Second
	asleep := []usage{{at: 0, cpu: 9 * s}, {at: 4 * s, cpu: 9*s + s/10}}
	spinning := []usage{{at: 0}, {at: 4 * s, cpu: 4 * s}}
	starved := []usage{{at: 0, runnable: true}, {at: 4 * s, cpu: s / 10, runnable: true}}
	for name, c := range map[string]struct {
		elapsed, silence time.Duration
		samples          []usage
		want             Ending
	}{
		"silent, within the limit":         {50 * s, 9 * s, asleep, Exited},
		"silent and asleep":                {50 * s, 10 * s, asleep, Hung},
		"one sample says nothing":          {50 * s, 10 * s, asleep[:1], Exited},
		"a compiler at work":               {50 * s, 19 * s, spinning, Exited},
		"a compiler waiting for a core":    {50 * s, 19 * s, starved, Exited},
		"busy for twice the limit":         {50 * s, 20 * s, spinning, Runaway},
		"starved for twice the limit":      {50 * s, 20 * s, starved, Runaway},
		"out of time, printing":            {100 * s, s, spinning, TimedOut},
		"out of time, silent and spinning": {100 * s, 12 * s, spinning, Runaway},
		"out of time, briefly asleep":      {100 * s, 9 * s, asleep, TimedOut},
	} {
		got, over := deadlines{total: 100 * s, idle: 10 * s}.judge(c.elapsed, c.silence, c.samples)
		if got != c.want || over != (c.want != Exited) {
			t.Errorf("%s: got %v, %v; want %v", name, got, over, c.want)
		}
	}
}
