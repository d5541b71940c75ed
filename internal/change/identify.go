package change

import (
	"bytes"
	"crypto/sha256"
	"math"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/change/disk"
	"github.com/vanmarkic/agent-verifier/internal/change/index"
	"github.com/vanmarkic/agent-verifier/internal/change/object"
	"github.com/vanmarkic/agent-verifier/internal/change/pattern"
)

// The index can be made to lie about a file, with a clean filter for one. No
// program can set the time of a file's last change, so the files changed last are read whatever it says.
const (
	doubtedFiles   = 32
	doubtedMaxSize = 1 << 20
)

// doubtAfter is the time of change after which at most doubtedFiles files of the index were changed.
func doubtAfter(root *entry) int64 {
	newest := make([]int64, doubtedFiles+1) // ascending
	var visit func(entries []entry)
	visit = func(entries []entry) {
		for i := range entries {
			e := &entries[i]
			if visit(e.Children); e.Stat.Changed > newest[0] {
				at, _ := slices.BinarySearch(newest, e.Stat.Changed)
				copy(newest, newest[1:at])
				newest[at-1] = e.Stat.Changed
			}
		}
	}
	visit(root.Children)
	return newest[0]
}

const neverDoubt = math.MaxInt64

// file returns the entry that `git add` would make of a file or link.
func (w *walker) file(dir *folder, name string, status disk.Status, base, staged entry) (e entry, err error) {
	e.Name, e.Mode, e.Stat = name, w.mode(status.Mode, base.Mode, staged.Mode), status.Stat
	// Git marks an entry that it doubts with a size of zero.
	vouched := staged.Stat == status.Stat && status.Size > 0 && kindOf(staged.Mode) == kindOf(e.Mode)
	doubted := status.Stat.Changed > w.doubtAfter && status.Size <= doubtedMaxSize || w.rehash && status.Size <= MaxFileSize
	switch {
	case vouched && !doubted:
		e.ID = staged.ID
	case e.Mode == object.ModeSymlink:
		var target []byte
		target, err = w.repo.readLink(dir.path + name)
		e.ID = w.repo.blobID(target)
	case vouched:
		e.ID, err = w.hash(dir, name, status, base.ID, staged.ID, true)
	default:
		e.ID, err = w.hash(dir, name, status, base.ID, staged.ID, false)
		if status.Stat.Changed >= w.settled && status.Size <= MaxFileSize {
			e.Stat = index.Stat{}
		}
	}
	return e, err
}

// mode keeps what is tracked where the file system cannot show it.
func (w *walker) mode(onDisk, base, staged object.Mode) object.Mode {
	tracked := staged
	if tracked == 0 {
		tracked = base
	}
	switch {
	case !onDisk.IsFile():
		return onDisk
	case tracked == object.ModeSymlink && !w.hasSymlinks:
		return tracked
	case w.hasFileModes:
		return onDisk
	case tracked.IsFile():
		return tracked
	}
	return object.ModeFile
}

// hash gives a file's id after the two conversions that need no program, and
// that cannot hide an edit: line ends and Git LFS.
func (w *walker) hash(dir *folder, name string, status disk.Status, base, staged object.ID, vouched bool) (object.ID, error) {
	r, path := w.repo, dir.path+name
	sum, hasCR, err := r.hashDisk(path, status, r.objects.Format.Hasher(object.TypeBlob, status.Size))
	id := r.objects.Format.FromBytes(sum)
	if err != nil || id == base || id == staged {
		return id, err
	}
	rules, err := dir.attributes()
	if err != nil {
		return id, err
	}
	attributes := rules.current.Attributes(path)
	if attributes["filter"] == "lfs" && status.Size > 0 {
		sum, _, err := r.hashDisk(path, status, sha256.New())
		return r.lfsID(sum, status.Size), err
	}
	if vouched && needsProgram(rules.baseline.Attributes(path)) {
		return staged, nil
	}
	if !hasCR || status.Size > MaxFileSize {
		return id, nil
	}
	content, _, err := r.readDisk(path)
	if err != nil {
		return id, err
	}
	if converted := r.blobID(withoutCRLF(content)); vouched && converted == staged || r.convertsEOL(attributes, content, staged) {
		return converted, nil
	}
	return id, nil
}

// needsProgram reports a conversion that only git can repeat, so that its index must be believed.
func needsProgram(attributes map[string]string) bool {
	return slices.ContainsFunc([]string{"filter", "ident", "working-tree-encoding"},
		func(name string) bool { return attributes[name] != "" && attributes[name] != pattern.Unset })
}

func (r *Repo) convertsEOL(attributes map[string]string, content []byte, staged object.ID) bool {
	text, hasEOL := attributes["text"], attributes["eol"] != ""
	switch {
	case text == pattern.Unset:
		return false
	case text == pattern.Set || text == "" && hasEOL:
		return true
	}
	isBinary := bytes.IndexByte(content, 0) >= 0 || bytes.Count(content, []byte("\r")) != bytes.Count(content, []byte("\r\n"))
	if isBinary || text != "auto" && !r.config.convertsEOL() {
		return false
	}
	if staged.IsZero() {
		return true
	}
	// Left to guess, git keeps the line ends of a file that was committed with CRLF.
	committed, _ := r.objects.ReadAs(object.TypeBlob, staged)
	return !bytes.Contains(committed, []byte("\r\n"))
}
