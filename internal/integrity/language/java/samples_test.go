package java_test

import (
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/integrity/integritytest"
)

func TestSamples(t *testing.T) { integritytest.Samples(t, "testdata/*.txtar") }

func FuzzJUnit(f *testing.F) {
	integritytest.Fuzz(f, "testdata/junit5.txtar", "src/test/java/ferry/DeckTest.java")
}
