package rust_test

import (
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/integrity/integritytest"
)

func TestSamples(t *testing.T) { integritytest.Samples(t, "testdata/*.txtar") }

func FuzzInline(f *testing.F) { integritytest.Fuzz(f, "testdata/tests.txtar", "src/lib.rs") }

func FuzzMacros(f *testing.F) { integritytest.Fuzz(f, "testdata/tests.txtar", "tests/hours.rs") }
