package golang

import (
	"math"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// maxAppended bounds a list that grows by one element at a time, each of which copies it.
const maxAppended = 1000

// builtin reads the predeclared functions, and conversions.
func builtin(m *eval.Machine, c *eval.Call) *term {
	callee, first := c.Term.Args[0], c.Args.Get(0)
	if callee.IsOp(opType) {
		return first
	}
	if !callee.Is(evidence.Symbol) || callee.Origin != "" || callee.Has(evidence.Project) {
		return nil
	}
	switch c.Name {
	case "len":
		if first.Is(evidence.Null) && first.Constant() {
			return evidence.Num(0)
		}
		return evidence.Len(first)
	case "append":
		if (first.Is(evidence.Null) || first.Is(evidence.List)) && len(first.Args) < maxAppended {
			return evidence.ListOf(slices.Concat(first.Args, from(c.Args, 1))...).With(first.Traits & evidence.Volatile)
		}
	case "delete":
		if key := c.Args.Get(1); first.Is(evidence.Map) && c.Node.Kid(1).Is(tree.Name) {
			m.Set(c.Node.Kid(1).Text, eval.MapOf(slices.DeleteFunc(slices.Clone(first.Args), func(pair *term) bool { return pair.Arg(0).Same(key) })))
		}
	case "recover":
		return eval.Thrown(m.LastCall())
	case "print", "println":
		return evidence.Void()
	case "string", "bool", "any", "error":
		return first
	}
	if !among(c.Name, numberTypes) {
		return nil
	}
	if value, ok := first.Float(); ok && c.Name[0] != 'f' && value != math.Trunc(value) {
		return evidence.Num(math.Trunc(value))
	}
	return first
}

// conditions are the functions of the standard library that are operators.
var conditions = []struct{ names, operator string }{
	{"strings.Contains bytes.Contains slices.Contains strings.ContainsRune", "contains"},
	{"strings.HasPrefix bytes.HasPrefix", "prefix"},
	{"strings.HasSuffix bytes.HasSuffix", "suffix"},
	{"strings.Index bytes.Index slices.Index", "indexOf"},
	{"strings.EqualFold bytes.EqualFold", "~="},
}

const equalities = "reflect.DeepEqual bytes.Equal slices.Equal maps.Equal errors.Is proto.Equal assert.ObjectsAreEqual assert.ObjectsAreEqualValues"

func background() *term { return evidence.New(evidence.Op, "context") }

// standard reads the parts of the standard library, and of go-cmp, that state conditions and build values.
func standard(m *eval.Machine, c *eval.Call) *term {
	name, first, second := qualified(c.Term.Args[0]), c.Args.Get(0), c.Args.Get(1)
	if name == "" {
		return method(m, c)
	}
	for _, row := range conditions {
		if among(name, row.names) {
			return evidence.Operation(row.operator, first, second)
		}
	}
	if among(name, equalities) {
		return equals(orient(m, c, 0, 1))
	}
	switch name {
	case "errors.As":
		return errorAs(m, c, 0)
	case "os.IsNotExist", "os.IsExist", "os.IsPermission":
		return equals(first, evidence.Named(evidence.Symbol, "Err"+strings.TrimPrefix(name, "os.Is"), "os", false))
	case "slices.Sorted":
		return evidence.New(evidence.Op, "sorted", first)
	case "cmp.Equal", "cmp.Diff", "deep.Equal", "pretty.Compare", "pretty.Diff":
		return compared(m, c, name)
	case "slices.Sort", "slices.SortFunc", "sort.Strings", "sort.Ints", "sort.Float64s", "sort.Slice":
		if variable := c.Node.Kid(1); variable.Is(tree.Name) && !first.Literal() {
			m.Set(variable.Text, evidence.New(evidence.Op, "sorted", first))
		}
		return evidence.Void()
	case "httptest.NewServer", "httptest.NewTLSServer", "httptest.NewUnstartedServer":
		return server(m, c)
	case "math.Abs":
		return evidence.Operation("abs", first)
	case "time.Duration", "slices.Clone", "maps.Clone", "slices.All", "slices.Values", "maps.All":
		return first
	case "regexp.MustCompile":
		if first.Is(evidence.String) {
			return evidence.New(evidence.Regex, first.Text)
		}
	case "regexp.Compile":
		if first.Is(evidence.String) {
			return evidence.ListOf(evidence.New(evidence.Regex, first.Text), evidence.Nil())
		}
	case "regexp.MatchString", "regexp.Match":
		return evidence.ListOf(evidence.Operation("matches", second, evidence.New(evidence.Regex, first.Text)), evidence.Nil())
	case "fmt.Sprintf":
		return formatted(c.Args)
	case "fmt.Print", "fmt.Println", "fmt.Printf":
		remember(m, printed, evidence.ListOf(c.Args...))
		return c.Term
	case "log.Print", "log.Println", "log.Printf":
		return c.Term
	case "context.Background", "context.TODO":
		return background()
	case "context.WithTimeout":
		deadline(m, second, c.Place)
		return evidence.ListOf(first, evidence.New(evidence.Op, "cancel"))
	case "flag.Bool":
		// Left alone, a flag that rewrites golden files has its default.
		if wordlist.ContainsAny(strings.ToLower(first.Text), "update", "golden", "regen", "write", "record", "snapshot") {
			return second
		}
	case "os.WriteFile", "ioutil.WriteFile":
		if condition, _ := m.Reached(); condition == nil && second.Has(evidence.Project) {
			m.Note("file "+first.String(), second)
		}
	case "os.ReadFile", "ioutil.ReadFile":
		if written := m.Noted("file " + first.String()); written != nil {
			return evidence.ListOf(written, evidence.Select(c.Term, "1"))
		}
	}
	return nil
}

// server is the value of a test server with a handler of the tests' own. An edit to that handler changes
// how a test is set up, and not what it is about: else each test that shares the server would seem new.
func server(m *eval.Machine, c *eval.Call) *term {
	handler := c.Args.Get(0)
	if calleeName(handler) != "http.HandlerFunc" || !eval.IsFunction(handler.Arg(1)) {
		return nil
	}
	m.Arrange(c)
	return evidence.New(evidence.Call, "", c.Term.Args[0])
}

func method(m *eval.Machine, c *eval.Call) *term {
	switch {
	case c.Name == "Sort" && c.Node != nil && among(calleeName(c.Receiver), "sort.StringSlice sort.IntSlice sort.Float64Slice"):
		if variable := c.Node.Kid(0).Kid(0); variable.Is(tree.Name) {
			m.Set(variable.Text, evidence.New(evidence.Op, "sorted", c.Receiver.Arg(1)))
		}
		return evidence.Void()
	case c.Name == "IsNil" && calleeName(c.Receiver) == "reflect.ValueOf" && len(c.Receiver.Args) == 2:
		return equals(c.Receiver.Args[1], evidence.Nil())
	case c.Receiver == nil || len(c.Args) != 1:
	case c.Name == "send" && isCheckedError(m, c.Args[0]):
		m.Report()
	case c.Receiver.Is(evidence.Regex) && among(c.Name, "MatchString Match"):
		return evidence.Operation("matches", c.Args[0], c.Receiver)
	case c.Name == "Equal" && !isObject(c.Receiver) && c.Node != nil:
		return equals(eval.Orient(m, c.Receiver, c.Args[0], c.Node.Kid(0).Kid(0), c.Node.Kid(1)))
	}
	return nil
}

// isCheckedError reports whether a value is, or wraps, one that the innermost condition has found not to be nil.
func isCheckedError(m *eval.Machine, value *term) bool {
	condition, _ := m.Reached()
	for condition.IsOp("&&") {
		condition = condition.Args[1]
	}
	isNil := condition.Arg(0)
	return condition.IsOp("!") && isNil.IsOp("==") && isNil.Args[1].Is(evidence.Null) && value.Mentions(isNil.Args[0])
}

// orient returns two arguments of a comparison as its subject and its expected value. In doubt it keeps the order given.
func orient(m *eval.Machine, c *eval.Call, subject, expected int) (*term, *term) {
	return eval.Orient(m, c.Args.Get(subject), c.Args.Get(expected), c.Node.Kid(subject+1), c.Node.Kid(expected+1))
}

// errorAs is the condition of errors.As, whose arguments start at a position. The target then holds the error.
func errorAs(m *eval.Machine, c *eval.Call, first int) *term {
	if pointer := c.Node.Kid(first + 2); pointer.Is(tree.Unary) && pointer.Kid(0).Is(tree.Name) {
		m.Set(pointer.Kid(0).Text, c.Args.Get(first))
	}
	return evidence.Operation("instanceof", c.Args.Get(first), typeOf(c.Args.Get(first+1)))
}

// formatted joins the text of a Sprintf whose verbs are all plain, or returns nil.
func formatted(args eval.Args) *term {
	if !args.Get(0).Is(evidence.String) {
		return nil
	}
	pieces := strings.Split(args[0].Text, "%")
	if len(pieces) != len(args) {
		return nil
	}
	text := evidence.Str(pieces[0])
	for i, piece := range pieces[1:] {
		if piece == "" || !among(piece[:1], "s d v") {
			return nil
		}
		if value := args[i+1]; i == 0 && pieces[0] == "" && !value.Constant() {
			text = value
		} else {
			text = evidence.Operation("+", text, value)
		}
		if piece[1:] != "" {
			text = evidence.Operation("+", text, evidence.Str(piece[1:]))
		}
	}
	return text
}
