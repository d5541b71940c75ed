package index

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

// joinSplit applies a split index to the shared index that it links to.
func joinSplit(format object.Format, gitDir string, own []Entry, link []byte) ([]Entry, error) {
	if len(link) < int(format) {
		return nil, errMalformed
	}
	if bytes.Count(link[:format], []byte{0}) == int(format) {
		return own, nil
	}
	shared, _, err := readFile(format, filepath.Join(gitDir, "sharedindex."+format.FromBytes(link).String()))
	if err != nil {
		return nil, err
	}
	deleted, rest, err := decodeBitmap(link[format:], len(shared))
	if err != nil {
		return nil, err
	}
	replaced, _, err := decodeBitmap(rest, len(shared))
	if err != nil {
		return nil, err
	}
	joined := shared[:0]
	for i, entry := range shared {
		if replaced[i] {
			if len(own) == 0 {
				return nil, errMalformed
			}
			own[0].Name = entry.Name
			entry, own = own[0], own[1:]
		}
		if !deleted[i] {
			joined = append(joined, entry)
		}
	}
	// Of two entries for one path the first counts, and that must be the newer.
	joined = append(slices.Clip(own), joined...)
	slices.SortStableFunc(joined, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return joined, nil
}

// decodeBitmap reads the first size bits of an EWAH bitmap: see git's technical/bitmap-format.
func decodeBitmap(data []byte, size int) (bits []bool, rest []byte, err error) {
	bits = make([]bool, size)
	if len(data) == 0 {
		return bits, nil, nil
	}
	be := binary.BigEndian
	if len(data) < 12 || int64(be.Uint32(data[4:])) > int64(len(data)-12)/8 {
		return nil, nil, errMalformed
	}
	end := 8 + 8*int(be.Uint32(data[4:]))
	at, literals := 0, uint64(0)
	for chunk := range slices.Chunk(data[8:end], 8) {
		word := be.Uint64(chunk)
		if literals > 0 {
			for i := 0; i < 64 && at < size; i, at = i+1, at+1 {
				bits[at] = word>>i&1 == 1
			}
			literals--
			continue
		}
		for run := 64 * (word >> 1 & 0xffffffff); run > 0 && at < size; run, at = run-1, at+1 {
			bits[at] = word&1 == 1
		}
		literals = word >> 33
	}
	return bits, data[end+4:], nil
}
