package golang_test

import (
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/integrity/integritytest"
)

func TestSamples(t *testing.T) { integritytest.Samples(t, "testdata/*.txtar") }

func FuzzTesting(f *testing.F) { integritytest.Fuzz(f, "testdata/testing.txtar", "cart_test.go") }

func FuzzLibraries(f *testing.F) { integritytest.Fuzz(f, "testdata/libraries.txtar", "post_test.go") }
