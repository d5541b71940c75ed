package config

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
)

// Invalid is every error of a config.
type Invalid []finding.Finding

func (e Invalid) Error() string { return e[0].Place() + ": " + e[0].Summary }

// Findings returns the errors, in the order of their lines.
func (e Invalid) Findings() []finding.Finding {
	return slices.SortedStableFunc(slices.Values(e), func(a, b finding.Finding) int { return cmp.Compare(a.Line, b.Line) })
}

func (e *Invalid) add(at value.Place, format string, args ...any) {
	*e = append(*e, finding.Finding{Code: finding.ConfigInvalid, File: at.File, Line: at.Line, Summary: fmt.Sprintf(format, args...)})
}

// check holds v against a schema. It returns v as plain data without its
// invalid parts, so that later checks still report on the rest. The library's
// validator stops at the first error and knows no lines; a test keeps the two agreeing.
func (e *Invalid) check(v *value.Value, schema *jsonschema.Schema, name string) (data any, ok bool) {
	allowed := func(kind string) bool { return schema.Type == kind || slices.Contains(schema.Types, kind) }
	number, _ := v.Float()
	switch {
	case v.Kind == value.Unknown || v.Kind == value.Choice:
		e.add(v.Place, "%s is known only by running code (%s); a config is read, never executed", name, text.Cut(v.Text, 80))
		return nil, false
	case v.Kind == value.Map && allowed("object"):
		return e.checkObject(v, schema, name)
	case v.Kind == value.List && allowed("array"):
		items := []any{}
		for i, item := range v.Items {
			if data, ok := e.check(item, schema.Items, fmt.Sprintf("%s[%d]", name, i)); ok {
				items = append(items, data)
			}
		}
		return items, true
	case v.Kind == value.Null && allowed("null"):
		return nil, true
	case v.Kind == value.Bool && allowed("boolean"):
		return v.True(), true
	case v.Kind == value.String && allowed("string") && fits(v.Text, schema):
		return v.Text, true
	case v.Kind == value.Number && (allowed("number") || allowed("integer") && number == math.Trunc(number)) &&
		number >= *schema.Minimum && number <= *schema.Maximum:
		return number, true
	}
	if v.Kind == value.String && schema.Enum != nil {
		e.add(v.Place, "%s cannot be %q; %s", name, v.Text, Suggest(v.Text, choices(schema)))
	} else {
		e.add(v.Place, "%s must be %s, not %s", name, wanted(schema), text.Cut(v.String(), 80))
	}
	return nil, false
}

func (e *Invalid) checkObject(v *value.Value, schema *jsonschema.Schema, name string) (any, bool) {
	object, seen := map[string]any{}, map[string]bool{}
	for _, field := range v.Fields {
		key := strings.TrimPrefix(name+"."+field.Key, rootName+".")
		property, known := schema.Properties[field.Key], schema.PropertyOrder
		if names := schema.PropertyNames; names != nil {
			if known = choices(names); fits(field.Key, names) {
				property = schema.AdditionalProperties
			}
		}
		switch {
		case field.Key == value.Spread && field.Value.Kind == value.Unknown:
			e.check(field.Value, schema, "A spread in "+name)
		case seen[field.Key]:
			e.add(field.Place, "%s is written twice", key)
		case property == nil && known == nil:
			e.add(field.Place, "The name of %s must be %s", key, schema.PropertyNames.Title)
		case property == nil && name == "policy" && slices.Contains(finding.Codes(), finding.Code(field.Key)):
			e.add(field.Place, "%s cannot be set: only rules have a severity, and a gate that fails always fails the run", key)
		case property == nil:
			e.add(field.Place, "Unknown key %s; %s", key, Suggest(field.Key, known))
		case field.Value.Kind == value.Unknown && field.Value.Text == "undefined":
			continue // As in JavaScript, the key is as good as left out.
		default:
			if data, ok := e.check(field.Value, property, key); ok {
				object[field.Key] = data
			}
		}
		seen[field.Key] = true
	}
	for _, key := range schema.Required {
		if !seen[key] {
			e.add(v.Place, "%s lacks the key %q", name, key)
		}
	}
	return object, true
}

// rootName is what messages call the whole config.
const rootName = "The config"

func fits(s string, schema *jsonschema.Schema) bool {
	return (schema.Enum == nil || slices.Contains(schema.Enum, any(s))) &&
		(schema.Not == nil || !fits(s, schema.Not)) &&
		(schema.Pattern == "" || regexp.MustCompile(schema.Pattern).MatchString(s))
}

func choices(schema *jsonschema.Schema) []string {
	var names []string
	for _, choice := range schema.Enum {
		names = append(names, fmt.Sprint(choice))
	}
	return names
}

func wanted(schema *jsonschema.Schema) string {
	if schema.Enum != nil {
		return "one of " + strings.Join(choices(schema), ", ")
	}
	kinds := map[string]string{"object": "an object", "array": "a list", "boolean": "true or false", "string": "a string"}
	return cmp.Or(schema.Title, kinds[schema.Type])
}
