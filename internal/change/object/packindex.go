package object

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"sort"
	"strings"
	"sync"
)

// The layout of a pack index, version 2: see gitformat-pack(5).
const (
	indexMagic = "\xfftOc\x00\x00\x00\x02"
	idsStart   = len(indexMagic) + 256*4
)

// pack is one pack and its index. The index is searched on disk, because
// loading it takes longer than a whole run.
type pack struct {
	stem   string
	format Format

	once        sync.Once
	err         error
	index, data *os.File
	header      [idsStart]byte
}

func (p *pack) open() error {
	p.once.Do(func() {
		if p.index, p.err = openFile(p.stem + ".idx"); p.err != nil {
			return
		}
		if p.data, p.err = openFile(p.stem + ".pack"); p.err != nil {
			return
		}
		if _, err := p.index.ReadAt(p.header[:], 0); err != nil || !bytes.HasPrefix(p.header[:], []byte(indexMagic)) {
			p.err = errors.New(p.index.Name() + " is not a pack index of version 2")
		}
	})
	return p.err
}

func (p *pack) close() (err error) {
	p.once.Do(func() { p.err = os.ErrClosed })
	for _, file := range []*os.File{p.index, p.data} {
		if file != nil {
			err = errors.Join(err, file.Close())
		}
	}
	return err
}

// countBelow is the number of ids whose first byte is less than b.
func (p *pack) countBelow(b int) int64 {
	if b == 0 {
		return 0
	}
	return int64(binary.BigEndian.Uint32(p.header[len(indexMagic)+4*(b-1):]))
}

func (p *pack) readIDs(into []byte, position int64) error {
	_, err := p.index.ReadAt(into, int64(idsStart)+position*int64(p.format))
	return err
}

// seek finds where id is, or would be, among the pack's sorted ids.
func (p *pack) seek(id ID) (position int64, found bool, err error) {
	if err := p.open(); err != nil {
		return 0, false, err
	}
	const window = 64 // ids that cost about as much to read as one does
	var buffer [window * int(SHA256)]byte
	want, size := id.Bytes(), int(p.format)
	low, high := p.countBelow(int(want[0])), p.countBelow(int(want[0])+1)
	for high-low > window {
		middle := (low + high) / 2
		if err := p.readIDs(buffer[:size], middle); err != nil {
			return 0, false, err
		}
		if bytes.Compare(buffer[:size], want) <= 0 {
			low = middle
		} else {
			high = middle
		}
	}
	count := int(max(0, high-low))
	if err := p.readIDs(buffer[:count*size], low); err != nil {
		return 0, false, err
	}
	i, found := sort.Find(count, func(i int) int { return bytes.Compare(want, buffer[i*size:][:size]) })
	return low + int64(i), found, nil
}

// locate returns the offset of an object in the pack.
func (p *pack) locate(id ID) (int64, error) {
	position, found, err := p.seek(id)
	if err != nil {
		return 0, err
	}
	if !found {
		return 0, ErrMissing
	}
	const checksumSize, large = 4, 1 << 31
	count := p.countBelow(256)
	offsets := int64(idsStart) + count*(int64(p.format)+checksumSize)
	var word [8]byte
	if _, err := p.index.ReadAt(word[:4], offsets+4*position); err != nil {
		return 0, err
	}
	offset := int64(binary.BigEndian.Uint32(word[:]))
	if offset < large {
		return offset, nil
	}
	_, err = p.index.ReadAt(word[:], offsets+4*count+8*(offset-large))
	return int64(binary.BigEndian.Uint64(word[:])), err
}

func (p *pack) startingWith(prefix string, lowest ID) (ids []ID) {
	position, _, err := p.seek(lowest)
	raw := make([]byte, p.format)
	for ; err == nil && position < p.countBelow(256) && p.readIDs(raw, position) == nil; position++ {
		id := p.format.FromBytes(raw)
		if !strings.HasPrefix(id.String(), prefix) {
			break
		}
		ids = append(ids, id)
	}
	return ids
}
