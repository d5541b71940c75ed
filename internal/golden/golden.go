// Package golden holds a test's output against a committed file.
package golden

import (
	"bytes"
	"os"
	"testing"
)

// Check fails the test if the file differs from got. With UPDATE_GOLDEN=1 it writes the file.
func Check(t *testing.T, file string, got []byte) {
	t.Helper()
	if os.Getenv("UPDATE_GOLDEN") == "1" {
		if err := os.WriteFile(file, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, bytes.ReplaceAll(want, []byte("\r\n"), []byte("\n"))) {
		t.Errorf("%s is out of date; check the change, then run the test with UPDATE_GOLDEN=1. Got:\n%.3000s", file, got)
	}
}
