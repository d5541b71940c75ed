// Package hook answers Claude Code's Stop hook: it sends an agent back to a
// failure, and lets it stop once going back has proved useless.
package hook

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/render"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// MaxReturns is how often an agent is sent back to one fingerprint.
const MaxReturns = 3

// Request is what the hook reads of its standard input.
type Request struct {
	Session string `json:"session_id"`
	Cwd     string `json:"cwd"`
	// Active is set when the agent is working because a Stop hook sent it back.
	Active bool `json:"stop_hook_active"`
}

// Answer is the hook's standard output. With no Decision, the agent stops.
type Answer struct {
	Decision string `json:"decision,omitempty"`
	// Reason is shown to the agent; SystemMessage, to the person.
	Reason        string `json:"reason,omitempty"`
	SystemMessage string `json:"systemMessage,omitempty"`
}

// Decide answers a stop, given how often the agent was sent back to the run's primary failure before.
func Decide(r report.Report, returns int) Answer {
	var failure strings.Builder
	_ = render.Agent(&failure, r) // A Builder takes every write.
	switch {
	case r.PrimaryFailure == nil:
		return Answer{SystemMessage: forReview(r)}
	case returns < MaxReturns:
		return Answer{Decision: "block", Reason: failure.String()}
	}
	return Answer{SystemMessage: "agent-verify: this change is NOT verified. The agent was sent back and did not fix this failure.\n" + failure.String()}
}

func forReview(r report.Report) string {
	n := 0
	for _, f := range r.Warnings {
		if f.Reaches(finding.Review) {
			n++
		}
	}
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("agent-verify: %s, with %s for you to review: agent-verify report", r.Status, text.Count(n, "finding"))
}

// Dir returns the folder to verify. The agent's own folder follows each cd, so
// it counts only where the agent has moved to another worktree than the project's.
func (r Request) Dir(project string) string {
	if project == "" {
		return cmp.Or(r.Cwd, ".")
	}
	theirs, err := change.Open(cmp.Or(r.Cwd, project))
	if err != nil {
		return project
	}
	defer theirs.Close()
	ours, err := change.Open(project)
	if err != nil {
		return cmp.Or(r.Cwd, project)
	}
	defer ours.Close()
	if theirs.CommonDir() != ours.CommonDir() {
		return project
	}
	return filepath.Join(theirs.Root(), ours.Prefix())
}
