package verifier_test

import (
	"cmp"
	"os"
	"testing"

	verifier "github.com/vanmarkic/agent-verifier"
)

// BenchmarkVerify runs policy on the repository that BENCH_REPO names, or on this one: see docs/speed.md.
func BenchmarkVerify(b *testing.B) {
	options := verifier.Options{Dir: cmp.Or(os.Getenv("BENCH_REPO"), "."), Profile: "policy", ResultsDir: b.TempDir()}
	for b.Loop() {
		if _, err := verifier.Verify(b.Context(), options); err != nil {
			b.Fatal(err)
		}
	}
}
