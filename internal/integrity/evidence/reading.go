package evidence

import "strings"

// ListOf is a List.
func ListOf(items ...*Term) *Term { return New(List, "", items...) }

// OrVoid returns t, or Void for nil.
func OrVoid(t *Term) *Term {
	if t == nil {
		return Void()
	}
	return t
}

// Placed returns a copy of t that says where it is written.
func (t *Term) Placed(at Place) *Term {
	t = t.With(0)
	t.At = at
	return t
}

// OneOrMore returns the elements of a List, nothing for nil or null, and any other value alone.
func (t *Term) OneOrMore() []*Term {
	switch {
	case t.Is(List):
		return t.Args
	case t == nil || t.Is(Null):
		return nil
	}
	return []*Term{t}
}

// FloatOr returns the value of a Number, or else the given one.
func (t *Term) FloatOr(otherwise float64) float64 {
	if value, ok := t.Float(); ok {
		return value
	}
	return otherwise
}

// IsTrue reports whether t is known to hold as a condition.
func (t *Term) IsTrue() bool {
	holds, known := t.Truth()
	return holds && known
}

// IsFalse reports whether t is known not to hold as a condition.
func (t *Term) IsFalse() bool {
	holds, known := t.Truth()
	return !holds && known
}

// Anchored returns a Regex that starts and ends with the given anchors, either of which may be "".
func Anchored(start string, pattern *Term, end string) *Term {
	return New(Regex, start+strings.TrimSuffix(strings.TrimPrefix(pattern.Text, start), end)+end).Placed(pattern.At)
}

// AnyOf is the condition that one of some options meets a test.
func AnyOf(options []*Term, test func(option *Term) *Term) *Term {
	either := Boolean(false)
	for _, option := range options {
		either = Operation("||", either, test(option))
	}
	return either
}

// WithAny is the condition that an operator holds between a subject and one of some options.
func WithAny(operator string, subject *Term, options []*Term) *Term {
	return AnyOf(options, func(option *Term) *Term { return Operation(operator, subject, option) })
}

// Another is the operation that stands for the other elements in the condition that Some gives.
const Another = "another"

// Some is the condition that one element meets a test, given that test of each: it holds, or else that of another element does.
func Some(ofEach *Term, filters ...*Term) *Term {
	if element := ofEach.Arg(0); len(filters) == 0 && element.IsOp("each") && (ofEach.IsOp("==") || ofEach.IsOp("is")) {
		return Operation("contains", element.Args[0], ofEach.Args[1])
	}
	return New(Op, "||", ofEach, New(Op, Another, filters...))
}

// Empty reports whether t is written as the empty value of its type, for which assertions have names such as Empty and Zero.
func (t *Term) Empty() bool {
	if t.Is(Call) { // a struct with no fields given
		return len(t.Args) == 1 && strings.HasSuffix(t.At.Text(), "{}")
	}
	return t.IsFalse() && !t.Is(Null)
}
