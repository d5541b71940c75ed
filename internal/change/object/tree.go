package object

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Mode is the type of a tree entry. Zero means that there is no entry.
type Mode uint32

// The modes that git writes.
const (
	ModeDir        Mode = 0o040000
	ModeFile       Mode = 0o100644
	ModeExecutable Mode = 0o100755
	ModeSymlink    Mode = 0o120000
	ModeSubmodule  Mode = 0o160000
)

// CanonicalMode reads mode bits as git does: old trees hold modes such as 100664.
func CanonicalMode(bits uint32) Mode {
	switch kind := Mode(bits & 0o170000); {
	case kind == ModeDir || kind == ModeSymlink:
		return kind
	case kind != 0o100000:
		return ModeSubmodule
	case bits&0o100 != 0:
		return ModeExecutable
	}
	return ModeFile
}

// IsFile reports whether m is a regular file's.
func (m Mode) IsFile() bool { return m == ModeFile || m == ModeExecutable }

// Entry is one name in a tree.
type Entry struct {
	Name string
	Mode Mode
	ID   ID
}

// AppendTo appends the entry as a tree object holds it.
func (e *Entry) AppendTo(tree []byte) []byte {
	if e.Mode == ModeFile {
		tree = append(tree, "100644"...) // nearly every entry; formatting it shows in profiles
	} else {
		tree = strconv.AppendUint(tree, uint64(e.Mode), 8)
	}
	tree = append(append(tree, ' '), e.Name...)
	return append(append(tree, 0), e.ID.Bytes()...)
}

// SafeName reports whether a name stays inside its folder and is not git's own.
func SafeName(name string) bool {
	return name != "" && name != "." && name != ".." && !strings.Contains(name, "/") &&
		(len(name) != len(".git") || !strings.EqualFold(name, ".git"))
}

// Tree reads a tree's entries, sorted by name. It refuses a tree that git would not check out.
func (db *Database) Tree(id ID) ([]Entry, error) {
	content, err := db.ReadAs(TypeTree, id)
	if err != nil {
		return nil, err
	}
	entries, err := parseTree(db.Format, content)
	if err != nil {
		return nil, fmt.Errorf("git tree %s %w: %w", id, ErrCorrupt, err)
	}
	return entries, nil
}

func parseTree(format Format, content []byte) ([]Entry, error) {
	const typicalNameAndMode = 20
	text := string(content) // one allocation for all names
	entries := make([]Entry, 0, len(text)/(int(format)+typicalNameAndMode)+1)
	for text != "" {
		digits, rest, _ := strings.Cut(text, " ")
		name, rest, _ := strings.Cut(rest, "\x00")
		bits, err := strconv.ParseUint(digits, 8, 32)
		if err != nil || len(rest) < int(format) || !SafeName(name) {
			return nil, fmt.Errorf("bad entry %.80q", name)
		}
		entries = append(entries, Entry{name, CanonicalMode(uint32(bits)), format.FromBytes(content[len(content)-len(rest):])})
		text = rest[format:]
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	for i := 1; i < len(entries); i++ {
		if entries[i].Name == entries[i-1].Name {
			return nil, fmt.Errorf("two entries named %.80q", entries[i].Name)
		}
	}
	return entries, nil
}
