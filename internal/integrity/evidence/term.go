package evidence

import (
	"hash/maphash"
	"math/bits"
	"strconv"
)

// TermKind says what a Term is, and so what its Text and Args hold.
type TermKind uint8

// The kinds of term.
const (
	Op      TermKind = iota // Text: an operator or a label; Args: operands
	String                  // Text
	Number                  // Text, in one canonical form
	Bool                    // Text: "true" or "false"
	Null                    // Text: "null" or "undefined"
	Regex                   // Text
	List                    // Args
	Map                     // Args: Pairs, whose order does not count
	Pair                    // Args: key, value
	Symbol                  // Text: a name that the tests do not define; Origin: its module
	Module                  // Text: the module's last name; Origin
	Member                  // Args: object; Text: a name or an index
	Call                    // Args: callee, arguments
	Code                    // a function, class or object that the tests define. Its Hash is that of its shape
	Pattern                 // stands for every value that meets a claim, like expect.any(String)
)

// Traits pass from a term to each term that is built from it.
type Traits uint8

// The traits.
const (
	// Symbolic is a term whose value only a run could tell.
	Symbolic Traits = 1 << iota
	// Project is a term that involves the project's own code.
	Project
	// Volatile is a value that was assigned under a condition or in a callback.
	Volatile
	// Patterned is a term that holds a Pattern.
	Patterned
)

// Term is a value as far as the source tells it, with variables, constants,
// table rows and helpers resolved. Terms are never changed once built.
type Term struct {
	Kind   TermKind
	Traits Traits
	// size counts the operators and containers in it, each as often as it occurs.
	size uint32
	Text string
	Args []*Term
	// Origin is the file that a Symbol or Module comes from, or the name of a library.
	Origin string
	// Hash is the same for terms that mean the same. It differs from run to run: never sort by it or print it.
	Hash uint64
	// Tag is like Hash, but tells apart values that are built alike and kept in different variables.
	Tag uint64
	// At is where a literal is written.
	At Place
	// Ref is the Claim of a Pattern, the compiled form of a Regex, and the evaluator's own for Code and Module.
	Ref any
}

var seed = maphash.MakeSeed()

// HashText hashes a string, for this process only.
func HashText(text string) uint64 { return maphash.String(seed, text) }

// Mix combines two hashes; their order counts.
func Mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, bits.RotateLeft64(b, 23)^0xd6e8feb86659fd93)
	return high ^ low
}

// A value that is built by doubling is small in memory and endless to walk. Past
// these sizes it becomes an opaque call, which nothing takes apart.
const (
	maxSize  = 1 << 20
	maxLogic = 1 << 10
)

// New builds a term as given. Operation and Select also simplify.
func New(kind TermKind, text string, args ...*Term) *Term {
	t := &Term{Kind: kind, Text: text, Args: args}
	t.Hash = Mix(uint64(kind), HashText(text))
	t.Tag = t.Hash
	for _, arg := range args {
		t.Traits |= arg.Traits
		t.size = min(t.size+arg.size, maxSize+1)
		if kind == Map {
			t.Hash, t.Tag = t.Hash+arg.Hash, t.Tag+arg.Tag
		} else {
			t.Hash, t.Tag = Mix(t.Hash, arg.Hash), Mix(t.Tag, arg.Tag)
		}
	}
	if kind == Op || kind >= Symbol {
		t.Traits |= Symbolic
	}
	switch t.size++; {
	case kind == Regex:
		t.Ref = regexOf(t)
	case kind == Call || kind == Member:
		t.size = 1
	case t.size > maxSize, t.size > maxLogic && kind == Op && (text == "&&" || text == "||" || text == "+"):
		t.Kind, t.Text, t.size, t.Traits = Call, "", 1, t.Traits|Symbolic
		t.Args = append([]*Term{New(Symbol, "large")}, args...)
	}
	return t
}

// Str is a string.
func Str(text string) *Term { return New(String, text) }

// Num is a number.
func Num(value float64) *Term {
	return New(Number, strconv.FormatFloat(value+0, 'f', -1, 64))
}

// Boolean is true or false.
func Boolean(value bool) *Term { return New(Bool, strconv.FormatBool(value)) }

// Nil is null, nil or None.
func Nil() *Term { return New(Null, "null") }

// Void is the value of nothing: JavaScript's undefined, a missing argument, a field that a struct literal leaves out.
func Void() *Term { return New(Null, "undefined") }

// Named is a Symbol or a Module. Its origin is no part of its meaning, so that moving code changes nothing.
func Named(kind TermKind, name, origin string, project bool) *Term {
	t := New(kind, name)
	t.Origin = origin
	if project {
		t.Traits |= Project
	}
	return t
}

// With returns a copy of t that has more traits.
func (t *Term) With(traits Traits) *Term {
	c := *t
	c.Traits |= traits
	return &c
}

// Labelled returns a copy of t whose Tag records the variable that holds it.
func (t *Term) Labelled(name string) *Term {
	c := *t
	c.Tag = Mix(c.Tag, HashText(name))
	return &c
}

// Is reports whether t exists and is of a kind.
func (t *Term) Is(kind TermKind) bool { return t != nil && t.Kind == kind }

// IsOp reports whether t is the operation of that name.
func (t *Term) IsOp(name string) bool { return t.Is(Op) && t.Text == name }

// IsVoid reports whether t is missing or Void.
func (t *Term) IsVoid() bool { return t == nil || t.Kind == Null && t.Text == "undefined" }

// Has reports whether t exists and has any of the traits.
func (t *Term) Has(traits Traits) bool { return t != nil && t.Traits&traits != 0 }

// Literal reports whether t is written out in full.
func (t *Term) Literal() bool { return t != nil && t.Traits&Symbolic == 0 }

// Constant reports whether t is certain to have the value that is written.
func (t *Term) Constant() bool { return t != nil && t.Traits&(Symbolic|Volatile) == 0 }

// Primitive reports whether t is a string, a number, a boolean or null.
func (t *Term) Primitive() bool { return t != nil && t.Kind >= String && t.Kind <= Null }

// Same reports whether two terms mean the same. Either may be nil.
func (t *Term) Same(other *Term) bool { return t.Key() == other.Key() }

// Denies reports whether one of two conditions is the negation of the other.
func (t *Term) Denies(other *Term) bool {
	return t.IsOp("!") && t.Args[0].Same(other) || other.IsOp("!") && other.Args[0].Same(t)
}

// Key is the Hash, or 0 for nil.
func (t *Term) Key() uint64 {
	if t == nil {
		return 0
	}
	return t.Hash
}

// Arg returns the operand at position i, or nil.
func (t *Term) Arg(i int) *Term {
	if t == nil || i < 0 || i >= len(t.Args) {
		return nil
	}
	return t.Args[i]
}

// Items returns the operands. It accepts a nil term.
func (t *Term) Items() []*Term {
	if t == nil {
		return nil
	}
	return t.Args
}

// Float returns the value of a Number.
func (t *Term) Float() (float64, bool) {
	if !t.Is(Number) {
		return 0, false
	}
	value, err := strconv.ParseFloat(t.Text, 64)
	return value, err == nil
}

// Field returns what a List or Map holds under a key, or nil.
func (t *Term) Field(key string) *Term {
	switch {
	case t.Is(List):
		i, err := strconv.Atoi(key)
		if err != nil || !t.Complete() {
			return nil
		}
		if i < 0 {
			i += len(t.Args)
		}
		return t.Arg(i)
	case t.Is(Map):
		for _, pair := range t.Args {
			if pair.Kind == Pair && pair.Args[0].Primitive() && pair.Args[0].Text == key {
				return pair.Args[1]
			}
		}
	}
	return nil
}

// Complete reports whether t is a List or Map with no unknown value spread into it.
func (t *Term) Complete() bool {
	if !t.Is(List) && !t.Is(Map) {
		return false
	}
	for i := 0; t.Has(Symbolic) && i < len(t.Args); i++ {
		if t.Args[i].IsOp("...") {
			return false
		}
	}
	return true
}

// Visit calls visit once on t and on each distinct term within it. Terms share
// their parts, so a walk without the seen set can take exponential time.
func (t *Term) Visit(seen map[uint64]bool, visit func(*Term)) {
	if t == nil || seen[t.Hash] {
		return
	}
	seen[t.Hash] = true
	visit(t)
	for _, arg := range t.Args {
		arg.Visit(seen, visit)
	}
}

// Mentions reports whether part occurs in t.
func (t *Term) Mentions(part *Term) bool {
	seen := map[uint64]bool{}
	t.Visit(seen, func(*Term) {})
	return seen[part.Key()]
}
