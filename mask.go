package verifier

import "github.com/vanmarkic/agent-verifier/internal/gate"

// secrets returns the values of the variables that are passed to gates by name.
func (r *run) secrets() []string {
	if r.Isolation == nil {
		return gate.Secrets(r.config)
	}
	return gate.Secrets(r.config, r.Isolation.Env...)
}
