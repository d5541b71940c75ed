package rust

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// row is one #[case] of rstest, or one #[test_case].
type row struct {
	attribute *tree.Node
	// own holds the attributes that rstest applies to it alone; after counts those that follow the last row.
	own   []*tree.Node
	after int
}

func casesOf(attributes []*tree.Node) (rows []row) {
	start := 0
	for i, attribute := range attributes {
		switch {
		case among(attribute.Text, "case test_case"):
			rows, start = append(rows, row{attribute: attribute, own: attributes[start:i]}), i+1
		case attribute.Text == "rstest":
			start = i + 1
		}
	}
	for i := range rows {
		rows[i].after = len(attributes) - start
	}
	return rows
}

// shared returns the attributes that apply to all of a test, and not to one row.
func shared(attributes []*tree.Node) []*tree.Node {
	rows := casesOf(attributes)
	return slices.DeleteFunc(slices.Clone(attributes), func(attribute *tree.Node) bool {
		return slices.ContainsFunc(rows, func(r row) bool { return r.attribute.Text == "case" && slices.Contains(r.own, attribute) })
	})
}

func (r row) run(m *eval.Machine, function *term, panics *tree.Node) {
	code := r.attribute.Kids
	code = code[:fragmentEnd(code, ";")]
	inputs := fragmentEnd(code, "=>")
	expected, at := code[min(inputs+1, len(code)):], m.At(r.attribute)
	var marks []evidence.Mark
	if r.attribute.Text == "case" {
		marks = marksOf(m, r.own, nil)
	}
	if own := find(r.own, "should_panic"); own != nil {
		panics = own
	}
	if len(expected) > 0 && among(expected[0].Text, "ignore inconclusive") {
		marks, expected = append(marks, evidence.Mark{Kind: evidence.Skip, Place: at}), expected[1:]
	}
	if len(expected) > 0 && is(expected[0], "panics") {
		panics, expected = &tree.Node{Kids: expected[1:], Start: at.Start, End: at.End}, nil
	}
	m.Part("", marks, func() {
		values := evaluate(m, r.attribute, "[", code[:inputs], "]")
		values.At = at
		m.Row(values)
		expecting(m, panics, func() {
			result := run(m, function, values.Args)
			switch {
			case len(expected) == 0:
			case is(expected[0], "matches"):
				m.Define(subjectName, result)
				assertThat(m, at, evaluate(m, expected[0], "if let", expected[1:], "=", subjectName, "{ true } else { false }"))
			default:
				assertThat(m, at, equals(result, evaluate(m, expected[0], expected)))
			}
		})
	})
}

const subjectName = "r#__subject"

// run calls a test function with the values of a row, then with its fixtures, and once for each of its #[values].
func run(m *eval.Machine, function *term, given []*term) (result *term) {
	params := eval.Params(function)
	byAttribute := slices.ContainsFunc(params, func(param *tree.Node) bool { return find(param.Kids, "case") != nil })
	var supply func(args, given []*term)
	supply = func(args, given []*term) {
		if len(args) == len(params) {
			result = awaited(m, m.Invoke(function, args...))
			return
		}
		param := params[len(args)]
		switch values := find(param.Kids, "values"); {
		case values != nil:
			m.Each(evaluate(m, values, "[", values.Kids, "]"), m.At(values), func(_, value *term) { supply(append(slices.Clip(args), value), given) })
		case len(given) > 0 && (!byAttribute || find(param.Kids, "case") != nil):
			supply(append(args, given[0]), given[1:])
		default:
			supply(append(args, fixture(m, param, len(args), 0)), given)
		}
	}
	if supply(nil, given); result == nil {
		return evidence.Void()
	}
	return result
}

// fixture returns what rstest gives a parameter of that name, or an unknown value.
func fixture(m *eval.Machine, param *tree.Node, position, depth int) *term {
	const maxDepth = 4
	function := m.Lookup(param.Text)
	if !param.Is(tree.Name) || depth == maxDepth || find(eval.Definition(function).Kid(2).Items(), "fixture") == nil {
		return evidence.New(evidence.Op, "input", evidence.Num(float64(position)))
	}
	var args []*term
	for i, inner := range eval.Params(function) {
		args = append(args, fixture(m, inner, i, depth+1))
	}
	return m.Invoke(function, args...)
}
