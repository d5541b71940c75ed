// Package index reads git's index: which files are tracked, and how each looked when git last hashed it.
package index

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	gitbinary "github.com/go-git/go-git/v5/utils/binary"

	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

var errMalformed = errors.New("it is cut short or malformed")

// Stat is what git keeps of a file's status. Times are nanoseconds since 1970, on 32 bits of seconds.
type Stat struct {
	Changed, Modified int64
	Inode, Size       uint32
}

// Time makes a time for Stat.
func Time(seconds, nanoseconds int64) int64 { return int64(uint32(seconds))*1e9 + nanoseconds }

// Entry is a tracked file or folder.
type Entry struct {
	object.Entry
	// SkipWorktree is set on what a sparse checkout leaves off the disk.
	SkipWorktree bool
	// Stat is zero where it says nothing about ID: in a conflict, or after `git add -N`.
	Stat Stat
	// Children is sorted by name. It is nil for a folder that a sparse index holds by its ID alone.
	Children []Entry
}

// Read returns the root folder of the index in gitDir. A missing index is an empty one.
func Read(format object.Format, gitDir string) (*Entry, error) {
	path := filepath.Join(gitDir, "index")
	// Taken before the read, an older time only makes more entries doubtful.
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &Entry{}, nil
	}
	if err != nil {
		return nil, err
	}
	flat, link, err := readFile(format, path)
	if err == nil && link != nil {
		flat, err = joinSplit(format, gitDir, flat, link)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	written := Time(info.ModTime().Unix(), int64(info.ModTime().Nanosecond()))
	for i := range flat {
		// A file may have changed again within the tick in which git hashed it.
		if stat := &flat[i].Stat; max(stat.Modified, stat.Changed) >= written {
			*stat = Stat{}
		}
	}
	root, err := nest(format, flat)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return root, nil
}

func readFile(format object.Format, path string) (flat []Entry, link []byte, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	return decode(format, data)
}

// decode returns the entries under their whole paths, and the extension that
// links a split index to its shared part. See gitformat-index(5).
func decode(format object.Format, data []byte) (flat []Entry, link []byte, err error) {
	const (
		headerSize, statSize      = 12, 40
		extended, stage           = 0x4000, 0x3000
		skipWorktree, intentToAdd = 0x4000, 0x2000
	)
	be := binary.BigEndian
	if len(data) < headerSize+int(format) || string(data[:4]) != "DIRC" {
		return nil, nil, errMalformed
	}
	version, count := be.Uint32(data[4:]), int(be.Uint32(data[8:]))
	data = data[headerSize : len(data)-int(format)]
	fixedSize := statSize + int(format) + 2
	if version < 2 || version > 4 || count < 0 || count > len(data)/fixedSize {
		return nil, nil, errMalformed
	}
	flat = make([]Entry, count)
	previous := ""
	for i := range flat {
		if len(data) < fixedSize+2 {
			return nil, nil, errMalformed
		}
		e := &flat[i]
		word := func(n int) uint32 { return be.Uint32(data[4*n:]) }
		e.Mode, e.ID = object.CanonicalMode(word(6)), format.FromBytes(data[statSize:])
		at, flags, more := fixedSize, be.Uint16(data[fixedSize-2:]), uint16(0)
		if flags&extended != 0 {
			at, more = at+2, be.Uint16(data[at:])
		}
		e.SkipWorktree = more&skipWorktree != 0
		if flags&stage == 0 && more&intentToAdd == 0 {
			e.Stat = Stat{Time(int64(word(0)), int64(word(1))), Time(int64(word(2)), int64(word(3))), word(5), word(9)}
		}
		kept := ""
		if version == 4 {
			rest := bytes.NewReader(data[at:])
			dropped, err := gitbinary.ReadVariableWidthInt(rest)
			if err != nil || dropped < 0 || dropped > int64(len(previous)) {
				return nil, nil, errMalformed
			}
			kept, at = previous[:len(previous)-int(dropped)], len(data)-rest.Len()
		}
		length := bytes.IndexByte(data[at:], 0)
		end := at + length + 1
		if version < 4 {
			end = (end + 7) &^ 7
		}
		if length < 0 || end > len(data) || len(kept)+length > maxPath {
			return nil, nil, errMalformed
		}
		e.Name = kept + string(data[at:at+length])
		previous, data = e.Name, data[end:]
	}
	for len(data) > 0 {
		if len(data) < 8 || int64(be.Uint32(data[4:])) > int64(len(data)-8) {
			return nil, nil, errMalformed
		}
		end := 8 + int(be.Uint32(data[4:]))
		if string(data[:4]) == "link" {
			link = data[8:end]
		}
		data = data[end:]
	}
	return flat, link, nil
}

// maxPath is above any system's, and bounds what compressed paths can expand to.
const maxPath = 32 << 10
