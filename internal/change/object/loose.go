package object

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
)

// inflater keeps its buffers between objects: making them costs more than a small object does.
type inflater struct {
	source *bufio.Reader
	zlib   io.ReadCloser
}

var inflaters = sync.Pool{New: func() any { return &inflater{source: bufio.NewReader(nil)} }}

// start begins to inflate at the source's position.
func (z *inflater) start() (err error) {
	if resetter, ok := z.zlib.(zlib.Resetter); ok {
		return resetter.Reset(z.source, nil)
	}
	z.zlib, err = zlib.NewReader(z.source)
	return err
}

// rest returns size bytes: those already inflated, then more.
func (z *inflater) rest(inflated []byte, size uint64) ([]byte, error) {
	if size > MaxSize {
		return nil, ErrTooLarge
	}
	content := make([]byte, size)
	_, err := io.ReadFull(z.zlib, content[copy(content, inflated):])
	return content, err
}

// openFile does not wait on a pipe that stands where a file should.
func openFile(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func readLoose(dir string, id ID) (Type, []byte, error) {
	name := id.String()
	file, err := openFile(filepath.Join(dir, name[:2], name[2:]))
	if err != nil {
		return 0, nil, err
	}
	defer file.Close()
	return decodeLoose(file)
}

func decodeLoose(r io.Reader) (Type, []byte, error) {
	z := inflaters.Get().(*inflater)
	defer inflaters.Put(z)
	z.source.Reset(r)
	if err := z.start(); err != nil {
		return 0, nil, err
	}
	start := make([]byte, 32)
	n, err := io.ReadFull(z.zlib, start)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		return 0, nil, err
	}
	header, inflated, _ := bytes.Cut(start[:n], []byte{0})
	name, digits, _ := bytes.Cut(header, []byte{' '})
	t := slices.Index(typeNames[:], string(name))
	size, err := strconv.ParseUint(string(digits), 10, 63)
	if t <= 0 || err != nil {
		return 0, nil, errors.New("bad header")
	}
	content, err := z.rest(inflated, size)
	return Type(t), content, err
}
