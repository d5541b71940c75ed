package proof

import (
	"fmt"
	"path/filepath"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/process"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/store"
)

// journal is what runs that may overlap have in common: the log, their count and the first fault of the machine.
type journal struct {
	mu    sync.Mutex
	log   *process.Log
	runs  int
	fault *finding.Finding
}

func (p *prover) openLog() {
	if p.RunDir == "" {
		return
	}
	name := store.LogName(report.ProofGate)
	log, err := process.CreateLog(filepath.Join(p.RunDir, name), p.Secrets)
	if p.fail(finding.InfrastructureFailed, err); err == nil {
		p.log, p.result.Gate.Log = log, name
	}
}

func (j *journal) closeLog() {
	if j.log != nil {
		j.fail(finding.InfrastructureFailed, j.log.Close())
	}
}

func (j *journal) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.log == nil {
		return len(p), nil
	}
	return j.log.Write(p)
}

// begin notes a run, and returns where its output goes. Each run has a masker
// of its own, since another's output could fall in the middle of a secret.
func (j *journal) begin(heading string, secrets []string) *process.Masker {
	j.mu.Lock()
	j.runs++
	j.mu.Unlock()
	_, err := fmt.Fprintf(j, "\n[agent-verify: %s]\n", heading)
	j.fail(finding.InfrastructureFailed, err)
	return process.NewMasker(j, secrets)
}

// fail keeps the first error, if err is one.
func (j *journal) fail(code finding.Code, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err != nil && j.fault == nil {
		j.fault = &finding.Finding{
			Code: code, Gate: report.ProofGate, Summary: "proof by running could not be finished: " + err.Error(),
			Fingerprint: finding.Fingerprint(code, "", report.ProofGate),
		}
	}
}
