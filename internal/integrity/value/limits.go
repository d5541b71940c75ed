package value

import (
	"bytes"
	"errors"
	"fmt"
	"sort"
)

// The limits of a settings file. Real ones stay a hundred times below them.
const (
	// MaxBytes bounds a file's size.
	MaxBytes = 4 << 20
	// MaxDepth bounds how deeply values nest.
	MaxDepth = 200
	// maxWeight bounds a tree's nodes and text, counting a shared node each time that it is reached.
	maxWeight = 16 << 20
	// nodeWeight is what a node counts for, in bytes of text.
	nodeWeight = 16
)

// Error is a file that cannot be read, and where.
type Error struct {
	Place
	Err error
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

var (
	errTooLarge = fmt.Errorf("larger than the limit of %d MB", MaxBytes>>20)
	errTooDeep  = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
	errTooHeavy = errors.New("its references expand past the limit of a million values")
)

// CheckSize refuses a file that is past MaxBytes.
func CheckSize(file string, text []byte) error {
	if len(text) > MaxBytes {
		return &Error{Place{file, 1}, errTooLarge}
	}
	return nil
}

// Bounded returns v, unless walking it would be too costly: a few lines of
// YAML aliases or JavaScript constants can stand for billions of nodes.
func Bounded(v *Value) (*Value, error) {
	budget := maxWeight
	if err := weigh(v, 0, &budget); err != nil {
		return nil, &Error{v.Place, err}
	}
	return v, nil
}

func weigh(v *Value, depth int, budget *int) error {
	if v == nil {
		return nil
	}
	if depth > MaxDepth {
		return errTooDeep
	}
	if *budget -= nodeWeight + len(v.Text); *budget < 0 {
		return errTooHeavy
	}
	for _, item := range v.Items {
		if err := weigh(item, depth+1, budget); err != nil {
			return err
		}
	}
	for _, field := range v.Fields {
		*budget -= len(field.Key)
		if err := weigh(field.Value, depth+1, budget); err != nil {
			return err
		}
	}
	return nil
}

// checkBrackets guards parsers that recurse without a limit of their own. It
// counts brackets in strings too, so its bound is far above MaxDepth.
func checkBrackets(file string, text []byte) error {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > 1000*MaxDepth {
		return &Error{Place{file, 1}, fmt.Errorf("holds more than the limit of %d lists and objects", 1000*MaxDepth)}
	}
	return CheckSize(file, text)
}

// locator turns byte offsets into places.
type locator struct {
	file   string
	breaks []int
}

func newLocator(file string, text []byte) locator {
	l := locator{file: file}
	for i, c := range text {
		if c == '\n' {
			l.breaks = append(l.breaks, i)
		}
	}
	return l
}

func (l locator) at(offset int) Place {
	return Place{l.file, sort.SearchInts(l.breaks, offset) + 1}
}

// located finds the line in the message of a library that has no error type.
func located(file string, err error, format string) error {
	line := 1
	_, _ = fmt.Sscanf(err.Error(), format, &line) // without a line, the first stands in
	return &Error{Place{file, line}, err}
}
