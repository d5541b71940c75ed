package process

import (
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMask(t *testing.T) {
	secrets := []string{"hunter2", "er2345", "on", "", "-----BEGIN\r\n  body-of-key\n"}
	for text, want := range map[string]string{
		"pw=hunter2, hunter2.":        "pw=***, ***.",
		"overlap hunter2345!":         "overlap ***!",
		"hun\x1b[1;31mter\x1b[0m2":    "***",
		"hun\x1b]8;;x\x1b\\ter2":      "***",
		"\x1b]open\nnext \x1bhunter2": "\nnext ***",
		"hunter is on":                "hunter is on",
		"> -----BEGIN\n> body-of-key": "> ***\n> ***",
	} {
		if got := Mask(text, secrets); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestMaskerHoldsBackOnlyWhatMayBeSecret(t *testing.T) {
	var out strings.Builder
	if _, err := NewMasker(&out, []string{"hunter2"}).Write([]byte("a line\nhun")); err != nil || out.String() != "a line\n" {
		t.Errorf("wrote %q, %v", out.String(), err)
	}
}

func maskingIgnoresCuts(t *rapid.T) {
	letters := rapid.RuneFrom([]rune("ab"))
	secrets := rapid.SliceOfN(rapid.StringOfN(letters, MinSecret, 7, -1), 1, 3).Draw(t, "secrets")
	writes := rapid.SliceOf(rapid.StringOfN(letters, 0, 9, -1)).Draw(t, "writes")
	var out strings.Builder
	m := NewMasker(&out, secrets)
	for _, text := range writes {
		_, _ = m.Write([]byte(text))
	}
	_ = m.Flush()
	if whole := Mask(strings.Join(writes, ""), secrets); out.String() != whole {
		t.Fatalf("in pieces %q, whole %q", out.String(), whole)
	}
	for _, secret := range secrets {
		if strings.Contains(out.String(), secret) {
			t.Fatalf("%q shows in %q", secret, out.String())
		}
	}
}

// FuzzMasker runs its fixed seeds in an ordinary test run.
func FuzzMasker(f *testing.F) {
	for seed := range byte(200) {
		bits := make([]byte, 4096)
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(bits)
		f.Add(bits)
	}
	f.Fuzz(rapid.MakeFuzz(maskingIgnoresCuts))
}
