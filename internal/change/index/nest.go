package index

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

// nest turns sorted paths into folders, and gives each folder the id of the
// tree that it would be. Where a baseline's tree has that id it need not be
// read, and nothing is taken on trust: the index's own cache of tree ids is not used.
func nest(format object.Format, flat []Entry) (*Entry, error) {
	n := nester{format: format, flat: flat}
	root := n.folder("")
	if n.malformed {
		return nil, errMalformed
	}
	return &root, nil
}

type nester struct {
	format    object.Format
	flat      []Entry
	tree      []byte
	malformed bool
}

// folder consumes the entries under prefix.
func (n *nester) folder(prefix string) Entry {
	// A folder with files alone keeps their place in the flat list: it only copies once it meets a subfolder.
	children := n.flat[:0]
	inPlace := true
	for len(n.flat) > 0 && !n.malformed && strings.HasPrefix(n.flat[0].Name, prefix) {
		child := n.flat[0]
		name, below, _ := strings.Cut(child.Name[len(prefix):], "/")
		if n.malformed = !object.SafeName(name); below != "" && !n.malformed {
			if inPlace {
				children, inPlace = slices.Clip(children), false
			}
			child = n.folder(child.Name[:len(prefix)+len(name)+1])
		} else {
			n.flat = n.flat[1:]
		}
		child.Name = name
		children = append(children, child)
	}
	n.tree = n.tree[:0]
	for i := range children {
		n.tree = children[i].AppendTo(n.tree)
	}
	// Git sorts a folder as if its name ended in a slash. A conflict gives several entries for one name.
	for i := 1; i < len(children); i++ {
		if children[i-1].Name >= children[i].Name {
			slices.SortStableFunc(children, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
			children = slices.CompactFunc(children, func(a, b Entry) bool { return a.Name == b.Name })
			break
		}
	}
	return Entry{Entry: object.Entry{Mode: object.ModeDir, ID: n.format.Sum(object.TypeTree, n.tree)}, Children: children}
}
