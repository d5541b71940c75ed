package change

import (
	"context"

	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

// compare finds what differs between two snapshots of a repository. It opens no folder that both share.
func compare(ctx context.Context, base, head *snapshot) (*Change, error) {
	c := comparison{repo: base.repo}
	if err := c.entries(ctx, "", base.root, head.root, 0); err != nil {
		return nil, err
	}
	return newChange(base, head, c.differences), nil
}

type comparison struct {
	repo        *Repo
	differences []difference
	folders     int
}

func same(a, b *entry) bool {
	// A folder on disk that is not the baseline's has no id.
	return a.Mode == b.Mode && a.ID == b.ID && !a.ID.IsZero()
}

func leaf(e entry) object.Entry {
	if e.Mode == object.ModeDir {
		return object.Entry{}
	}
	return e.Entry
}

func (c *comparison) entries(ctx context.Context, path string, before, after entry, depth int) error {
	if same(&before, &after) {
		return nil
	}
	if was, is := leaf(before), leaf(after); was != is {
		c.differences = append(c.differences, difference{path, was, is})
	}
	if before.Mode == object.ModeDir || after.Mode == object.ModeDir {
		c.folders++ // a few trees that name each other many times can stand for billions of folders
	}
	switch {
	case len(c.differences) > MaxFiles || c.folders > 10*MaxFiles:
		return errTooManyFiles()
	case depth > MaxDepth:
		return errTooDeep(path)
	case ctx.Err() != nil:
		return ctx.Err()
	case path != "":
		path += "/"
	}
	old, err := c.repo.children(before)
	if err != nil {
		return err
	}
	now, err := c.repo.children(after)
	for err == nil && len(old)+len(now) > 0 {
		name := firstName(old, now)
		if was, is := take(&old, name), take(&now, name); !same(&was, &is) && name != verificationDir {
			err = c.entries(ctx, path+name, was, is, depth+1)
		}
	}
	return err
}

// firstName is the least name at the front of two sorted lists, of which one may be empty.
func firstName(a, b []entry) string {
	if len(b) == 0 || len(a) > 0 && a[0].Name < b[0].Name {
		return a[0].Name
	}
	return b[0].Name
}

// take consumes a sorted list up to name, and returns that name's entry.
func take(list *[]entry, name string) entry {
	for len(*list) > 0 && (*list)[0].Name <= name {
		first := &(*list)[0]
		if *list = (*list)[1:]; first.Name == name {
			return *first
		}
	}
	return entry{}
}
