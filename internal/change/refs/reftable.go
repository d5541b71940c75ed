package refs

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	gitbinary "github.com/go-git/go-git/v5/utils/binary"

	"github.com/vanmarkic/agent-verifier/internal/change/object"
)

var errBadTable = errors.New("is not a sound reftable")

// tables reads a stack of reftables, in which a later table overrides an earlier one.
func tables(format object.Format, dir string) backend {
	dir = filepath.Join(dir, "reftable")
	load := sync.OnceValues(func() (map[string]string, error) {
		list, err := os.ReadFile(filepath.Join(dir, "tables.list"))
		if err != nil {
			return nil, err
		}
		values := map[string]string{}
		for name := range strings.FieldsSeq(string(list)) {
			table, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
			if err := readTable(format, table, values); err != nil {
				return nil, fmt.Errorf("%s %w", filepath.Join(dir, name), errBadTable)
			}
		}
		return values, nil
	})
	return func(name string) (string, error) {
		if name == "FETCH_HEAD" || name == "MERGE_HEAD" { // git keeps these two in files
			return files(filepath.Dir(dir))(name)
		}
		values, err := load()
		return values[name], err
	}
}

// readTable adds the records of a table's reference blocks, which come first.
// The format is in git's Documentation/technical/reftable.adoc.
func readTable(format object.Format, table []byte, values map[string]string) error {
	headerSize, footerSize := 24, 68
	if len(table) < headerSize+footerSize || string(table[:4]) != "REFT" {
		return errBadTable
	}
	if version := table[4]; version == 2 {
		headerSize, footerSize = headerSize+4, footerSize+4
	}
	if !bytes.HasPrefix(table[len(table)-footerSize:], table[:headerSize]) {
		return errBadTable
	}
	// The first block starts at zero, and holds the file's header before its own.
	for start, at := 0, headerSize; at < len(table)-footerSize && table[at] == 'r'; start = at {
		end := start + int(binary.BigEndian.Uint32(table[at:])&0xffffff)
		if end < at+6 || end > len(table) {
			return errBadTable
		}
		restarts := end - 2 - 3*int(binary.BigEndian.Uint16(table[end-2:]))
		if restarts < at+4 {
			return errBadTable
		}
		if err := readRecords(format, bytes.NewBuffer(table[at+4:restarts]), values); err != nil {
			return err
		}
		at = len(table) - len(bytes.TrimLeft(table[end:], "\x00"))
	}
	return nil
}

func readRecords(format object.Format, block *bytes.Buffer, values map[string]string) (err error) {
	number := func() int {
		n, failure := gitbinary.ReadVariableWidthInt(block)
		err = errors.Join(err, failure)
		return int(n)
	}
	take := func(n int) []byte {
		if n < 0 || n > block.Len() {
			err = io.ErrUnexpectedEOF
			return make([]byte, 2*object.SHA256)
		}
		return block.Next(n)
	}
	for name := ""; block.Len() > 0 && err == nil; {
		shared, lengthAndType := number(), number()
		if shared < 0 || shared > len(name) {
			return errBadTable
		}
		name = name[:shared] + string(take(lengthAndType>>3))
		number() // when the reference was updated
		switch valueType := lengthAndType & 7; valueType {
		case 0:
			delete(values, name)
		case 1, 2: // an id; for a tag, also what it peels to
			values[name] = format.FromBytes(take(valueType * int(format))).String()
		case 3:
			values[name] = symbolicPrefix + string(take(number()))
		default:
			return errBadTable
		}
	}
	return err
}
