package object

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// Commit is what the verifier needs of a commit. Grafts and replacements are never applied.
type Commit struct {
	ID, Tree ID
	Parents  []ID
	// Time is the committer's, in seconds.
	Time    int64
	Subject string
}

// Commit reads a commit.
func (db *Database) Commit(id ID) (*Commit, error) {
	content, err := db.ReadAs(TypeCommit, id)
	if err != nil {
		return nil, err
	}
	commit, ok := parseCommit(db.Format, content)
	if !ok {
		return nil, fmt.Errorf("git commit %s %w", id, ErrCorrupt)
	}
	commit.ID = id
	return commit, nil
}

func parseCommit(format Format, content []byte) (*Commit, bool) {
	header, message, _ := bytes.Cut(content, []byte("\n\n"))
	subject, _, _ := bytes.Cut(bytes.TrimSpace(message), []byte("\n"))
	commit := &Commit{Subject: string(bytes.TrimSpace(subject))}
	// Git takes the tree from the first line and the parents from the lines right after it.
	lines := strings.Split(string(header), "\n")
	tree, ok := format.Parse(strings.TrimPrefix(lines[0], "tree "))
	if !ok {
		return nil, false
	}
	commit.Tree = tree
	for i, line := range lines[1:] {
		if text, isParent := strings.CutPrefix(line, "parent "); isParent && i == len(commit.Parents) {
			parent, ok := format.Parse(text)
			if !ok {
				return nil, false
			}
			commit.Parents = append(commit.Parents, parent)
		} else if strings.HasPrefix(line, "committer ") {
			seconds, _, _ := strings.Cut(strings.TrimSpace(line[strings.LastIndexByte(line, '>')+1:]), " ")
			// A bad date is zero, as in git: it only slows the search for a merge-base.
			commit.Time, _ = strconv.ParseInt(seconds, 10, 64)
			break
		}
	}
	return commit, true
}

// Peel follows tags to the object that they name.
func (db *Database) Peel(id ID) (ID, Type, error) {
	for {
		t, content, err := db.Read(id)
		if err != nil || t != TypeTag {
			return id, t, err
		}
		line, _, _ := strings.Cut(string(content), "\n")
		target, ok := db.Format.Parse(strings.TrimPrefix(line, "object "))
		if !ok {
			return id, t, fmt.Errorf("git tag %s %w", id, ErrCorrupt)
		}
		id = target
	}
}
