package settings

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/definition"
	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/source"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// failures sorts what could not be read: an edit there is a finding, and old damage only a note.
func failures(base, head *source.Tree) (unread []compare.Unread, unchecked []finding.Unchecked) {
	for _, file := range slices.Sorted(maps.Keys(head.Failures)) {
		at, why := value.Place{File: file}, head.Failures[file].Error()
		if known, ok := errors.AsType[*value.Error](head.Failures[file]); ok {
			at, why = known.Place, known.Err.Error()
		}
		if !head.Changed(at.File) {
			at = value.Place{File: file}
		}
		if !head.Changed(at.File) {
			continue
		}
		// A template or a fixture under a config's name never was one.
		if !base.Has(at.File) && (setting.IsTest(at.File) || strings.Contains(head.Text(at.File), "<%")) {
			continue
		}
		if !slices.ContainsFunc(unread, func(u compare.Unread) bool { return u.File == at.File }) {
			unread = append(unread, compare.Unread{File: at.File, Line: at.Line, Why: why, Content: head.Digest(at.File)})
		}
	}
	for _, file := range slices.Sorted(maps.Keys(base.Failures)) {
		if head.Changed(file) && head.Failures[file] == nil {
			unchecked = append(unchecked, finding.Unchecked{What: "settings", File: file, Why: "the baseline's version could not be read: " + base.Failures[file].Error()})
		}
	}
	for _, file := range head.Modules() {
		if effect := newEffect(base, head, file); effect != nil && definition.VerifierFolder(file) == "" {
			unread = append(unread, compare.Unread{File: effect.File, Line: effect.Line, Content: effect.String(), Why: "only running it could tell what this does to the checks' settings"})
		}
	}
	return unread, unchecked
}

// guardedWords are the options that code which cannot be followed must not touch unseen.
var guardedWords = []string{"threshold", "exclude", "ignore", "testmatch", "retries", "retry", "timeout", "rules", "grep", "coverage"}

// newEffect finds code that the change adds to a config, that could not be followed, and that speaks of what is guarded.
func newEffect(base, head *source.Tree, file string) *value.Value {
	if !base.Has(file) {
		return nil
	}
	unfollowed := func(module *source.Module) []*value.Value {
		// A call's arguments are read. Anything else that is unknown hides the whole config.
		if module.Value.Is(value.Unknown) && module.Value.Items == nil {
			return append(slices.Clip(module.Effects), module.Value)
		}
		return module.Effects
	}
	for _, effect := range unfollowed(head.Module(file)) {
		old := slices.ContainsFunc(unfollowed(base.Module(file)), func(v *value.Value) bool { return v.Text == effect.Text })
		if !old && head.Changed(effect.File) && slices.ContainsFunc(guardedWords, func(word string) bool { return strings.Contains(strings.ToLower(effect.Text), word) }) {
			return effect
		}
	}
	return nil
}
