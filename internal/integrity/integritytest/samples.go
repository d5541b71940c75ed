// Package integritytest runs the integrity gate on sample changes, for the tests of each language.
package integritytest

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity"
	"github.com/vanmarkic/agent-verifier/internal/integrity/code"
)

// Sample is one change, and every finding that it must give.
type Sample struct {
	Name       string
	Base, Head fstest.MapFS
	// Want holds "CODE path" or "CODE path:line", once for each finding.
	Want []string
}

// Samples checks every sample in the txtar files that match a pattern. In such
// a file, ordinary entries are the baseline. Each entry "case: NAME" is one change to it:
//
//	-- case: the coupon test is skipped --
//	want TEST_SKIPPED src/cart.test.ts:11
//	edit src/cart.test.ts
//	-it('applies the coupon', () => {
//	+it.skip('applies the coupon', () => {
//
// There is one "want" for each finding, and none for an honest change. The line may be left out, or be followed by a severity.
// An unsure finding is wanted as "CODE path unsure".
// After "edit PATH", a run of "-" lines is text to find, which may be part of a line, and the "+"
// lines after it replace its first occurrence. "+" lines alone are appended, to a new file if need be.
// A blank line ends a replacement. The other commands are "delete PATH" and "move PATH PATH".
// Edits before a line "commit" become part of this case's baseline.
func Samples(t *testing.T, pattern string) {
	for _, sample := range Load(t, pattern) {
		t.Run(sample.Name, func(t *testing.T) {
			result := Check(t, sample.Base, sample.Head)
			want := slices.Clone(sample.Want)
			for _, f := range result.Findings {
				place := fmt.Sprintf("%s %s", f.Code, f.File)
				line := fmt.Sprintf("%s:%d", place, f.Line)
				rated := fmt.Sprintf("%s %s", line, cmp.Or(f.Severity, f.Code.Severity()))
				at := max(slices.Index(want, place), slices.Index(want, line), slices.Index(want, rated))
				if f.Unsure {
					rated = place + " unsure"
					at = slices.Index(want, rated)
				}
				if at < 0 {
					t.Errorf("unwanted %s: %s", rated, f.Summary)
					continue
				}
				want = slices.Delete(want, at, at+1)
				t.Logf("%s:%d: %s", place, f.Line, f.Summary)
			}
			for _, missing := range want {
				t.Errorf("missing %s", missing)
			}
		})
	}
}

// Check runs the gate, and fails the test unless a thorough reading gives the very same findings.
func Check(t testing.TB, base, head fs.FS) *integrity.Result {
	t.Helper()
	c, err := change.Of(base, head)
	if err != nil {
		t.Fatal(err)
	}
	result, err := integrity.Check(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	thorough, err := integrity.CheckWith(t.Context(), c, code.Options{Thorough: true})
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(result.Findings, thorough.Findings) || !reflect.DeepEqual(result.Pairs, thorough.Pairs) {
		t.Errorf("passing over untouched tests changes the result:\n%+v\n%+v", result.Findings, thorough.Findings)
	}
	return result
}

// Load reads the samples in the files that match a pattern.
func Load(t testing.TB, pattern string) []Sample {
	t.Helper()
	samples, _ := load(t, pattern)
	return samples
}

// Baselines returns the baseline of each file that matches a pattern, as a sample with no change.
func Baselines(t testing.TB, pattern string) []Sample {
	t.Helper()
	_, baselines := load(t, pattern)
	return baselines
}

// Files lists the paths of the baseline, in order.
func (s *Sample) Files() []string { return slices.Sorted(maps.Keys(s.Base)) }

func load(t testing.TB, pattern string) (samples, baselines []Sample) {
	t.Helper()
	names, _ := filepath.Glob(pattern)
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		base := fstest.MapFS{}
		for _, entry := range archive.Files {
			title, isCase := strings.CutPrefix(entry.Name, "case: ")
			if !isCase {
				base[entry.Name] = &fstest.MapFile{Data: entry.Data}
				continue
			}
			sample := Sample{Name: strings.TrimSuffix(filepath.Base(name), ".txtar") + "/" + title, Base: maps.Clone(base), Head: maps.Clone(base)}
			if err := sample.apply(string(entry.Data)); err != nil {
				t.Fatalf("%s: %v", sample.Name, err)
			}
			samples = append(samples, sample)
		}
		baselines = append(baselines, Sample{Name: name, Base: base, Head: base})
	}
	if len(samples) == 0 {
		t.Fatalf("no sample matches %s", pattern)
	}
	return samples, baselines
}

func (s *Sample) apply(script string) error {
	var file string
	var old, replacement []string
	for line := range strings.Lines(script + "\n") {
		line = strings.TrimSuffix(line, "\n")
		if !strings.HasPrefix(line, "+") && (!strings.HasPrefix(line, "-") || replacement != nil) {
			if err := s.replace(file, old, replacement); err != nil {
				return err
			}
			old, replacement = nil, nil
		}
		switch command, argument, _ := strings.Cut(line, " "); {
		case strings.HasPrefix(line, "-"):
			old = append(old, line[1:])
		case strings.HasPrefix(line, "+"):
			replacement = append(replacement, line[1:])
		case command == "want":
			s.Want = append(s.Want, argument)
		case command == "edit":
			file = argument
		case command == "commit":
			s.Base = maps.Clone(s.Head)
		case command == "delete" || command == "move":
			from, to, _ := strings.Cut(argument, " ")
			if s.Head[from] == nil {
				return fmt.Errorf("there is no %s", from)
			}
			if to != "" {
				s.Head[to] = s.Head[from]
			}
			delete(s.Head, from)
		case line != "":
			return fmt.Errorf("unknown command %q", line)
		}
	}
	return nil
}

func (s *Sample) replace(file string, old, replacement []string) error {
	if old == nil && replacement == nil {
		return nil
	}
	var text string
	if s.Head[file] != nil {
		text = string(s.Head[file].Data)
	}
	from, to := strings.Join(old, "\n"), strings.Join(replacement, "\n")
	switch {
	case old == nil:
		text += to + "\n"
	case !strings.Contains(text, from):
		return fmt.Errorf("%s does not hold %q", file, from)
	default:
		text = strings.Replace(text, from, to, 1)
	}
	s.Head[file] = &fstest.MapFile{Data: []byte(text)}
	return nil
}
