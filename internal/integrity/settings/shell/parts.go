package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Part is a statement of a script, or one link of its && chain.
type Part struct {
	Text string
	// Words are those of a simple command with no redirection, as they are written. Any other part has none.
	Words []string
	// Commands holds each simple command within it, without the variables that are set for it.
	Commands [][]string
	// Alters is set if it writes to a file, sets a variable, defines a function or leaves a command running.
	Alters bool
	// Counts is set if its failure is sure to fail the script.
	Counts bool
	// Chained is set if && joins it to the part before.
	Chained bool
}

// Parts takes a script apart. It returns nil for one that cannot be parsed, or that minds exit statuses itself.
func Parts(text string, errexit bool) []Part {
	file, err := parse(text)
	if err != nil || strings.Contains(text, "$?") || strings.Contains(text, "set +") {
		return nil
	}
	var parts []Part
	for i, statement := range file.Stmts {
		chain := links(statement)
		for j, link := range chain {
			part := partOf(text, link)
			errexit = errexit || len(chain) == 1 && len(part.Words) > 1 && part.Words[0] == "set" && setOptions(part.Words[1:], state{}).errexit
			// errexit overlooks a failure on the left of &&, and so may one inside a compound command.
			stops := errexit && j == len(chain)-1 && !link.Negated && !strings.Contains(part.Text, "&&")
			part.Counts, part.Chained = stops || i == len(file.Stmts)-1, j > 0
			parts = append(parts, part)
		}
	}
	return parts
}

// links returns the statements that a statement joins with &&.
func links(statement *syntax.Stmt) []*syntax.Stmt {
	if pair, ok := statement.Cmd.(*syntax.BinaryCmd); ok && pair.Op == syntax.AndStmt && isBare(statement) {
		return append(links(pair.X), links(pair.Y)...)
	}
	return []*syntax.Stmt{statement}
}

func isBare(statement *syntax.Stmt) bool {
	return !statement.Negated && !statement.Background && len(statement.Redirs) == 0
}

func partOf(text string, statement *syntax.Stmt) Part {
	part := Part{Text: strings.TrimSuffix(written(text, statement), ";")}
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok && isBare(statement) {
		part.Words = append(eachWritten(text, call.Assigns), eachWritten(text, call.Args)...)
	}
	if clause, ok := statement.Cmd.(*syntax.DeclClause); ok && clause.Variant.Value == "export" && isBare(statement) {
		part.Words = append([]string{"export"}, eachWritten(text, clause.Args)...)
	}
	syntax.Walk(statement, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			part.Commands = append(part.Commands, eachWritten(text, call.Args))
		}
		part.Alters = part.Alters || alters(node)
		return true
	})
	return part
}

func alters(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.CallExpr:
		return len(node.Args) == 0
	case *syntax.Stmt:
		return node.Background
	case *syntax.Redirect:
		return node.Op != syntax.RdrIn && node.Op != syntax.DplOut && node.Word.Lit() != "/dev/null"
	case *syntax.DeclClause, *syntax.FuncDecl, *syntax.LetClause, *syntax.CoprocClause:
		return true
	}
	return false
}

func written(text string, node syntax.Node) string {
	return text[node.Pos().Offset():min(int(node.End().Offset()), len(text))]
}

func eachWritten[N syntax.Node](text string, nodes []N) []string {
	var words []string
	for _, node := range nodes {
		words = append(words, written(text, node))
	}
	return words
}
