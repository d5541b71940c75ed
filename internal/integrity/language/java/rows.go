package java

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// eachInstance calls visit on each row that JUnit 4's Parameterized makes an object of a class from, or else once.
func (c *collector) eachInstance(class *term, visit func(row []*term)) {
	for _, n := range eval.Definition(class).Kid(1).Items() {
		if method := n.Kid(1); method.Is(tree.Func) && annotated(method, "Parameters") && annotated(method, "static") {
			provider := c.m.Select(class, method.Text)
			c.m.Each(c.m.Invoke(provider), provider.At, func(_, row *term) { visit(cells(row, maxCells)) })
			return
		}
	}
	visit(nil)
}

// maxCells is how many parameters are taken from a row that the source does not spell out.
const maxCells = 8

func cells(row *term, count int) []*term {
	if row.Is(evidence.List) {
		return row.Args
	}
	if !row.IsOp("each") || count == 1 {
		return []*term{row}
	}
	all := make([]*term, count)
	for i := range all {
		all[i] = evidence.Select(row, evidence.Num(float64(i)).Text)
	}
	return all
}

// eachRow calls visit on each row of a parameterized test, and once for any other test.
func (c *collector) eachRow(g *group, method *term, all annotations, visit func(row []*term)) {
	sources := 0
	for _, a := range all {
		for _, rows := range c.tables(g, method, a) {
			sources++
			c.m.Each(rows, a.At, func(_, row *term) { visit(cells(row, len(eval.Params(method)))) })
		}
	}
	if sources == 0 {
		visit(nil)
	}
}

// tables returns the lists of rows that an annotation gives.
func (c *collector) tables(g *group, method, a *term) []*term {
	var rows []*term
	switch title := a.Args[0].Text; title {
	case "ValueSource":
		for _, pair := range a.Args[1].Args {
			rows = append(rows, pair.Args[1].OneOrMore()...)
		}
	case "NullSource":
		rows = []*term{evidence.Nil().Placed(a.At)}
	case "EmptySource":
		rows = []*term{evidence.Str("").Placed(a.At)}
	case "NullAndEmptySource":
		rows = []*term{evidence.Nil().Placed(a.At), evidence.Str("").Placed(a.At)}
	case "CsvSource":
		rows = c.csv(a, eval.Params(method))
	case "EnumSource":
		return []*term{c.constants(a, eval.Params(method))}
	case "MethodSource", "FieldSource":
		return c.provided(g, method, element(a, "value").OneOrMore())
	case "Test":
		if provider := element(a, "dataProvider"); provider != nil {
			return c.provided(g, method, []*term{provider})
		}
		return nil
	case "CsvFileSource", "ArgumentsSource":
		return []*term{evidence.New(evidence.Op, title, a.Args[1])}
	default:
		return nil
	}
	return []*term{evidence.ListOf(rows...)}
}

func (c *collector) provided(g *group, method *term, names []*term) (tables []*term) {
	if len(names) == 0 {
		names = []*term{evidence.Str(eval.Definition(method).Text)}
	}
	for _, name := range names {
		home := g.class
		member, _, _ := strings.Cut(name.Text, "(")
		if class, method, elsewhere := strings.Cut(member, "#"); elsewhere {
			home, member = c.m.Select(c.m.Import(class), class[strings.LastIndexByte(class, '.')+1:]), method
		}
		rows := c.m.Select(home, member)
		if eval.IsFunction(rows) {
			rows = c.m.Invoke(rows)
		}
		tables = append(tables, rows)
	}
	return tables
}

func (c *collector) constants(a *term, params []*tree.Node) *term {
	class, names, mode := element(a, "value"), element(a, "names"), element(a, "mode")
	if class == nil && len(params) > 0 {
		class = c.m.Lookup(typeOf(params[0]))
	}
	switch {
	case class == nil:
		return evidence.New(evidence.Op, "constants")
	case names == nil:
		return sent(class, "values")
	case mode != nil && mode.Text != "INCLUDE":
		return sent(class, mode.Text, names)
	}
	var rows []*term
	for _, name := range names.OneOrMore() {
		rows = append(rows, c.m.Select(class, name.Text).Placed(name.At))
	}
	return evidence.ListOf(rows...)
}

func (c *collector) csv(a *term, params []*tree.Node) (rows []*term) {
	lines, quote, delimiter := element(a, "value").OneOrMore(), "'", ","
	if block := element(a, "textBlock"); block != nil {
		quote = `"`
		for line := range strings.Lines(block.Text) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				at := block.At
				if i := strings.Index(at.Text(), line); i >= 0 {
					at = at.Source.Span(int(at.Start)+i, int(at.Start)+i+len(line))
				}
				lines = append(lines, evidence.Str(line).Placed(at))
			}
		}
	}
	if given := element(a, "delimiter delimiterString"); given != nil && given.Text != "" {
		delimiter = given.Text
	}
	if given := element(a, "quoteCharacter"); given != nil && given.Text != "" {
		quote = given.Text
	}
	if element(a, "useHeadersInDisplayName").IsTrue() && len(lines) > 0 {
		lines = lines[1:]
	}
	nulls := element(a, "nullValues").OneOrMore()
	for _, line := range lines {
		var row []*term
		for i, cell := range split(line.Text, delimiter, quote) {
			value := evidence.Nil()
			if i < len(params) && cell != "" && !slices.ContainsFunc(nulls, evidence.Str(cell).Same) {
				value = c.converted(strings.TrimSuffix(strings.TrimPrefix(cell, quote), quote), typeOf(params[i]))
			}
			row = append(row, value.Placed(line.At))
		}
		if !line.Is(evidence.String) {
			row = []*term{line}
		}
		rows = append(rows, evidence.ListOf(row...).Placed(line.At))
	}
	return rows
}

// split cuts a line into cells, which keep their quotes. JUnit's dialect, with its own quote and delimiter, is not encoding/csv's.
func split(line, delimiter, quote string) (cells []string) {
	open := false
	for piece := range strings.SplitSeq(line, delimiter) {
		if open {
			cells[len(cells)-1] += delimiter + piece
		} else {
			cells = append(cells, piece)
		}
		cell := strings.TrimSpace(cells[len(cells)-1])
		open = strings.HasPrefix(cell, quote) && strings.Count(cell, quote)%2 == 1
	}
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells
}

// converted is a cell as JUnit passes it to a parameter of a type.
func (c *collector) converted(cell, class string) *term {
	switch lower := strings.ToLower(class); {
	case eval.Among(lower, "int integer long short byte double float"):
		return evidence.ParseNumber(cell)
	case lower == "boolean":
		return evidence.Boolean(strings.EqualFold(cell, "true"))
	case eval.Among(lower, "string char character charsequence object"):
		return evidence.Str(cell)
	case strings.HasPrefix(class, "Big"):
		return evidence.New(evidence.Call, "", c.m.Lookup(class), evidence.Str(cell))
	case capitalised(cell) && strings.ToUpper(cell) == cell:
		return c.m.Select(c.m.Lookup(class), cell)
	}
	return sent(c.m.Lookup(class), "parse", evidence.Str(cell))
}
