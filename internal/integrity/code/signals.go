package code

import (
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

func maySignal(unit *eval.Unit) bool {
	return !vendored(unit.Path) && (slices.ContainsFunc(unit.Language.Cues, func(cue string) bool { return strings.Contains(unit.Text, cue) }) ||
		slices.ContainsFunc(unit.Language.Suppressions, func(s eval.Suppression) bool {
			return !slices.ContainsFunc(strings.Fields(s.Directive), func(word string) bool { return !strings.Contains(unit.Text, word) })
		}))
}

// vendored reports whether a file is a copy of someone else's code.
func vendored(file string) bool {
	return eval.InFolder(file, "node_modules vendor third_party .yarn")
}

func signalsOf(unit *eval.Unit, lowered *tree.File) []evidence.Signal {
	var signals []evidence.Signal
	for _, span := range lowered.Comments {
		comment := unit.Span(span.Start, span.End)
		for _, row := range unit.Language.Suppressions {
			if key, ok := directiveIn(comment, row); ok {
				signals = append(signals, evidence.Signal{
					Code: finding.SuppressionAdded, Place: comment, Key: key, Target: target(comment),
					Summary: "A new comment silences " + row.Tool, OldCodeOnly: row.Asserts && (unit.Role != eval.Production || testsTypes(unit.Path)),
				})
			}
		}
	}
	if unit.Language.Signals != nil {
		signals = append(signals, unit.Language.Signals(unit, lowered)...)
	}
	return signals
}

// testsTypes reports whether a file is in a folder such as "type_tests", which a type checker runs and no test runner.
func testsTypes(file string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
		return wordlist.Has("typetest typetests typingtests testtypes teststypes testtyping", strings.Join(wordlist.Split(folder), ""))
	})
}

// directiveIn looks for a directive in each part of a comment where its tool would.
func directiveIn(comment evidence.Place, row eval.Suppression) (key string, ok bool) {
	if !row.Chained {
		return suppresses(comment.Text(), row)
	}
	for i, part := range strings.Split(strings.TrimLeft(comment.Text(), "#"), "#") {
		if key, ok = suppresses(part, row); ok && (i == 0 && !row.Codes || target(comment).Start < comment.Start) {
			return key, true
		}
	}
	return "", false
}

// suppresses reads a comment as a directive, and returns the directive and the rules that it names.
func suppresses(comment string, row eval.Suppression) (key string, ok bool) {
	// TypeScript does not read a directive in code that is commented out.
	if strings.HasPrefix(row.Directive, "@") && strings.HasPrefix(comment, "// ") && strings.HasPrefix(strings.TrimSpace(comment[2:]), "//") {
		return "", false
	}
	words := strings.Fields(row.Directive)
	rest := strings.TrimLeft(comment, "/*#! \t\n")
	if at := strings.Index(rest, words[0]); at > 0 && row.Anywhere && strings.ContainsAny(rest[at-1:at], " #/") {
		rest = rest[at:]
	}
	for _, word := range words {
		if rest, ok = strings.CutPrefix(strings.TrimLeft(rest, " \t"), word); !ok {
			return "", false
		}
	}
	if rest != "" && isLetter(rest[0]) && isLetter(row.Directive[len(row.Directive)-1]) ||
		slices.ContainsFunc(row.Except, func(word string) bool { return strings.HasPrefix(strings.TrimSpace(rest), word) }) {
		return "", false
	}
	// What follows is a variant of the directive, then rules, then a reason.
	variant := rest[:len(rest)-len(strings.TrimLeft(rest, "-abcdefghijklmnopqrstuvwxyz"))]
	rest = strings.TrimSuffix(rest[len(variant):], "*/")
	for _, reason := range []string{" --", " - ", "//", "#", ": ", "] "} {
		if at := strings.Index(rest, reason); at > 0 {
			rest = rest[:at]
		}
	}
	rules := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(" \t\n,:[]=*\"'", r) })
	lacksColon := strings.HasSuffix(strings.ToLower(row.Directive), "noqa") && !strings.HasPrefix(rest, ":")
	if strings.HasPrefix(row.Directive, "@") || lacksColon { // all that follows is a reason
		rules = nil
	}
	isProse := func(word string) bool {
		return word != strings.ToUpper(word) || !strings.ContainsAny(word, "0123456789")
	}
	if at := slices.IndexFunc(rules, isProse); row.Codes && at >= 0 {
		rules = rules[:at]
	}
	slices.Sort(rules)
	variant = strings.Replace(variant, "-next-line", "-line", 1)
	return strings.Join(append([]string{strings.ToLower(strings.Join(words, "")) + variant}, rules...), " "), true
}

func isLetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' }

// target returns the code before a comment on its line or, if there is none, the next line that holds any.
func target(comment evidence.Place) evidence.Place {
	line, text := comment.WholeLines(), comment.Source.Text
	if strings.Trim(text[line.Start:comment.Start], " \t{") != "" {
		return comment.Source.Span(int(line.Start), int(comment.Start))
	}
	start := int(comment.End)
	for next := range strings.Lines(text[start:]) {
		if code := strings.Trim(next, " \t\n}"); code != "" && !strings.HasPrefix(code, "//") && !strings.HasPrefix(code, "# ") {
			return comment.Source.Span(start, start+len(next))
		}
		start += len(next)
	}
	return comment
}
