package config

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/golden"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

func TestPublishedSchemaIsCurrent(t *testing.T) {
	var text bytes.Buffer
	if err := report.WriteJSON(&text, Schema()); err != nil {
		t.Fatal(err)
	}
	golden.Check(t, "../../docs/config.schema.json", text.Bytes())
}

const everyKey = `{
  "$schema": "x", "schemaVersion": 1, "preset": "go", "baseline": {"branch": "main"},
  "coverage": {"lines": 80, "changedLines": 90.5}, "policy": {"TEST_DELETED": "OFF"},
  "exempt": [{"code": "SNAPSHOT_REPLACED", "paths": ["docs/**"], "reason": "generated"}],
  "commands": {"format": null, "lint": "make lint", "e2e": {
    "run": "make e2e", "cwd": "web", "profiles": ["full"], "dependsOn": ["build"], "paths": ["web/**"], "exclude": ["*.md"],
    "always": false, "timeoutMs": 9, "idleTimeoutMs": 3, "env": ["URL"], "results": "j.xml", "coverage": "lcov.info"}},
  "profiles": {"agent": {"timeoutMs": 1, "failOn": "BLOCK"}}, "changes": {"invalidateAll": ["go.sum"]},
  "concurrency": 1, "acceptance": {"allowAuthor": false}, "allowCliPolicyOverride": false
}`

func TestValidatorAgreesWithTheSchema(t *testing.T) {
	resolved, err := Schema().Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	random, verdicts := rand.New(rand.NewPCG(1, 2)), map[bool]int{}
	for range 3000 {
		var document any
		if err := json.Unmarshal([]byte(everyKey), &document); err != nil {
			t.Fatal(err)
		}
		document = mutate(random, document)
		text, _ := json.Marshal(document)
		tree, err := value.JSON("config.json", text)
		if err != nil {
			t.Fatal(err)
		}
		var ours Invalid
		ours.check(tree, Schema(), rootName)
		theirs := resolved.Validate(document)
		if (theirs == nil) != (len(ours) == 0) {
			t.Fatalf("%s\nvalidator: %+v\nschema: %v", text, ours, theirs)
		}
		verdicts[theirs == nil]++
	}
	if verdicts[true] < 200 || verdicts[false] < 200 {
		t.Errorf("the samples are one-sided: %v", verdicts)
	}
}

// mutate replaces, removes or renames one part of a document.
func mutate(random *rand.Rand, node any) any {
	words := []string{"", " ", "x", "/x", "a b", "full", "policy", "proof", "OFF", "BLOCK", "TEST_FAILED", "TEST_SKIPPED", "run", "node"}
	switch node := node.(type) {
	case map[string]any:
		key := slices.Sorted(maps.Keys(node))[random.IntN(len(node))]
		switch random.IntN(12) {
		case 0:
			delete(node, key)
			return node
		case 1:
			node[words[random.IntN(len(words))]] = node[key]
			return node
		case 2:
		default:
			node[key] = mutate(random, node[key])
			return node
		}
	case []any:
		if random.IntN(4) > 0 {
			node[0] = mutate(random, node[0])
			return node
		}
	}
	others := []any{nil, true, 0.0, 1.0, 1.5, -1.0, 65.0, 101.0, 1e12, []any{}, map[string]any{}}
	if random.IntN(2) == 0 {
		return others[random.IntN(len(others))]
	}
	return words[random.IntN(len(words))]
}
