package java_test

import (
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/integrity/integritytest"
)

func TestSamples(t *testing.T) { integritytest.Samples(t, "testdata/*.txtar") }
