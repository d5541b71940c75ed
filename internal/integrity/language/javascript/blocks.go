package javascript

import (
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// row is a line that holds code, with the lines of any template that it opens.
type row struct {
	tree.Span
	indent int
	// code has no indent and no final semicolon.
	code string
}

// rowBuffers spares an allocation that is larger than the text.
var rowBuffers = sync.Pool{New: func() any { return new([]row) }}

func appendRows(rows []row, text string) []row {
	offset, start, inTemplate, hasTemplate := 0, 0, false, strings.Contains(text, "`")
	for line := range strings.Lines(text) {
		if !inTemplate {
			start = offset
		}
		offset += len(line)
		// Every line of each changed file passes here, and strings.Trim costs three times as much.
		from, to := start, offset
		for from < to && (text[from] == ' ' || text[from] == '\t') {
			from++
		}
		for from < to && (text[to-1] == '\n' || text[to-1] == ';' || text[to-1] == ' ') {
			to--
		}
		code := text[from:to]
		if code == "" || strings.HasPrefix(code, "//") {
			continue
		}
		if inTemplate = inTemplate != (hasTemplate && strings.Count(line, "`")%2 == 1); !inTemplate {
			rows = append(rows, row{tree.Span{Start: start, End: offset}, from - start, code})
		}
	}
	return rows
}

// statement returns how many rows the first one's statement takes, going by indents, or 0 if it does not end.
func statement(rows []row) int {
	for i, r := range rows {
		switch {
		case r.indent > rows[0].indent:
		case r.indent < rows[0].indent || i > 0 && !strings.ContainsAny(r.code[:1], "})]"):
			return 0
		case !strings.ContainsAny(r.code[len(r.code)-1:], "{[("):
			return i + 1
		}
	}
	return 0
}

// blocks finds the outermost statements that declare tests and affect no other test.
func blocks(text string) []tree.Span {
	// These end a line too, so what looks like a comment may hold code that governs the next test.
	if strings.Contains(text, "\r") || strings.Contains(text, "\u2028") || strings.Contains(text, "\u2029") {
		return nil
	}
	var found []tree.Span
	buffer := rowBuffers.Get().(*[]row)
	defer rowBuffers.Put(buffer)
	*buffer = appendRows((*buffer)[:0], text)
	rows := *buffer
	for i := 0; i < len(rows); i++ {
		if n := blockLength(rows[i:]); n > 0 && (i == 0 || !governs(rows[i-1].code)) {
			found = append(found, tree.Span{Start: rows[i].Start, End: rows[i+n-1].End})
			i += n - 1
		}
	}
	return found
}

func blockLength(rows []row) int {
	const maxIndent = 40 // bounds how often nested suites are gone over
	first := rows[0].code
	group := isGroup(first)
	if !group && !opensTest(first) || rows[0].indent > maxIndent {
		return 0
	}
	n := statement(rows)
	switch {
	case n == 0 || !strings.HasSuffix(rows[n-1].code, ")"), n == 1 && !isOneCall(first):
		return 0
	case group && !keepsToItself(rows[1:n-1]):
		return 0
	}
	return n
}

func opensTest(code string) bool {
	rest, ok := afterName(code, "it test")
	if !ok || rest[0] == '(' {
		return ok
	}
	// Playwright also hangs hooks and settings on "test", and a bare "test.skip(condition)" skips its neighbours.
	modifier := rest[1:max(1, strings.IndexAny(rest, "(`<"))]
	return eval.Among(modifier, "each for concurrent concurrent.each") ||
		code[0] == 'i' && eval.Among(modifier, "skip only todo fails failing skipIf runIf skip.each only.each")
}

// isGroup reports whether a block starts with a suite's first line.
func isGroup(block string) bool {
	code := strings.TrimPrefix(strings.TrimLeft(block, " \t"), "test.")
	line, _, _ := strings.Cut(code, "\n")
	return strings.HasPrefix(line, "describe(") && strings.HasSuffix(line, "{")
}

// isOneCall reports whether the brackets of a line close only at its end, or where another call follows.
func isOneCall(code string) bool {
	depth := 0
	for i := range len(code) {
		switch code[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 && i+1 < len(code) && code[i+1] != '(' {
				return false
			}
		}
	}
	return depth == 0
}

// keepsToItself reports whether a suite's body runs nothing when it is declared, so that it cannot reach another suite.
func keepsToItself(body []row) bool {
	for len(body) > 0 {
		n := blockLength(body)
		if code := body[0].code; n == 0 {
			_, isHook := afterName(strings.TrimPrefix(code, "test."), "beforeEach afterEach")
			isFunction := strings.HasPrefix(strings.TrimPrefix(code, "async "), "function ")
			isVariable := strings.HasPrefix(code, "let ") && !strings.Contains(code, "=")
			if n = statement(body); n == 0 || !isHook && !isFunction && !isVariable {
				return false
			}
		}
		body = body[n:]
	}
	return true
}

// header is the length of the imports at the top of a file.
func header(text string) int {
	end, offset, open := 0, 0, false
	for line := range strings.Lines(text) {
		offset += len(line)
		switch code := strings.TrimSpace(line); {
		case code == "" || strings.HasPrefix(code, "//"):
		case !open && !strings.HasPrefix(line, "import "):
			return end
		case strings.ContainsAny(code, `'"`):
			end, open = offset, false
		default:
			open = true
		}
	}
	return end
}

// governs reports whether a line may apply to the statement that follows it, like an if with no braces.
func governs(line string) bool {
	word, _, _ := strings.Cut(strings.TrimLeft(line, "} "), " ")
	word, _, _ = strings.Cut(word, "(")
	return !strings.HasSuffix(line, "{") && eval.Among(word, "if else for while") || line != "" && strings.ContainsAny(line[len(line)-1:], "&|?:=>,([")
}
