package verifier_test

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/golden"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

const reportSchemaFile = "docs/report.schema.json"

func TestReportSchemaIsCurrent(t *testing.T) {
	enum := func(values ...any) *jsonschema.Schema { return &jsonschema.Schema{Type: "string", Enum: values} }
	schema, err := jsonschema.For[report.Report](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[time.Time]():        {Type: "string", Format: "date-time"},
		reflect.TypeFor[finding.Code]():     {Type: "string", Pattern: "^[A-Z_]+$"},
		reflect.TypeFor[finding.Severity](): enum(finding.Block, finding.Review, finding.Info),
		reflect.TypeFor[report.Status]():    enum(report.Running, report.Pass, report.Partial, report.Fail, report.Error, report.Incomplete),
		reflect.TypeFor[report.GateStatus](): enum(report.GatePassed, report.GateFailed, report.GateSkipped, report.GateBlocked,
			report.GateCancelled, report.GateTimedOut, report.GateError),
		reflect.TypeFor[finding.ProofOutcome](): enum(finding.HidesFailure, finding.StillPasses, finding.Flaky, finding.Inconclusive),
	}})
	if err != nil {
		t.Fatal(err)
	}
	loosen(schema)
	schema.Schema = "https://json-schema.org/draft/2020-12/schema"
	schema.ID = "https://raw.githubusercontent.com/vanmarkic/agent-verifier/v1/" + reportSchemaFile
	schema.Description = "The report of one run of agent-verifier. A later 1.x may add keys and codes."
	schema.Properties["schemaVersion"].Pattern = `^1\.\d+$`
	schema.Properties["exitCode"].Enum = []any{report.ExitOK, report.ExitFail, report.ExitMisuse, report.ExitInfrastructure, report.ExitIncomplete}
	var text bytes.Buffer
	if err := report.WriteJSON(&text, schema); err != nil {
		t.Fatal(err)
	}
	golden.Check(t, reportSchemaFile, text.Bytes())
}

// loosen lets objects gain keys, and holds that a list is never null.
func loosen(schema *jsonschema.Schema) {
	schema.AdditionalProperties = nil
	for _, property := range schema.Properties {
		loosen(property)
	}
	if schema.Items != nil {
		schema.Type, schema.Types = "array", nil
		loosen(schema.Items)
	}
}

var reportSchema = sync.OnceValues(func() (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	text, err := os.ReadFile(reportSchemaFile)
	if err == nil {
		err = json.Unmarshal(text, &schema)
	}
	if err != nil {
		return nil, err
	}
	return schema.Resolve(nil)
})

func fitsReportSchema(text []byte) error {
	schema, err := reportSchema()
	if err != nil {
		return err
	}
	var document any
	if err := json.Unmarshal(text, &document); err != nil {
		return err
	}
	return schema.Validate(document)
}
