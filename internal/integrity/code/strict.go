package code

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// lostSignals returns the strict signals that leave a file which remains, and do not move to another file or to a manifest.
func (r *reader) lostSignals(before, after []evidence.Signal) (lost []evidence.Signal) {
	for _, old := range before {
		kept := func(now evidence.Signal) bool { return now.Strict && now.Key == old.Key }
		moved := func(file change.File) bool {
			if path.Base(file.Path) != "Cargo.toml" {
				return false
			}
			manifest := r.after.Read(file.Path)
			return manifest != nil && strings.Contains(manifest.Text, "lints") && strings.Contains(strings.ReplaceAll(manifest.Text, "-", "_"), old.Key)
		}
		if old.Strict && !slices.ContainsFunc(after, kept) && r.after.Read(old.Place.Path()) != nil && !slices.ContainsFunc(r.change.Files, moved) {
			lost = append(lost, old)
		}
	}
	return lost
}

// orphans returns a signal for each file of tests that an edit to another file takes out of the build.
func (r *reader) orphans(files []*file) (found []evidence.Signal) {
	for _, f := range files {
		if language := LanguageOf(f.Path); language != nil && language.Orphans != nil {
			if was, now := r.before.Read(f.Path), r.after.Read(f.Path); was != nil && now != nil {
				found = append(found, language.Orphans(r.after.FS, was, now.Text)...)
			}
		}
	}
	return found
}
