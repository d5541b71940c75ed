package proof_test

import "github.com/vanmarkic/agent-verifier/internal/gate/proof/prooftest"

type (
	edits = []prooftest.Edit
	trial = prooftest.Case
)

func edit(file, old, replacement string) prooftest.Edit {
	return prooftest.Edit{File: file, Old: old, New: replacement}
}
