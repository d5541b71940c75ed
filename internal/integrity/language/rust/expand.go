package rust

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

func (l *lowerer) macro(n syntax.Node) *tree.Node {
	path := segments(n.Field("macro"))
	name := l.at(n.Field("macro"), tree.Name, "!")
	if len(path) > 0 {
		name.Text = path[len(path)-1] + "!"
	}
	if among(name.Text, tryMacro+"! "+strMacro+"!") {
		name.Text = strings.ToLower(name.Text)
	}
	call := l.quoted(n, opMacro, name, l.token(n.Find("token_tree")))
	if !l.testOnly && name.Text == "cfg!" && mentions(call.Kids[1:], "test", false) {
		l.notable = append(l.notable, l.at(n, tree.Other, opCfg))
	}
	return call
}

// writesTests reports whether an item defines or calls a macro that writes tests, and no implementation.
func (l *lowerer) writesTests(n syntax.Node) bool {
	if n.Kind() == "macro_definition" && marksTests(n.Text()) && !wordlist.ContainsAny(n.Text(), "impl", "pub ") {
		l.testMacros = append(l.testMacros, n.Field("name").Text())
		return true
	}
	if len(l.testMacros) > 0 && n.Kind() == "expression_statement" {
		n = n.Child(0)
	}
	return n.Kind() == "macro_invocation" && slices.Contains(l.testMacros, n.Field("macro").Text())
}

func (l *lowerer) rules(n syntax.Node) *tree.Node {
	all := l.quoted(n, opRules)
	for rule := range n.Children() {
		if rule.Kind() == "macro_rule" {
			all.Kids = append(all.Kids, l.at(rule, tree.List, "", l.between(rule.Field("left"))...), l.at(rule, tree.List, "", l.between(rule.Field("right"))...))
		}
	}
	return all
}

// capture is what a variable of a rule matched: tokens or, within a repetition, one capture for each round.
type capture struct {
	tokens tokens
	rounds []capture
	many   bool
}

type captures map[string]capture

// maxExpansion bounds the tokens that one call of a macro gives.
const maxExpansion = 200_000

// expand applies the first rule of a macro_rules that fits a call, or reports false.
func expand(rules, call *tree.Node) (tokens, bool) {
	for i := 0; i+1 < len(rules.Kids); i += 2 {
		bound := captures{}
		if rest, ok := bound.match(rules.Kids[i].Kids, call.Kid(1).Kids, ""); ok && len(rest) == 0 {
			budget := maxExpansion
			result := bound.substitute(rules.Kids[i+1].Kids, call, &budget)
			return result, budget > 0
		}
	}
	return nil, false
}

// match binds a pattern to the start of the input and returns the rest. Next holds the marks that may follow the pattern.
func (c captures) match(pattern, input tokens, next string) (rest tokens, ok bool) {
	for i, want := range pattern {
		follow := next
		if i+1 < len(pattern) {
			follow = pattern[i+1].Text
		}
		switch {
		case is(want, repetition):
			input = c.repeat(want, input, follow)
		case len(input) == 0:
			if !is(want, ",") && !is(want.Kid(0), "vis") { // a last comma was dropped on the way here
				return nil, false
			}
		case want.Is(tree.Name) && len(want.Kids) == 1:
			length := fragment(want.Kids[0].Text, input, follow)
			if length == 0 && !is(want.Kid(0), "vis") {
				return nil, false
			}
			matched := input[:length]
			if length > 1 && is(want.Kid(0), "expr") {
				matched = tokens{{Kind: tree.List, Text: "(", Kids: matched, Start: matched[0].Start, End: matched[length-1].End}}
			}
			c[want.Text], input = capture{tokens: matched}, input[length:]
		case want.Text != input[0].Text || want.Is(tree.List) != input[0].Is(tree.List):
			return nil, false
		default:
			if left, fits := c.match(want.Kids, input[0].Kids, ""); !fits || len(left) > 0 {
				return nil, false
			}
			input = input[1:]
		}
	}
	return input, true
}

func (c captures) repeat(pattern *tree.Node, input tokens, next string) tokens {
	var names []string
	for n := range pattern.Kid(0).Walk() {
		if n.Is(tree.Name) && len(n.Kids) == 1 {
			names, c[n.Text] = append(names, n.Text), capture{many: true}
		}
	}
	separator := pattern.Kid(1).Text
	for attempt := input; len(attempt) > 0; {
		round := captures{}
		rest, ok := round.match(pattern.Kid(0).Kids, attempt, separator+" "+next)
		if !ok || len(rest) == len(attempt) {
			break
		}
		for _, name := range names {
			c[name] = capture{many: true, rounds: append(c[name].rounds, round[name])}
		}
		input, attempt = rest, rest
		if is(pattern.Kid(2), "?") || separator != "" && (len(rest) == 0 || !is(rest[0], separator)) {
			break
		} else if separator != "" {
			attempt = rest[1:]
		}
	}
	return input
}

// fragment returns how many tokens a fragment of some kind takes.
func fragment(kind string, input tokens, follow string) int {
	first := input[0]
	switch kind {
	case "tt", "lifetime":
		return 1
	case "ident":
		return count(first.Is(tree.Name) || first.Is(tree.Other) && first.Text != "" && first.Text[0] >= 'a' && first.Text[0] <= 'z')
	case "block":
		return count(first.Is(tree.List) && first.Text == "{")
	case "literal":
		if is(first, "-") {
			return min(2, len(input))
		}
		return count(first.Is(tree.Other) && (strings.ContainsAny(first.Text, `"'0123456789`) || among(first.Text, "true false")))
	case "vis":
		return count(is(first, "pub"))
	case "item":
		return 1 + slices.IndexFunc(input, func(token *tree.Node) bool { return is(token, ";") || token.Is(tree.List) && token.Text == "{" })
	}
	end := fragmentEnd(input, ", ; => "+follow)
	for i := 1; kind == "expr" && i < end; i++ {
		// A name straight after a value starts the next round of a repetition that has no separator.
		if endsValue(input[i-1]) && input[i].Is(tree.Name) && !among(input[i].Text, "as else in") {
			return i
		}
	}
	return end
}

// keywordsAsNames are the keywords before a value or a type that the parser may give as names.
const keywordsAsNames = "as async await box break const dyn else for if impl in let match move mut raw ref return while yield"

// endsValue reports whether a token is a string, a number, a variable or a group in parentheses.
func endsValue(token *tree.Node) bool {
	if token.Is(tree.List) {
		return token.Text == "("
	}
	if token.Is(tree.Name) {
		return !among(token.Text, keywordsAsNames)
	}
	return strings.HasSuffix(token.Text, `"`) || strings.IndexAny(token.Text, "0123456789") == 0
}

func count(one bool) int {
	if one {
		return 1
	}
	return 0
}

// substitute writes a rule's body with its variables filled in. The body's own tokens stand where the call does.
func (c captures) substitute(body tokens, call *tree.Node, budget *int) (result tokens) {
	for _, token := range body {
		bound, isBound := c[token.Text]
		if *budget -= 1 + size(bound.tokens); *budget < 0 {
			return nil
		}
		switch {
		case isBound:
			result = append(result, bound.tokens...)
		case is(token, repetition):
			for i, round := range c.rounds(token) {
				if i > 0 && token.Kid(1).Text != "" {
					result = append(result, captures{}.substitute(token.Kids[1:2], call, budget)...)
				}
				result = append(result, round.substitute(token.Kid(0).Kids, call, budget)...)
			}
		default:
			own := &tree.Node{Kind: token.Kind, Text: token.Text, Kids: c.substitute(token.Kids, call, budget), Start: call.Start, End: call.End}
			if own.Text == "$crate" {
				own.Text = "crate"
			}
			result = append(result, own)
		}
	}
	return result
}

func size(all tokens) int {
	total := len(all)
	for _, token := range all {
		total += size(token.Kids)
	}
	return total
}

// rounds returns what the variables are in each round of a repetition.
func (c captures) rounds(repeated *tree.Node) (all []captures) {
	var fixed []string
	for n := range repeated.Walk() {
		bound, isBound := c[n.Text]
		if isBound && !bound.many {
			fixed = append(fixed, n.Text)
		}
		for i, round := range bound.rounds {
			if i == len(all) {
				all = append(all, captures{})
			}
			all[i][n.Text] = round
		}
	}
	for _, round := range all {
		for _, name := range fixed {
			round[name] = c[name]
		}
	}
	return all
}
