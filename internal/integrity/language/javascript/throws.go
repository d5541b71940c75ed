package javascript

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

func (x *expectation) throws(m *eval.Machine, about func(thrown *term) claims) claims {
	if x.rejects {
		if x.not {
			return nil
		}
		return about(x.subject)
	}
	call, since := x.subject, m.Count()
	if !x.late && (isFunction(call) || !call.Is(evidence.Call)) {
		call = m.AttemptCall(call)
	}
	if x.not {
		return claims{{Subject: call, Relation: evidence.Throws, Not: true}}
	}
	m.Kill(since, evidence.Cause{Why: "is in code that is expected to throw, so its failure passes the test", Place: x.subject.At})
	return append(eval.Throwing(call), about(eval.Thrown(call))...)
}

// errorClaims reads what is said of an error: its class, its message, a pattern, or an error to compare with.
func errorClaims(thrown *term, args eval.Args) claims {
	var all claims
	message := evidence.Select(thrown, "message")
	for _, arg := range args {
		switch {
		case arg.IsVoid(), arg.Text == "Error" && arg.Is(evidence.Symbol):
		case arg.Is(evidence.Pattern):
			all = append(all, evidence.Claim{Subject: thrown, Expected: arg})
		case arg.Is(evidence.Map):
			for _, pair := range arg.Args {
				if pair.Is(evidence.Pair) {
					all = append(all, errorField(thrown, pair.Args[0].Text, pair.Args[1])...)
				}
			}
		case arg.Is(evidence.Call) && arg.Arg(1).Is(evidence.String) && arg.Args[0].Text != "RegExp":
			all = append(append(all, evidence.Claim{Subject: message, Expected: arg.Args[1]}), errorClaims(thrown, arg.Args[:1])...)
		case mayBeClass(arg):
			all = append(all, evidence.Claim{Subject: thrown, Relation: evidence.Instance, Expected: arg})
		default:
			all = append(all, byValue(evidence.Claim{Subject: message, Relation: evidence.Contains, Expected: arg}))
		}
	}
	return all
}

// errorField reads one field of an object that describes an error.
func errorField(thrown *term, name string, value *term) claims {
	switch {
	case eval.Among(name, "name instanceOf") && value.Text != "":
		return errorClaims(thrown, eval.Args{evidence.New(evidence.Symbol, value.Text)})
	case name == "is": // AVA's very error
		return claims{{Subject: thrown, Expected: value, Rigour: evidence.Identity}}
	}
	return claims{byValue(evidence.Claim{Subject: evidence.Select(thrown, name), Expected: value})}
}

// mayBeClass reports whether a value is defined or imported, and not named like a constant, or is a member that is named like an error.
func mayBeClass(t *term) bool {
	if t.Is(evidence.Member) {
		return strings.HasSuffix(t.Text, "Error") || strings.HasSuffix(t.Text, "Exception")
	}
	return t.Is(evidence.Code) || t.Is(evidence.Module) || t.Is(evidence.Symbol) && strings.ToUpper(t.Text) != t.Text
}
