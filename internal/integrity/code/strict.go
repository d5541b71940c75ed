package code

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// lostSignals returns the strict signals that leave a file which remains, and do not move to another file or to a manifest or a command.
func (r *reader) lostSignals(before, after []evidence.Signal) (lost []evidence.Signal) {
	for _, old := range before {
		kept := func(now evidence.Signal) bool { return now.Strict && now.Key == old.Key }
		moved := func(file change.File) bool { return r.denies(file.Path, old.Key) }
		if old.Strict && !slices.ContainsFunc(after, kept) && r.after.Read(old.Place.Path()) != nil && !slices.ContainsFunc(r.change.Files, moved) {
			lost = append(lost, old)
		}
	}
	return lost
}

// denies reports whether a file sets a lint as a manifest does, or gains a flag that denies it.
func (r *reader) denies(file, lint string) bool {
	manifest := path.Base(file) == "Cargo.toml"
	if !manifest && !wordlist.Has(".yml .yaml .toml .sh", path.Ext(file)) && !wordlist.Has("Makefile justfile", path.Base(file)) {
		return false
	}
	was, now := r.before.Read(file), r.after.Read(file)
	switch {
	case now == nil:
		return false
	case manifest:
		return strings.Contains(now.Text, "lints") && strings.Contains(strings.ReplaceAll(now.Text, "-", "_"), lint)
	}
	flag := regexp.MustCompile(`(?m)^[^#\n]*(-D|--deny|--forbid)[ =",]*(\w+::)?` + strings.ReplaceAll(regexp.QuoteMeta(lint), "_", "[-_]") + `\b`)
	return flag.MatchString(now.Text) && (was == nil || !flag.MatchString(was.Text))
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
