package rust

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

const (
	failingMacros = "panic! unreachable! todo! unimplemented! bail!"
	silentMacros  = "println! print! eprintln! eprint! trace! debug! info! warn! error! thread_local! lazy_static! compile_error!"
)

// evaluate returns the value of code that was quoted. The key is the node that it came from.
func evaluate(m *eval.Machine, key *tree.Node, code ...any) *term {
	return m.Expand(key, func() *tree.Node {
		if value := newLowerer().value(key, code...); value != nil {
			return value
		}
		o := origin{whole: key}
		o.write(code...)
		text := &tree.Node{Kind: tree.String, Text: o.text.String(), Start: key.Start, End: key.End}
		return &tree.Node{Kind: tree.Other, Text: "unparsed", Kids: tokens{text}, Start: key.Start, End: key.End}
	})
}

// invocation is one call of a macro.
type invocation struct {
	m    *eval.Machine
	node *tree.Node
	name string
	args []tokens
}

func (c invocation) arg(i int) *term {
	if i >= len(c.args) || len(c.args[i]) == 0 {
		return evidence.Void()
	}
	if plain := plainValue(c.args[i]); plain != nil {
		return c.m.Eval(plain)
	}
	return evaluate(c.m, c.args[i][0], c.args[i])
}

// plainValue lowers a variable, a string or a number that stands alone, which saves a parse; or returns nil.
func plainValue(code tokens) *tree.Node {
	for len(code) == 2 && among(code[0].Text, "& *") && !code[0].Is(tree.List) {
		code = code[1:]
	}
	if len(code) != 1 || code[0].Text == "" {
		return nil
	}
	value := *code[0]
	switch first := value.Text[0]; {
	case value.Is(tree.Name) && isModuleName(value.Text) && !strings.HasPrefix(value.Text, "r#"):
	case value.Is(tree.Other) && strings.ContainsRune(value.Text, '"') && first != '\'':
		value.Kind, value.Text = quotedValue(value.Text)
	case first >= '0' && first <= '9':
		value.Kind, value.Text = tree.Number, digits(value.Text)
	default:
		return nil
	}
	return &value
}

// written returns the last name in an argument, which tells what it is for.
func (c invocation) written(i int) *tree.Node {
	if i >= len(c.args) || len(c.args[i]) == 0 {
		return nil
	}
	return c.args[i][len(c.args[i])-1]
}

func macro(m *eval.Machine, n *tree.Node) *term {
	group := n.Kid(1)
	c := invocation{m: m, node: n, name: n.Kid(0).Text, args: split(group.Kids)}
	callee := m.Lookup(c.name)
	if c.name == "quickcheck!" { // a project's own is a copy of the library's
		return m.Expand(n, func() *tree.Node { return newLowerer().parse(n, asTests(group.Kids)) })
	}
	if rules, defined := callee.Ref.(*tree.Node); defined {
		if value := m.Expand(n, func() *tree.Node { return expansion(rules, n) }); !value.IsOp("unexpanded") {
			return value
		}
	}
	switch {
	case among(c.name, silentMacros):
		return evidence.Void()
	case among(c.name, failingMacros):
		c.fail()
		return evidence.Void()
	case c.name == "vec!":
		return evaluate(m, n, "[", group.Kids, "]")
	case c.name == "try!":
		return unwrap(m, m.At(n), c.arg(0))
	case among(c.name, "join! try_join!"):
		return c.joined()
	case c.name == "cfg!":
		return predicate(m, group.Kids)
	case c.name == "matches!":
		return c.matches()
	case c.name == "format!":
		return c.format()
	case c.name == "concat!" && len(c.args) > 0:
		text := evidence.Str("")
		for i := range c.args {
			text = evidence.Operation("+", text, c.arg(i))
		}
		return text
	case c.name == "stringify!":
		return evidence.Str(spell(group.Kids))
	case among(c.name, "dbg! black_box! pin! indoc! expect! str! hex!"):
		return c.literal()
	case c.name == "json!":
		return jsonValue(m, group.Kids)
	case c.name == "proptest!" && marksTests("#["+spell(group.Kids)):
		return m.Expand(n, func() *tree.Node { return newLowerer().parse(n, withoutStrategies(group.Kids)) })
	case declaring(m) && (strings.HasPrefix(c.name, "if_") || strings.HasPrefix(c.name, "cfg_")) && marksTests(m.At(n).Text()):
		c.conditionalItems()
		return evidence.Void()
	case c.assertion():
		return evidence.Void()
	}
	return c.unknown(callee)
}

func (c invocation) fail() {
	c.m.Fail(c.m.At(c.node))
	c.m.Leave("comes after a panic", c.m.At(c.node))
}

// joined awaits each argument.
func (c invocation) joined() *term {
	var results []*term
	for i := range c.args {
		results = append(results, awaited(c.m, c.arg(i)))
	}
	c.m.Wait()
	return evidence.ListOf(results...)
}

// conditionalItems declares the tests in a macro that, by its name, puts a cfg on each item that it is given.
func (c invocation) conditionalItems() {
	built := predicate(c.m, tokens{c.node.Kid(0)})
	mark := evidence.Mark{Kind: evidence.Exclude, Place: c.m.At(c.node.Kid(0)), Condition: evidence.Not(built)}
	c.m.Suite("", []evidence.Mark{mark}, func() {
		c.m.Expand(c.node, func() *tree.Node { return newLowerer().parse(c.node, ";", c.node.Kid(1).Kids) })
	})
}

// expansion lowers what a call of a macro_rules stands for.
func expansion(rules, call *tree.Node) *tree.Node {
	if code, fits := expand(rules, call); fits {
		if body := newLowerer().value(call, "{", code, "}"); body != nil {
			return body.Flag(tree.Inline)
		}
	}
	return &tree.Node{Kind: tree.Other, Text: "unexpanded"}
}

// matches is the condition of matches!(value, pattern if guard).
func (c invocation) matches() *term {
	if len(c.args) < 2 || len(c.args[1]) == 0 {
		return evidence.New(evidence.Op, "unparsed")
	}
	pattern := c.node.Kid(1).Kids[len(c.args[0])+1:]
	pattern = pattern[:slices.IndexFunc(append(slices.Clip(pattern), &tree.Node{Text: ","}), func(token *tree.Node) bool { return is(token, ",") || is(token, "=>") })]
	return c.m.Expand(c.node.Kid(1), func() *tree.Node {
		match := newLowerer().value(c.node, "match", tokens{{Kind: tree.List, Text: "(", Kids: c.args[0], Start: c.node.Start, End: c.node.End}}, "{", pattern, "=> true , _ => false }")
		if test := match.Kid(1).Kid(0).Kid(0); test != nil {
			match.Kids[1] = test
		}
		return match
	})
}

// asTests gives each function the attribute that quickcheck! would.
func asTests(code tokens) (marked tokens) {
	if len(code) > 1 && is(code[0], "@") { // the label of an inner rule, which a project's wrapper may call
		code = code[2:]
	}
	for _, token := range code {
		if is(token, "fn") {
			marked = append(marked, &tree.Node{Text: "#[test]", Start: token.Start, End: token.End})
		}
		marked = append(marked, token)
	}
	return marked
}

// withoutStrategies turns proptest's "fn f(x in strategy)" into a plain function.
func withoutStrategies(code tokens) tokens {
	code = slices.Clone(code)
	for i := 2; i < len(code); i++ {
		if !is(code[i-2], "fn") {
			continue
		}
		params := *code[i]
		params.Kids = nil
		for _, param := range split(code[i].Kids) {
			params.Kids = append(append(params.Kids, param[:fragmentEnd(param, "in :")]...), &tree.Node{Text: ": T ,", Start: params.Start, End: params.End})
		}
		code[i] = &params
	}
	return code
}

// unknown reads a macro that is out of sight as a call. Among tests, one that starts with a name is taken to define a test.
func (c invocation) unknown(callee *term) *term {
	values := func() (all []*term) {
		for i := range c.args {
			all = append(all, c.arg(i))
		}
		return all
	}
	switch at := c.m.At(c.node); {
	case declaring(c.m) && !c.m.InFunction() && len(c.args) > 1 && len(c.args[0]) == 1 && c.args[0][0].Is(tree.Name) && isModuleName(c.args[0][0].Text):
		c.m.Test(c.args[0][0].Text, at, nil, func() {
			all := values()[1:]
			for _, value := range all {
				if eval.Definition(value) != nil {
					c.m.Invoke(callee, all...)
					return
				}
			}
			last := len(all) - 1
			c.m.Assert(at, eval.Unknown(evidence.New(evidence.Call, "", append([]*term{callee}, all[:max(1, last)]...)...), c.name, all[max(1, last):], false))
		})
		return evidence.Void()
	case c.m.Running() && len(c.args) > 0 && (eval.SoundsLikeAssertion(c.name) || strings.HasPrefix(c.name, "check")):
		all := values()
		c.m.Assert(at, eval.Unknown(all[0], c.name, all[1:], false))
		return evidence.Void()
	}
	return c.m.Invoke(callee, values()...)
}
