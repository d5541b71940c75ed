package wordlist

import "testing"

func TestOnlyWholeWordsMatch(t *testing.T) {
	for word, want := range map[string]bool{"lint": true, "eslint": true, "test": true, "int": false, "es": false, "tests": false, "": false} {
		if got := Has("eslint lint test", word); got != want {
			t.Errorf("Has(%q) = %v", word, got)
		}
	}
}
