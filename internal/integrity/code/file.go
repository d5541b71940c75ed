package code

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// file is a file to read, and then what it held.
type file struct {
	change.File
	// whole is true if a test may have changed although its text has not.
	whole bool

	before, after side
	helper        bool
	// golden is true of one that holds recorded output.
	golden    bool
	unread    []compare.Unread
	unchecked []finding.Unchecked
	// untouched evaluates the tests that were passed over.
	untouched func() []*evidence.Test
}

func (r *reader) read(f *file) {
	defer func() {
		if cause := recover(); cause != nil {
			f.refuse(r.after.Read(f.Path), fmt.Sprintf("the verifier failed on it (%v)", cause))
		}
	}()
	if f.golden {
		f.before.stored, f.after.stored = storedIn(r.before.Read(f.Path)), storedIn(r.after.Read(f.Path))
		return
	}
	language := LanguageOf(f.Path)
	before, after := r.before.Unit(language, f.Path), r.after.Unit(language, f.Path)
	switch {
	case !holdsTestCode(before) && !holdsTestCode(after):
		if after != nil && maySignal(after) && before != nil && maySignal(before) {
			r.parseAhead(after)
		}
		f.readProduction(before, after)
	case f.Before == change.Regular && f.After > change.Regular:
		f.refuse(nil, "a link now stands in its place")
	default:
		f.helper = (before == nil || before.Role == eval.Support) && (after == nil || after.Role == eval.Support) && r.after.Differs(f.Path)
		r.readTests(f, before, after)
	}
}

func holdsTestCode(unit *eval.Unit) bool { return unit != nil && unit.Role != eval.Production }

// refuse drops what was read of a file, so that its tests are not also reported as gone.
func (f *file) refuse(source *evidence.Source, why string) {
	f.before, f.after = side{}, side{}
	f.unread = []compare.Unread{{File: f.Path, Why: why}}
	switch {
	case source == nil:
	case len(source.Text) > syntax.MaxBytes:
		f.unread[0].Content = fmt.Sprintf("%x", sha256.Sum256([]byte(source.Text)))
	default:
		f.unread[0].Content = evidence.Squeeze(source.Text)
	}
}

func (f *file) skip(what, why string) {
	f.unchecked = append(f.unchecked, finding.Unchecked{What: what, Why: why, File: f.Path})
}

// readProduction parses a file only if it may hold a signal.
func (f *file) readProduction(before, after *eval.Unit) {
	for _, s := range []struct {
		unit *eval.Unit
		into *side
	}{{before, &f.before}, {after, &f.after}} {
		if s.unit == nil || !maySignal(s.unit) {
			continue
		}
		if lowered, err := s.unit.Tree(); err == nil {
			s.into.signals = signalsOf(s.unit, lowered)
		} else if s.unit == after {
			f.skip("suppressions and test-aware code", "The file could not be read: "+err.Error())
		}
	}
}

func (r *reader) readTests(f *file, before, after *eval.Unit) {
	var was, now *tree.File
	if !r.Thorough && !f.whole {
		was, now = r.editedParts(before, after)
	}
	if now != nil {
		f.untouched = sync.OnceValue(func() []*evidence.Test {
			all, _ := evaluate(r.after, after, nil)
			read := map[int32]bool{}
			for _, test := range f.after.tests {
				read[test.Place.Start] = true
			}
			return slices.DeleteFunc(all.tests, func(test *evidence.Test) bool { return read[test.Place.Start] })
		})
	}
	if now == nil && before != nil && after != nil && after.Role >= eval.Tests {
		r.parseBoth(before, after)
	}
	var errBefore, errAfter error
	f.before, errBefore = evaluate(r.before, before, was)
	f.after, errAfter = evaluate(r.after, after, now)
	switch {
	case errAfter != nil && (after.Role != eval.Support || len(f.before.tests) > 0 && mayCheck(after)):
		f.refuse(after.Source, errAfter.Error())
	case errAfter != nil:
		f.skip("the file", "It could not be read: "+errAfter.Error())
	case errBefore != nil && after != nil && onlyMended(before, after):
		f.skip("the file", "The baseline's version could not be read, and the change only mends its brackets or commas.")
	case errBefore != nil && before.Role != eval.Support:
		f.refuse(before.Source, "on the baseline, "+errBefore.Error())
	case before == nil && after != nil && after.Role == eval.Tests && len(f.after.tests) == 0 && !mayCheck(after) && !strings.Contains(after.Text, "only"):
		// Sample input that is named like a test takes nothing away, whatever its syntax.
	case now == nil && after != nil && r.after.Differs(f.Path) && (after.Role != eval.Support || mayCheck(after)):
		f.findGaps(func() *eval.Unit { return cmp.Or(before, r.movedFrom(f.Path)) }, after)
	}
}

// onlyMended reports whether a file did not parse, and differs in nothing but brackets and commas now.
func onlyMended(before, after *eval.Unit) bool {
	isBracket := func(r rune) bool { return strings.ContainsRune("()[]{}, \t\r\n", r) }
	_, err := before.Tree()
	return err != nil && slices.Equal(strings.FieldsFunc(before.Text, isBracket), strings.FieldsFunc(after.Text, isBracket))
}

// movedFrom returns the file of the baseline that a new one was, or nil.
func (r *reader) movedFrom(path string) *eval.Unit {
	if was := r.change.Origin(path); LanguageOf(was) != nil {
		return r.before.Unit(LanguageOf(was), was)
	}
	return nil
}

// mayCheck tells a helper from sample input, which may be broken on purpose.
func mayCheck(unit *eval.Unit) bool {
	return !isData(unit.Path) && (strings.Contains(unit.Text, "expect") || strings.Contains(unit.Text, "ssert") || strings.Contains(unit.Text, "testing."))
}

// evaluate reads one side of a file: the given parts of it, or else all.
func evaluate(in *eval.Side, unit *eval.Unit, lowered *tree.File) (s side, err error) {
	if unit == nil || unit.Role == eval.Support && isData(unit.Path) {
		return s, nil
	}
	if lowered == nil {
		if lowered, err = unit.Tree(); err != nil {
			return s, err
		}
	}
	s.signals = signalsOf(unit, lowered)
	if unit.Role == eval.Production {
		return s, nil
	}
	result, err := eval.Evaluate(in, unit, lowered)
	s.tests, s.signals = result.Tests, append(s.signals, result.Signals...)
	return s, err
}

// findGaps reports the places that the parser rejected: as unread if the change edits or causes them.
func (f *file) findGaps(origin func() *eval.Unit, after *eval.Unit) {
	now, _ := after.Tree()
	if now == nil || len(now.Gaps) == 0 {
		return
	}
	old := map[string]int{}
	if before := origin(); before != nil {
		if was, err := before.Tree(); err == nil {
			for _, gap := range was.Gaps {
				old[evidence.Squeeze(before.Span(gap.Start, gap.End).WholeLines().Text())]++
			}
		}
	}
	why := "The syntax there is not understood. The change does not edit it."
	for _, gap := range now.Gaps {
		place := after.Span(gap.Start, gap.End)
		switch text := evidence.Squeeze(place.WholeLines().Text()); {
		case old[text] > 0:
			old[text]--
		case after.Role == eval.Mixed && aboveTests(place) && len(f.after.tests) >= len(f.before.tests):
			why = "The syntax there is not understood. It is production code, above the file's tests."
		default:
			f.unread = []compare.Unread{{File: f.Path, Line: place.Line(), Why: "the syntax here is not understood", Content: text}}
			return
		}
	}
	first := after.Span(now.Gaps[0].Start, now.Gaps[0].End)
	f.skip(fmt.Sprintf("line %d", first.Line()), why)
}

// aboveTests reports whether some lines of Rust stand before the first test of their file, and say nothing that could bear on one.
func aboveTests(place evidence.Place) bool {
	lines := place.WholeLines()
	above := place.Source.Text[:lines.End]
	return path.Ext(place.Path()) == ".rs" && !wordlist.ContainsAny(above, "test]", "test)", "test,", "test(") &&
		!wordlist.ContainsAny(lines.Text(), "assert", "cfg", "panic", "#!")
}
