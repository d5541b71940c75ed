//go:build unix && (!linux || portable)

package process

import (
	"slices"
	"testing"
	"time"
)

const psLines = "  412     1   412 Ss     1:02.50 Sat Jan  2 03:20:11 2027     Google Chrome\n" +
	"  413   412   412 R    01:00:00 Sat Jan  2 03:20:12 2027 node\n"

func TestParsePS(t *testing.T) {
	want := []proc{
		{pid: 412, parent: 1, group: 412, born: "Sat Jan 2 03:20:11 2027", name: "Google Chrome", state: 'S', cpu: 62500 * time.Millisecond},
		{pid: 413, parent: 412, group: 412, born: "Sat Jan 2 03:20:12 2027", name: "node", state: 'R', cpu: time.Hour},
	}
	if got := parsePS(psLines); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestUntracedProcessIsUnconfirmed(t *testing.T) {
	t.Parallel()
	roll := newRoll(t)
	r := Run(t.Context(), actor("detach", "polite", roll.address()))
	// A slow start lets the keeper see the process while it still has its parent.
	if _, ended := roll.ended(t, settle); ended == (r.CleanupErr != nil) {
		t.Errorf("%+v; ended: %v", r, ended)
	}
}
