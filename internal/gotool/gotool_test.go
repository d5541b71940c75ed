package gotool_test

import (
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/gotool"
)

func TestPassesOver(t *testing.T) {
	for path, want := range map[string]bool{
		"cart/cart_test.go": false, "vendors/a.go": false, "my_testdata/a.go": false,
		"vendor": true, "cart/testdata/a.go": true, "_old/a.go": true, "cart/.cache/a.go": true, "cart/_a_test.go": true,
	} {
		if got := gotool.PassesOver(path); got != want {
			t.Errorf("PassesOver(%q) is %v", path, got)
		}
	}
}
