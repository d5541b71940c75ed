package python_test

import (
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/integrity/integritytest"
)

func TestSamples(t *testing.T) { integritytest.Samples(t, "testdata/*.txtar") }

func FuzzPytest(f *testing.F) { integritytest.Fuzz(f, "testdata/pytest.txtar", "tests/test_stock.py") }

func FuzzUnittest(f *testing.F) {
	integritytest.Fuzz(f, "testdata/unittest.txtar", "tests/test_tide.py")
}
