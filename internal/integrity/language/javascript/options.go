package javascript

import (
	"math"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// options reads the timeout and the option object among a declaration's arguments.
func options(c *eval.Call, timeout evidence.MarkKind) []evidence.Mark {
	var marks []evidence.Mark
	for _, arg := range c.Args[min(1, len(c.Args)):] {
		if arg.Is(evidence.Number) {
			marks = append(marks, limit(timeout, arg, usualTimeout, c.Place))
		}
		marks = append(marks, optionMarks(arg, usualTimeout, c.Place)...)
	}
	return marks
}

func optionMarks(object *term, usual float64, call evidence.Place) []evidence.Mark {
	var marks []evidence.Mark
	for i := 0; object.Is(evidence.Map) && i < len(object.Args); i++ {
		pair := object.Args[i]
		if !pair.Is(evidence.Pair) {
			continue
		}
		switch kind, ok := modifier(pair.Args[0].Text); {
		case ok && kind >= evidence.Timeout:
			marks = append(marks, limit(kind, pair.Args[1], usual, call))
		case ok:
			marks = append(marks, evidence.Mark{Kind: kind, Place: pair.Args[0].At, Condition: pair.Args[1]})
		}
	}
	return marks
}

// limit makes a mark with an amount. A timeout of 0 is none at all; an amount that is not known counts as the usual one.
func limit(kind evidence.MarkKind, amount *term, usual float64, call evidence.Place) evidence.Mark {
	if kind == evidence.Retries {
		usual = 0
	}
	mark := evidence.Mark{Kind: kind, Place: call, Amount: usual, Default: usual}
	if count := amount.Field("count"); count != nil {
		amount = count
	}
	if amount.IsOp("?:") {
		a, b := limit(kind, amount.Args[1], usual, call), limit(kind, amount.Args[2], usual, call)
		mark.Amount = max(a.Amount, b.Amount)
	}
	if value, ok := amount.Float(); ok {
		mark.Amount = value
	}
	if amount != nil && (amount.Text == "Infinity" || amount.Text == "MAX_SAFE_INTEGER") || mark.Amount == 0 && kind != evidence.Retries {
		mark.Amount = math.Inf(1)
	}
	if amount != nil && amount.At.Source != nil {
		mark.Place = amount.At
	}
	return mark
}
