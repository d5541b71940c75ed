package change

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change/disk"
	"github.com/vanmarkic/agent-verifier/internal/change/index"
	"github.com/vanmarkic/agent-verifier/internal/change/object"
	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// diskError explains a failure to read something that the worktree was seen to hold.
// The result is never fs.ErrNotExist.
func diskError(path string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, disk.ErrReplaced) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return errChanged(path)
	case errors.Is(err, fs.ErrPermission):
		return finding.Errorf(finding.InfrastructureFailed,
			"Make it readable, or merge an ignore rule for it into the baseline.", "cannot judge what cannot be read: %w", err)
	}
	return err
}

// withFile lets use read a file of the worktree, and fails if the file changed meanwhile.
func (r *Repo) withFile(path string, use func(*disk.File) error) error {
	file, err := disk.OpenFile(r.diskPath(path))
	if err != nil {
		return diskError(path, err)
	}
	defer file.Close()
	if err := use(file); err != nil {
		return diskError(path, err)
	}
	if !file.Steady() {
		return errChanged(path)
	}
	return nil
}

func (r *Repo) readDisk(path string) (content []byte, stat index.Stat, err error) {
	err = r.withFile(path, func(file *disk.File) error {
		if file.Status.Size > MaxFileSize {
			return finding.Errorf(finding.LimitExceeded, "Split the file, or keep it out of git.", "%s %w", path, object.ErrTooLarge)
		}
		content, stat = make([]byte, file.Status.Size), file.Status.Stat
		_, err := io.ReadFull(file, content)
		return err
	})
	return content, stat, err
}

// readLink also reads the plain file that stands for a link where core.symlinks is off.
func (r *Repo) readLink(path string) ([]byte, error) {
	if target, err := os.Readlink(r.diskPath(path)); err == nil {
		return []byte(filepath.ToSlash(target)), nil
	}
	target, _, err := r.readDisk(path)
	return target, err
}

// readUnchanged reads a file of the worktree, which must still be what the walk saw.
func (r *Repo) readUnchanged(path string, seen entry) (content []byte, err error) {
	var stat index.Stat
	if seen.Mode == object.ModeSymlink {
		content, err = r.readLink(path)
	} else {
		content, stat, err = r.readDisk(path)
	}
	if err != nil || stat == seen.Stat && stat != (index.Stat{}) || r.blobID(content) == seen.ID || r.blobID(withoutCRLF(content)) == seen.ID {
		return content, err
	}
	if sum := sha256.Sum256(content); r.lfsID(sum[:], int64(len(content))) == seen.ID {
		return content, nil
	}
	return nil, errChanged(path)
}

func (r *Repo) blobID(content []byte) object.ID {
	return r.objects.Format.Sum(object.TypeBlob, content)
}

// lfsID is the id of the pointer that Git LFS commits in place of a file.
func (r *Repo) lfsID(sum []byte, size int64) object.ID {
	return r.blobID(fmt.Appendf(nil, "version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", sum, size))
}

var hashBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// hashDisk feeds a file of any size, which must have the status seen, to h.
func (r *Repo) hashDisk(path string, seen disk.Status, h hash.Hash) (sum []byte, hasCR bool, err error) {
	buffer := hashBuffers.Get().(*[32 << 10]byte)
	defer hashBuffers.Put(buffer)
	err = r.withFile(path, func(file *disk.File) error {
		if file.Status.Size != seen.Size {
			return errChanged(path)
		}
		for left := seen.Size; left > 0; left -= int64(len(buffer)) {
			chunk := buffer[:min(left, int64(len(buffer)))]
			if _, err := io.ReadFull(file, chunk); err != nil {
				return err
			}
			hasCR = hasCR || bytes.IndexByte(chunk, '\r') >= 0
			h.Write(chunk)
		}
		return nil
	})
	return h.Sum(nil), hasCR, err
}
