package eval

import "github.com/vanmarkic/agent-verifier/internal/integrity/evidence"

// Invocation takes apart a call of a method or a function. The name is "" for any other value.
func Invocation(t *Term) (receiver *Term, name string, args Args) {
	if !t.Is(evidence.Call) {
		return nil, "", nil
	}
	if callee := t.Args[0]; callee.Is(evidence.Member) {
		receiver = callee.Args[0]
	}
	return receiver, t.Args[0].Text, t.Args[1:]
}

// MethodCall is Invocation for the call of a method alone.
func MethodCall(t *Term) (receiver *Term, name string, args Args) {
	if receiver, name, args = Invocation(t); receiver == nil {
		return nil, "", nil
	}
	return receiver, name, args
}
