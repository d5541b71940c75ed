package java

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

const (
	listClasses = "List Set Stream IntStream LongStream DoubleStream EnumSet ImmutableList ImmutableSet Optional Arguments"
	// listFunctions build a list of their arguments, under whatever class they are named.
	listFunctions = "asList singletonList singleton emptyList emptySet newArrayList newHashSet arguments tuple"
	boxes         = "Integer Long Short Byte Double Float Boolean Character"
)

// factory reads the static methods and constructors of the standard library that build tables and state conditions.
func factory(_ *eval.Machine, c *eval.Call) *term {
	if !static(c) {
		return nil
	}
	class, first := c.Chain[0].Name, c.Args.At(0)
	switch {
	case c.Name == "asList" && len(c.Args) == 1 && (first.Is(evidence.List) || first.Has(evidence.Project) && !capitalised(first.Text) && !first.Is(evidence.Call)):
		return first
	case eval.Among(class, listClasses) && eval.Among(c.Name, "of empty"), eval.Among(c.Name, listFunctions):
		if strings.HasSuffix(class, "Set") || c.Name == "newHashSet" {
			return setOf(c.Args).Placed(c.Place)
		}
		return evidence.ListOf(c.Args...).Placed(c.Place)
	case c.Name == "entry" && len(c.Args) == 2:
		return evidence.New(evidence.Op, "entry", c.Args...)
	case eval.Among(class, "Map ImmutableMap") && c.Name == "of", eval.Among(c.Name, "singletonMap emptyMap"):
		var pairs []*term
		for i := 1; i < len(c.Args); i += 2 {
			pairs = append(pairs, evidence.New(evidence.Pair, "", c.Args[i-1], c.Args[i]))
		}
		if len(pairs) == 0 {
			return evidence.ListOf()
		}
		return eval.MapOf(pairs).Placed(c.Place)
	case c.Name == "argumentSet" && first != nil:
		return evidence.ListOf(c.Args[1:]...).Placed(c.Place)
	case len(c.Args) == 1:
		return wrapped(class, c.Name, first)
	case len(c.Args) != 2:
	case eval.Among(class, "Objects Arrays") && eval.Among(c.Name, "equals deepEquals"):
		return evidence.Operation("==", first, c.Args[1])
	case c.Name == "named", class == "Named":
		return c.Args[1]
	}
	return nil
}

// unordered is the Ref of a List that is a set.
type unordered struct{}

func setOf(members []*term) *term {
	set := evidence.ListOf(slices.SortedStableFunc(slices.Values(members), func(a, b *term) int { return strings.Compare(a.String(), b.String()) })...)
	set.Ref = unordered{}
	return set
}

func isSet(t *term) bool { return t.Is(evidence.List) && t.Ref == unordered{} }

// wrapped reads a function of one value that only boxes, copies or measures it.
func wrapped(class, function string, value *term) *term {
	switch {
	case eval.Among(class, boxes) && eval.Among(function, "valueOf "+class) && !value.Is(evidence.String),
		class == "Character" && function == "valueOf", eval.Among(function, "ArrayList LinkedList") && value.Has(evidence.Project),
		class == "Arrays" && function == "stream", function == "copyOf", strings.HasPrefix(function, "unmodifiable"):
		return value
	// A copy is often made in order to be changed.
	case eval.Among(function, "ArrayList LinkedList") && value.Is(evidence.List):
		return evidence.ListOf(value.Args...).With(evidence.Volatile)
	case function == "HashSet" && value.Is(evidence.List):
		return setOf(value.Args).With(evidence.Volatile)
	case class == "Math" && function == "abs":
		return evidence.Operation("abs", value)
	case class == "StringUtils" && function == "isEmpty", class == "Strings" && function == "isNullOrEmpty":
		return isNullOrEmpty(value)
	case class == "Objects" && function == "isNull":
		return evidence.Operation("==", value, evidence.Nil())
	case class == "Objects" && function == "nonNull":
		return evidence.Operation("!=", value, evidence.Nil())
	}
	return nil
}

func isNullOrEmpty(value *term) *term {
	return evidence.Operation("||", evidence.Operation("==", value, evidence.Nil()), observed(value, "isEmpty", nil))
}

func member(m *eval.Machine, object *term, name string, _ evidence.Place) *term {
	if own, ok := object.Ref.(constant); ok {
		return own.member(m, name)
	}
	switch {
	case name == "length" && !object.Is(evidence.Code):
		return evidence.Len(object)
	case object.Is(evidence.Symbol) && object.Text == "Collections" && strings.HasPrefix(name, "EMPTY_"):
		return evidence.ListOf()
	case object.Is(evidence.Symbol) && object.Text == "Boolean" && eval.Among(name, "TRUE FALSE"):
		return evidence.Boolean(name == "TRUE")
	}
	return nil
}

// entry is what a list, an array or a map holds under a key.
func entry(whole, key *term) *term {
	if key.Primitive() && key.Constant() {
		return evidence.Select(whole, key.Text)
	}
	return evidence.New(evidence.Op, "index", whole, evidence.OrVoid(key))
}
