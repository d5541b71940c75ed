package gate_test

import (
	"os"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/gate"
	"github.com/vanmarkic/agent-verifier/internal/gate/gatetest"
)

// replay gives the gates what the real tools printed for a sample.
func replay(t *testing.T, sample gatetest.Sample) gate.Result {
	t.Helper()
	repo := gittest.WithBaseline(t, sample.Base)
	repo.Write(sample.Edit)
	for _, provider := range []string{"@vitest/coverage-v8", "c8", "nyc", "karma-coverage"} {
		if err := os.MkdirAll(repo.Path("node_modules/"+provider), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	request := gatetest.Request(t, repo, sample.Only()...)
	repo.Write(gittest.Files{".venv/bin/coverage": "#!/bin/sh\n"})
	request.Space = sample.Replay(t, request.Space)
	return gate.Run(t.Context(), request)
}

func TestRecordedTools(t *testing.T) {
	for _, sample := range gatetest.Samples(t) {
		t.Run(sample.Project+"/"+sample.Name, func(t *testing.T) {
			t.Parallel()
			result := replay(t, sample)
			if got := gatetest.Describe(result); got != sample.Want {
				t.Errorf("got:\n%swant:\n%s", got, sample.Want)
			}
			if len(result.Findings) == 0 {
				return
			}
			// The second run is in another folder.
			seen := map[string]bool{}
			for i, f := range replay(t, sample).Findings {
				if f.Fingerprint == "" || f.Fingerprint != result.Findings[i].Fingerprint || seen[f.Fingerprint] {
					t.Errorf("%s: its fingerprint is empty, unstable or shared", f.Summary)
				}
				seen[f.Fingerprint] = true
				if f.Reproduce == "" {
					t.Errorf("%s: nothing reproduces it", f.Summary)
				}
			}
		})
	}
}
