package object

import (
	"encoding/binary"
	"errors"
	"io"
	"math"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"
)

const (
	offsetDelta Type = 6
	idDelta     Type = 7
	// maxChain is above the 4095 that git allows itself; it ends a loop of deltas.
	maxChain = 5000
)

func (p *pack) read(id ID, bases *baseCache) (Type, []byte, error) {
	offset, err := p.locate(id)
	if err != nil {
		return 0, nil, err
	}
	return p.resolve(offset, bases, 0)
}

// resolve rebuilds the object at offset from its chain of deltas.
func (p *pack) resolve(offset int64, bases *baseCache, depth int) (Type, []byte, error) {
	if depth > maxChain {
		return 0, nil, errors.New("endless chain of deltas")
	}
	at := place{p, offset}
	if known, ok := bases.get(at); ok {
		return known.Type, known.content, nil
	}
	t, content, baseOffset, err := p.entry(offset)
	if err != nil {
		return 0, nil, err
	}
	if t == offsetDelta || t == idDelta {
		var base []byte
		if t, base, err = p.resolve(baseOffset, bases, depth+1); err != nil {
			return 0, nil, err
		}
		if content, err = applyDelta(base, content); err != nil {
			return 0, nil, err
		}
	}
	if depth > 0 || t == TypeTree {
		bases.put(at, resolved{t, content})
	}
	return t, content, nil
}

func applyDelta(base, delta []byte) ([]byte, error) {
	_, n := binary.Uvarint(delta)
	if size, _ := binary.Uvarint(delta[max(n, 0):]); size > MaxSize {
		return nil, ErrTooLarge
	}
	return packfile.PatchDelta(base, delta)
}

// entry inflates one entry of the pack. For a delta it also says where the base is.
func (p *pack) entry(offset int64) (t Type, content []byte, baseOffset int64, err error) {
	z := inflaters.Get().(*inflater)
	defer inflaters.Put(z)
	z.source.Reset(io.NewSectionReader(p.data, offset, math.MaxInt64))
	// The header is a varint whose first byte gives three bits to the type.
	header, err := binary.ReadUvarint(z.source)
	if err != nil {
		return 0, nil, 0, err
	}
	t, size := Type(header>>4&7), header>>7<<4|header&15
	switch t {
	case TypeCommit, TypeTree, TypeBlob, TypeTag:
	case offsetDelta:
		var distance int64
		distance, err = gitbinary.ReadVariableWidthInt(z.source)
		baseOffset = offset - distance
	case idDelta:
		raw := make([]byte, p.format)
		if _, err = io.ReadFull(z.source, raw); err == nil {
			baseOffset, err = p.locate(p.format.FromBytes(raw))
		}
	default:
		err = errors.New("bad entry in " + p.data.Name())
	}
	if err == nil {
		err = z.start()
	}
	if err == nil {
		content, err = z.rest(nil, size)
	}
	return t, content, baseOffset, err
}

type place struct {
	pack   *pack
	offset int64
}

type resolved struct {
	Type
	content []byte
}

// baseCache holds objects that deltas build on. When full it starts afresh.
type baseCache struct {
	mu      sync.Mutex
	objects map[place]resolved
	size    int
}

func (c *baseCache) get(at place) (resolved, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	known, ok := c.objects[at]
	return known, ok
}

func (c *baseCache) put(at place, known resolved) {
	const capacity = 16 << 20
	if len(known.content) > capacity/4 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.objects == nil || c.size > capacity {
		c.objects, c.size = map[place]resolved{}, 0
	}
	c.objects[at] = known
	c.size += len(known.content)
}
