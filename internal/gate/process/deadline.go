package process

import (
	"context"
	"time"
)

const (
	// window is how many samples of CPU use are taken before a deadline.
	window = 8
	// busyShare is the share of one core above which a silent command is working.
	// A server that only polls stays well below it.
	busyShare = 0.25
	// busyPatience multiplies the silence allowed to a working command: compilers print nothing until they finish.
	busyPatience = 2
)

// usage is one sample of a command's processes.
type usage struct {
	at  time.Duration
	cpu time.Duration
	// runnable is set when a thread is running or waiting for a core. It shows
	// work on a machine too loaded to give the command much CPU time.
	runnable bool
}

// watch waits until the command exits or has to be stopped. Far from a deadline it reads nothing about the processes.
func watch(ctx context.Context, spec Spec, running *tree, out *output) (Ending, time.Duration) {
	limits := deadlines{total: spec.Timeout, idle: spec.IdleTimeout}
	var ticks <-chan time.Time
	if limits != (deadlines{}) {
		ticker := time.NewTicker(limits.tick())
		defer ticker.Stop()
		ticks = ticker.C
	}
	var samples []usage
	for {
		select {
		case <-running.exited:
			return Exited, 0
		case <-ctx.Done():
			return Cancelled, 0
		case <-out.failed:
			return Broken, 0
		case <-ticks:
		}
		elapsed, silence := time.Since(out.began), out.silence()
		if !limits.near(elapsed, silence) {
			samples = nil
			continue
		}
		sample := running.usage()
		sample.at = elapsed
		samples = append(samples[max(0, len(samples)+1-window):], sample)
		if ending, over := limits.judge(elapsed, silence, samples); over {
			return ending, silence
		}
	}
}

// deadlines holds the limits on total time and on silence. Zero is no limit.
type deadlines struct {
	total, idle time.Duration
}

// quiet is the silence after which a busy command is suspected of running away.
func (d deadlines) quiet() time.Duration {
	if d.idle > 0 && (d.total == 0 || d.idle < d.total/2) {
		return d.idle
	}
	return d.total / 2
}

func (d deadlines) tick() time.Duration {
	return min(max(d.quiet()/(2*window), 10*time.Millisecond), 500*time.Millisecond)
}

// near reports whether a deadline is close enough to need samples.
func (d deadlines) near(elapsed, silence time.Duration) bool {
	ahead := window * d.tick()
	return d.total > 0 && elapsed+ahead >= d.total || d.idle > 0 && silence+ahead >= d.idle
}

// judge says whether a deadline has been met, and what to call it.
func (d deadlines) judge(elapsed, silence time.Duration, samples []usage) (Ending, bool) {
	late := d.total > 0 && elapsed >= d.total
	mute := d.idle > 0 && silence >= d.idle
	working := busy(samples)
	switch {
	case working && (late && silence >= d.quiet() || mute && silence >= busyPatience*d.idle):
		return Runaway, true
	case mute && !working && len(samples) > 1:
		return Hung, true
	case late:
		return TimedOut, true
	}
	return Exited, false
}

func busy(samples []usage) bool {
	if len(samples) < 2 {
		return false
	}
	first, last := samples[0], samples[len(samples)-1]
	if float64(last.cpu-first.cpu) >= busyShare*float64(last.at-first.at) {
		return true
	}
	runnable := 0
	for _, sample := range samples {
		if sample.runnable {
			runnable++
		}
	}
	return 4*runnable >= 3*len(samples)
}
