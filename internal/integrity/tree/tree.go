// Package tree is the small syntax tree that every language is lowered to.
// It keeps what code means and drops how it is written: types, parentheses,
// quotes, comments and layout.
package tree

import "iter"

// Kind says what a node is, and so what its Text and Kids hold.
type Kind uint8

// The kinds of node. A kid in square brackets may be nil.
const (
	Other    Kind = iota // anything else. Text: a label; Kids: its operands
	Name                 // Text. "_" binds nothing; "this" is the object of the method that runs
	String               // Text: the value, unescaped
	Number               // Text: digits that strconv can read, with no type suffix
	Bool                 // Text: "true" or "false"
	Null                 // Text: "null" (nil, None) or "undefined"
	Regex                // Text: the pattern, with flags as "(?i)"
	Template             // Kids: the parts to join
	List                 // Kids: elements. Also a tuple, and a pattern that takes one apart
	Map                  // Kids: Pairs and Spreads. Also a struct literal (Text: its type), and a pattern
	Pair                 // Kids: key (a String for a plain name), value. Also a keyword argument
	Spread               // Kids: value. As the pattern of a Declare, with no kid: import every name
	Default              // Kids: pattern, the value that it takes when given none
	Member               // Kids: object; Text: the member's name
	Index                // Kids: object, key
	Call                 // Kids: callee, arguments. Also "new", a macro and an assert statement
	Unary                // Text: operator; Kids: operand
	Binary               // Text: operator, spelled as evidence.Operation lists; Kids: left, right
	Await                // Kids: value
	Func                 // Text: name; Kids: List of parameter patterns, [body], [List of decorators]
	Class                // Text: name; Kids: List of bases, Block of members, [List of decorators]
	Import               // Text: the module as written. Its value is the module
	Block                // Kids: statements. Its value is that of the last
	Declare              // Kids: pattern, [value]. A function or class is declared by one of these too
	Assign               // Kids: target, value. "a += b" is lowered to "a = a + b"
	If                   // Kids: condition, then, [else]. Also "?:"; a switch is a chain of them
	ForEach              // Kids: pattern, collection, body
	Loop                 // Kids: [condition], body, [statement after each round]
	Try                  // Kids: body, List of Catches, [else], [finally]
	Catch                // Kids: [pattern], List of types (empty: all), body
	With                 // Kids: value, [pattern], body
	Return               // Kids: [value]
	Throw                // Kids: [value]
	Break
	Continue
)

// Flags qualify a node.
type Flags uint16

// The flags.
const (
	// Hoisted is a Declare whose names are known throughout its block, and evaluated on first use.
	Hoisted Flags = 1 << iota
	// Exported is a Declare that names something for importers only, not for its own file.
	Exported
	// Implicit is a Declare that runs without being named: a constructor, an override, an operator.
	Implicit
	// TestOnly is a top-level Declare that only tests see, in a file that also holds production code.
	TestOnly
	// Async is a Func whose result must be awaited.
	Async
	// Receiver is a Func whose first parameter is its object, like Python's self.
	Receiver
	// Keyed is a ForEach whose pattern receives [key, value], like Go's range.
	Keyed
	// Inline is a Block that opens no scope, or a Func whose assignments reach the variables around it.
	Inline
	// Breakable is a Block that a Break leaves, like a switch.
	Breakable
	// Quoted is an Other whose kids are not evaluated, like a macro's arguments. Language.Operator reads them.
	Quoted
	// Private is a Func that no subclass overrides.
	Private
	// Demanded is a Binary that an assert statement demands.
	Demanded
)

// Node is one piece of code. Trees are shared between goroutines, and never changed once built.
type Node struct {
	Kind  Kind
	Flags Flags
	// Start and End are byte offsets in the file.
	Start, End int32
	Text       string
	Kids       []*Node
}

// Kid returns the child at position i, or nil. It accepts a nil node.
func (n *Node) Kid(i int) *Node {
	if n == nil || i >= len(n.Kids) {
		return nil
	}
	return n.Kids[i]
}

// Items returns the children. It accepts a nil node.
func (n *Node) Items() []*Node {
	if n == nil {
		return nil
	}
	return n.Kids
}

// Is reports whether n exists and is of a kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Has reports whether n exists and has a flag.
func (n *Node) Has(flag Flags) bool { return n != nil && n.Flags&flag != 0 }

// Flag adds flags to a node that is being built, and returns it.
func (n *Node) Flag(flags Flags) *Node {
	n.Flags |= flags
	return n
}

// Walk yields n and all that it holds, parents first.
func (n *Node) Walk() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if n == nil {
		return true
	}
	if !yield(n) {
		return false
	}
	for _, kid := range n.Kids {
		if !kid.walk(yield) {
			return false
		}
	}
	return true
}

// Bound returns the names that a pattern binds.
func (n *Node) Bound() []string {
	switch {
	case n.Is(Name):
		return []string{n.Text}
	case n.Is(Pair):
		return n.Kid(1).Bound()
	case n.Is(Default), n.Is(Spread):
		return n.Kid(0).Bound()
	case n.Is(List), n.Is(Map):
		var names []string
		for _, kid := range n.Kids {
			names = append(names, kid.Bound()...)
		}
		return names
	}
	return nil
}

// Span is a range of bytes, from Start up to End.
type Span struct{ Start, End int }

// File is a lowered source file.
type File struct {
	// Root is a Block.
	Root     *Node
	Comments []Span
	// Gaps are the places that the parser rejected.
	Gaps []Span
}

// LastName returns the final name in a.b.c or a.b.c(d), and "" for any other node.
func (n *Node) LastName() string {
	for n.Is(Call) {
		n = n.Kid(0)
	}
	if n.Is(Name) || n.Is(Member) {
		return n.Text
	}
	return ""
}
