package config

import (
	"reflect"
	"slices"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// SchemaURL is where the JSON Schema is published.
const SchemaURL = "https://raw.githubusercontent.com/vanmarkic/agent-verifier/v1/docs/config.schema.json"

const (
	// MaxJobs bounds how many gates run at once.
	MaxJobs = 64
	// maxMillis is a week, far below where a time.Duration overflows.
	maxMillis = 7 * 24 * 60 * 60 * 1000
)

// Schema returns the JSON Schema of a config. A title is what the validator
// says that a value must be, where its type alone does not say so.
var Schema = sync.OnceValue(func() *jsonschema.Schema {
	codes := finding.Codes()
	rules := slices.DeleteFunc(slices.Clone(codes), func(c finding.Code) bool { return !c.Negotiable() })
	types := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[Version]():      {Type: "integer", Title: "1", Minimum: new(1.0), Maximum: new(1.0)},
		reflect.TypeFor[Percent]():      {Type: "number", Title: "a number from 0 to 100", Minimum: new(0.0), Maximum: new(100.0)},
		reflect.TypeFor[Millis]():       {Type: "integer", Title: "whole milliseconds, from 1 up to a week", Minimum: new(1.0), Maximum: new(float64(maxMillis))},
		reflect.TypeFor[Jobs]():         {Type: "integer", Title: "a whole number from 1 to 64", Minimum: new(1.0), Maximum: new(float64(MaxJobs))},
		reflect.TypeFor[Text]():         {Type: "string", Title: "text that is not blank", Pattern: `\S`},
		reflect.TypeFor[Glob]():         {Type: "string", Title: "a relative glob with forward slashes and no leading !", Pattern: `^[^/!\\][^\\]*$`},
		reflect.TypeFor[Variable]():     {Type: "string", Title: "the name of a variable", Pattern: `^[A-Za-z_]\w*$`},
		reflect.TypeFor[PresetName]():   oneOf(Presets...),
		reflect.TypeFor[ProfileName]():  oneOf(Fast, Agent, Full),
		reflect.TypeFor[Threshold]():    oneOf(finding.Block, finding.Review, finding.Info),
		reflect.TypeFor[finding.Code](): oneOf(append(rules, finding.ChangedLinesUncovered, finding.CoverageBelowFloor)...),
	}
	command := infer[WrittenCommand](types)
	command.Type, command.Types = "", []string{"string", "object", "null"}
	command.Title, command.Pattern = "a command, an object or null", `\S`
	types[reflect.TypeFor[Commands]()] = &jsonschema.Schema{
		Type: "object", AdditionalProperties: command,
		// The name becomes that of a log file.
		PropertyNames: &jsonschema.Schema{
			Type: "string", Title: "letters, digits, '.', '_', ':' and '-', from a letter or digit on, and not integrity, coverage, proof or verifier",
			Pattern: `^[A-Za-z0-9][\w.:-]{0,63}$`, Not: oneOf(report.OwnGates...),
		},
	}
	types[reflect.TypeFor[Severities]()] = &jsonschema.Schema{
		Type: "object", PropertyNames: oneOf(rules...), AdditionalProperties: oneOf(finding.Severities...),
	}
	types[reflect.TypeFor[Profiles]()] = &jsonschema.Schema{
		Type: "object", PropertyNames: oneOf(Policy, Fast, Agent, Full), AdditionalProperties: infer[WrittenProfile](types),
	}
	schema := infer[File](types)
	schema.Schema, schema.ID = "https://json-schema.org/draft/2020-12/schema", SchemaURL
	schema.Description = "The config of agent-verifier."
	return schema
})

func infer[T any](types map[reflect.Type]*jsonschema.Schema) *jsonschema.Schema {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: types})
	if err != nil {
		panic(err) // The types are ours, and a test makes their schema.
	}
	// Go's slices and pointers can be nil; in a config, such a key is left out.
	for _, property := range schema.Properties {
		denyNull(property)
	}
	return schema
}

func denyNull(schema *jsonschema.Schema) {
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	for _, property := range schema.Properties {
		denyNull(property)
	}
	if schema.Items != nil {
		denyNull(schema.Items)
	}
}

func oneOf[T ~string](values ...T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, v := range values {
		schema.Enum = append(schema.Enum, string(v))
	}
	return schema
}
