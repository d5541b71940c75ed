package java

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// textFunction reads the functions of the standard library that build a text or match one.
func textFunction(_ *eval.Machine, c *eval.Call) *term {
	switch root := c.Chain[0].Name; {
	case c.Name == "format" && root == "String" && len(c.Args) > 0:
		return formatted(c.Args[0], c.Args[1:])
	case c.Name == "formatted" && c.Receiver != nil:
		return formatted(c.Receiver, c.Args)
	case root != "Pattern":
	case c.Name == "matches" && len(c.Args) == 2:
		return evidence.Operation("matches", c.Args[1], whole(c.Args[0]))
	case eval.Among(c.Name, "matches find") && len(c.Args) == 0:
		pattern, method, args := eval.Invocation(c.Receiver)
		if pattern = patternText(pattern); method != "matcher" || len(args) != 1 || !pattern.Is(evidence.String) {
			return nil
		}
		if c.Name == "find" {
			return evidence.Operation("matches", args[0], evidence.Anchored("", pattern, ""))
		}
		return evidence.Operation("matches", args[0], whole(pattern))
	}
	return nil
}

// formatted returns what String.format does, as the sum of its pieces; or nil if it does more than join them.
func formatted(format *term, args eval.Args) *term {
	if !format.Is(evidence.String) {
		return nil
	}
	text := evidence.Str("")
	for rest := format.Text; rest != ""; {
		plain, directive, found := strings.Cut(rest, "%")
		if plain != "" {
			text = evidence.Operation("+", text, evidence.Str(plain))
		}
		if !found {
			break
		}
		var piece *term
		switch letter := directive[:min(1, len(directive))]; {
		case letter == "%":
			piece = evidence.Str("%")
		case letter == "n":
			piece = evidence.Str("\n")
		case eval.Among(letter, "s d") && len(args) > 0:
			piece, args = args[0], args[1:]
		default:
			return nil
		}
		text, rest = evidence.Operation("+", text, piece), directive[1:]
	}
	return text.Placed(format.At)
}

// patternText returns the text that a Pattern was compiled from with no flags, or else the value itself.
func patternText(pattern *term) *term {
	if _, method, args := eval.Invocation(pattern); method == "compile" && len(args) == 1 {
		return args[0]
	}
	return pattern
}

// whole is a regular expression that must match all of a text, as Java's matches demands.
func whole(pattern *term) *term {
	if pattern = patternText(pattern); !pattern.Is(evidence.String) {
		return pattern
	}
	return evidence.Anchored("^", pattern, "$")
}

// blurred is a text with its case or its spaces thrown away.
func blurred(text *term) *term { return sent(text, "toLowerCase") }

func upperFirst(name string) string {
	first := min(1, len(name))
	return strings.ToUpper(name[:first]) + name[first:]
}
