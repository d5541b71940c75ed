// Package syntax parses source with tree-sitter and copies the tree into flat
// Go memory, where walking it costs almost nothing.
package syntax

// #include <stdlib.h>
// #include "flatten.h"
import "C"

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
)

// The limits on one file. None is a time, so that a busy machine gives the same verdict.
const (
	MaxBytes = 4 << 20
	MaxDepth = 4000
	// MaxNodes is about what MaxBytes of ordinary code has. Dense data has three times as many.
	MaxNodes = 1_500_000
	// maxMemory and maxSteps stop a parse on its way. A node of ordinary code takes about 105 bytes and 4 steps.
	maxMemory = 200 << 20
	maxSteps  = 15_000_000
)

// Grammar is a tree-sitter grammar. Making one is cheap but not free: keep it in a sync.OnceValue.
type Grammar struct {
	language unsafe.Pointer
	kinds    []string
	fields   []string
}

var useArena = sync.OnceFunc(func() { C.flat_use_arena() })

// scratchSize holds the parse of about 25 KB.
const scratchSize = 1 << 20

type scratch [scratchSize]byte

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// oneLarge keeps the memory of large parses from adding up over the cores.
var oneLarge sync.Mutex

// NewGrammar wraps what the Language function of a grammar's Go binding returns.
func NewGrammar(language unsafe.Pointer) *Grammar {
	useArena()
	names := sitter.NewLanguage(language)
	g := &Grammar{language: language, fields: []string{""}}
	for id := range uint16(names.NodeKindCount()) {
		g.kinds = append(g.kinds, names.NodeKindForId(id))
	}
	for id := range uint16(names.FieldCount()) {
		g.fields = append(g.fields, names.FieldNameForId(id+1))
	}
	return g
}

// Span is a range of bytes, from Start up to End.
type Span struct{ Start, End uint32 }

// Parse reads source, which is UTF-8 with LF line ends. Text that the grammar
// rejects is no error: it shows in Tree.Gaps. If spans are given, in order,
// all that lies outside them is passed over at no cost.
func (g *Grammar) Parse(source string, spans ...Span) (*Tree, error) {
	buffer := scratches.Get().(*scratch)
	defer scratches.Put(buffer)
	tree, _, err := g.parse(source, spans, buffer, kept{}, nil)
	return tree, err
}

// kept is where tree-sitter's own tree lies in a scratch.
type kept = C.Kept

func (g *Grammar) parse(source string, spans []Span, buffer *scratch, earlier kept, edits []edit) (*Tree, kept, error) {
	if len(source) > MaxBytes {
		return nil, kept{}, fmt.Errorf("it has %d bytes, and the limit is %d", len(source), MaxBytes)
	}
	if len(source) > MaxBytes/4 {
		oneLarge.Lock()
		defer oneLarge.Unlock()
	}
	// The grammars take a NUL for the end of the text, even in a string.
	input := strings.ReplaceAll(source, "\x00", "\x01")
	flat := C.flat_parse(g.language,
		(*C.char)(unsafe.Pointer(unsafe.StringData(input))), C.uint32_t(len(source)),
		(*C.uint32_t)(unsafe.Pointer(unsafe.SliceData(spans))), C.uint32_t(len(spans)),
		C.Cost{bytes: maxMemory, steps: maxSteps}, unsafe.Pointer(buffer), scratchSize,
		earlier, (*C.Edit)(unsafe.Pointer(unsafe.SliceData(edits))), C.uint32_t(len(edits)))
	if flat.cost.bytes > maxMemory {
		return nil, kept{}, fmt.Errorf("parsing it takes more memory than the limit of %d MB", maxMemory>>20)
	}
	if flat.cost.steps > maxSteps {
		return nil, kept{}, fmt.Errorf("parsing it takes more steps than the limit of %d", maxSteps)
	}
	defer C.free(unsafe.Pointer(flat.nodes))
	if flat.count > MaxNodes {
		return nil, kept{}, fmt.Errorf("it has %d tokens and expressions, and the limit is %d", flat.count, MaxNodes)
	}
	if flat.depth > MaxDepth {
		return nil, kept{}, fmt.Errorf("it nests %d levels deep, and the limit is %d", flat.depth, MaxDepth)
	}
	return &Tree{Source: source, grammar: g, records: slices.Clone(unsafe.Slice((*record)(unsafe.Pointer(flat.nodes)), flat.count))}, flat.kept, nil
}
