package javascript

import (
	"path"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// builtin reads the parts of the standard library that build tables and state conditions.
func builtin(m *eval.Machine, c *eval.Call, chain []eval.Link) *term {
	first := c.Args.At(0)
	switch {
	case c.Receiver.Is(evidence.List) && c.Receiver.Complete() && eval.Among(c.Name, "flat entries"):
		return onList(m, c)
	case first == nil:
		return nil
	case framework(chain, "Object") && c.Name == "assign" && isFunction(first):
		return c.Term // it gives the function more members, and calls none of them
	case len(chain) <= 2 && framework(chain, "Object Array Math Boolean RegExp Number isNaN") && (len(chain) == 1 || !chain[0].Called):
		return static(chain[0].Name+"."+c.Name, c.Args)
	case chain[0].Name == "JSON" && c.Name == "parse":
		return dataFile(m, first)
	case c.Receiver == nil:
		return nil
	case c.Receiver.IsVoid() && c.Receiver.Constant() && c.Name == "includes": // "row.tags?.includes(x)"
		return c.Receiver
	}
	switch c.Name {
	case "includes", "has":
		return includes(m, c.Receiver, first)
	case "contains":
		if c.Receiver.Text == "classList" {
			return evidence.Operation("contains", c.Receiver, first)
		}
	case "hasOwnProperty":
		return hasKey(c.Receiver, first)
	case "call":
		if c.Receiver.Text == "hasOwnProperty" && len(c.Args) == 2 {
			return hasKey(first, c.Args[1])
		}
	case "match":
		if first.Is(evidence.Regex) && c.Receiver.Has(evidence.Symbolic) {
			return c.Term // it changes nothing, so it is no step
		}
	case "split":
		return split(c.Receiver, first)
	case "indexOf":
		return evidence.Operation("indexOf", c.Receiver, first)
	case "startsWith":
		return evidence.Operation("prefix", c.Receiver, first)
	case "endsWith":
		return evidence.Operation("suffix", c.Receiver, first)
	case "test":
		if c.Receiver.Is(evidence.Regex) {
			return evidence.Operation("matches", first, c.Receiver)
		}
	case "at":
		if first.Is(evidence.Number) {
			return evidence.Select(c.Receiver, first.Text)
		}
	case "getAttribute":
		return property(c.Receiver, first)
	case "every":
		if isFunction(first) && !c.Receiver.Is(evidence.List) { // as a loop of assertions would say it
			return ofEach(m, c.Receiver, first)
		}
	case "some":
		if isFunction(first) && !c.Receiver.Is(evidence.List) {
			return evidence.Some(ofEach(m, c.Receiver, first))
		}
	case "hasAttribute":
		return evidence.Operation("!=", property(c.Receiver, first), evidence.Nil())
	case "forEach":
		if isFunction(first) {
			m.Each(c.Receiver, c.Place, func(key, element *term) { m.Invoke(first, element, key) })
			return evidence.Void()
		}
	}
	if c.Receiver.Complete() && c.Receiver.Is(evidence.List) {
		return onList(m, c)
	}
	return nil
}

func notANumber() *term { return evidence.Named(evidence.Symbol, "NaN", "", false) }

// hasKey is the condition that an object has a key. An object that is written out may have gained it since.
func hasKey(object, key *term) *term {
	return evidence.New(evidence.Op, "contains", evidence.New(evidence.Op, "keys", object), key)
}

// dataFile returns the content of the JSON file, among the tests, whose path is written in a call that reads it; or nil.
func dataFile(m *eval.Machine, read *term) *term {
	var parts []string
	read.Visit(map[uint64]bool{}, func(t *term) {
		if t.Is(evidence.String) && (len(parts) == 0 || !strings.HasSuffix(parts[len(parts)-1], ".json")) {
			parts = append(parts, t.Text)
		}
	})
	file := path.Join(parts...)
	if !read.Is(evidence.Call) || path.Ext(file) != ".json" {
		return nil
	}
	toRoot := strings.Repeat("../", strings.Count(m.Unit().Path, "/"))
	for _, from := range []string{"./", "./" + toRoot} {
		if data := m.Data(m.Import(from + file)); !data.Is(evidence.Module) {
			return data
		}
	}
	return nil
}

func static(name string, args eval.Args) *term {
	first := args[0]
	switch name {
	case "Object.freeze":
		return first
	case "Array.isArray":
		if knownKind(first) {
			return evidence.Boolean(first.Is(evidence.List))
		}
		return evidence.Operation("instanceof", first, evidence.Str("array"))
	case "Number.isNaN", "isNaN.isNaN":
		return evidence.Operation("is", first, notANumber())
	case "Object.is":
		return evidence.Operation("is", first, args.Get(1))
	case "Math.abs":
		return evidence.Operation("abs", first)
	case "Boolean.Boolean":
		return evidence.Not(evidence.Not(first))
	case "RegExp.RegExp":
		if first.Is(evidence.String) && len(args) == 1 {
			return evidence.New(evidence.Regex, first.Text)
		}
	case "Object.hasOwn":
		return hasKey(first, args.Get(1))
	case "Object.keys":
		return evidence.Operation("keys", first)
	case "Object.values", "Object.entries":
		if !first.Is(evidence.Map) || !first.Complete() {
			return nil
		}
		items := make([]*term, len(first.Args))
		for i, pair := range first.Args {
			if items[i] = pair.Arg(1); name == "Object.entries" {
				items[i] = evidence.ListOf(pair.Args...)
				items[i].At = pair.Args[0].At.WholeLines()
			}
		}
		return evidence.ListOf(items...)
	}
	return nil
}
