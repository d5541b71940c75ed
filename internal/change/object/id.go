// Package object reads a git object database in place, and checks each object against its id.
package object

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // Git names objects by it.
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"strconv"
)

// Format is a repository's hash function, given as the length of an id in bytes.
type Format uint8

// The hash functions that git has.
const (
	SHA1   Format = sha1.Size
	SHA256 Format = sha256.Size
)

// ID names an object. The zero value names none.
type ID struct {
	sum  [SHA256]byte
	size Format
}

// Type is the kind of an object, numbered as in a pack.
type Type uint8

// The types of object.
const (
	TypeCommit Type = 1 + iota
	TypeTree
	TypeBlob
	TypeTag
)

var typeNames = [...]string{"", "commit", "tree", "blob", "tag"}

func (t Type) String() string { return typeNames[t] }

// FromBytes takes an id from the start of raw, which must be long enough.
func (f Format) FromBytes(raw []byte) ID {
	id := ID{size: f}
	copy(id.sum[:], raw[:f])
	return id
}

// Parse reads a whole id in hexadecimal.
func (f Format) Parse(text string) (ID, bool) {
	id := ID{size: f}
	if len(text) != 2*int(f) {
		return ID{}, false
	}
	if _, err := hex.Decode(id.sum[:], []byte(text)); err != nil {
		return ID{}, false
	}
	return id, true
}

// Hasher starts the hash of an object whose content the caller then writes.
func (f Format) Hasher(t Type, size int64) hash.Hash {
	var h hash.Hash
	if f == SHA256 {
		h = sha256.New()
	} else {
		h = sha1.New() //nolint:gosec // Git names objects by it.
	}
	header := append(make([]byte, 0, 32), t.String()...)
	header = strconv.AppendInt(append(header, ' '), size, 10)
	h.Write(append(header, 0))
	return h
}

// Sum is the id of an object with this content.
func (f Format) Sum(t Type, content []byte) ID {
	h := f.Hasher(t, int64(len(content)))
	h.Write(content)
	return f.FromBytes(h.Sum(nil))
}

// Bytes is the id as trees and packs hold it.
func (id *ID) Bytes() []byte { return id.sum[:id.size] }

func (id ID) String() string { return hex.EncodeToString(id.Bytes()) }

// IsZero reports whether id names no object.
func (id ID) IsZero() bool { return id.size == 0 }

// Compare orders ids.
func (id ID) Compare(other ID) int { return bytes.Compare(id.sum[:], other.sum[:]) }
