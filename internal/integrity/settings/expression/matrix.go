package expression

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// MaxLegs is the most combinations that GitHub lets a matrix have.
const MaxLegs = 256

// Legs lists the combinations of a matrix, each as a Map. It is nil for one that
// only running could tell, or that has too many.
func Legs(matrix *value.Value) []*value.Value {
	if isComputed(matrix) || slices.ContainsFunc(matrix.Entries(), func(axis value.Field) bool { return isComputed(axis.Value) }) {
		return nil
	}
	axes := Axes(matrix)
	legs := Without(Product(axes), matrix.Get("exclude"))
	rows := matrix.Get("include").Elements()
	if len(axes) == 0 && len(rows) > 0 {
		legs = nil
	} else if len(legs) == 0 || len(legs) > MaxLegs {
		return nil
	}
	// A row adds its values to each combination whose axes it does not contradict, or else is a new one.
	original := len(legs)
	for _, row := range rows {
		onAxes := &value.Value{Kind: value.Map, Fields: slices.DeleteFunc(row.Entries(), func(f value.Field) bool { return matrix.Get(f.Key) == nil })}
		joined := false
		for i, leg := range legs[:original] {
			if Matches(leg, onAxes) {
				legs[i], joined = value.Merge(leg, row, false), true
			}
		}
		if !joined {
			legs = append(legs, row)
		}
		if len(legs) > MaxLegs {
			return nil
		}
	}
	return legs
}

// Settle returns a matrix with what fromJSON makes of each text that is known.
func (c Context) Settle(matrix *value.Value) *value.Value {
	if matrix.Is(value.Map) {
		settled := &value.Value{Kind: value.Map, Fields: slices.Clone(matrix.Fields)}
		for i, axis := range settled.Fields {
			settled.Fields[i].Value = c.Settle(axis.Value)
		}
		return settled
	}
	if argument, isJSON := strings.CutPrefix(c.evaluate(matrix.Str()).Text, "fromjson("); isJSON && isComputed(matrix) {
		text, err := strconv.Unquote(strings.TrimSuffix(argument, ")"))
		if parsed, broken := value.JSON("", []byte(text)); err == nil && broken == nil && parsed != nil {
			return parsed
		}
	}
	return matrix
}

func isComputed(v *value.Value) bool { return strings.Contains(v.Str(), "${{") }

// Axes lists the keys of a matrix that it combines.
func Axes(matrix *value.Value) []value.Field {
	return slices.DeleteFunc(matrix.Entries(), func(axis value.Field) bool { return axis.Key == "include" || axis.Key == "exclude" })
}

// Product lists each way to pick one value of every axis. It is nil if they are far more than a service would run.
func Product(axes []value.Field) []*value.Value {
	all := []*value.Value{{Kind: value.Map}}
	for _, axis := range axes {
		items := axis.Value.Items
		if !axis.Value.Is(value.List) {
			items = []*value.Value{axis.Value}
		}
		if len(all)*len(items) > 4*MaxLegs {
			return nil
		}
		var wider []*value.Value
		for _, leg := range all {
			for _, item := range items {
				wider = append(wider, &value.Value{Kind: value.Map, Fields: append(slices.Clip(leg.Fields), value.Field{Key: axis.Key, Value: item})})
			}
		}
		all = wider
	}
	return all
}

// Without takes out the legs that match one of some rows.
func Without(legs []*value.Value, rows *value.Value) []*value.Value {
	return slices.DeleteFunc(legs, func(leg *value.Value) bool {
		return slices.ContainsFunc(rows.Elements(), func(row *value.Value) bool { return Matches(leg, row) })
	})
}

// Matches reports whether a leg may have every value of a row.
func Matches(leg, row *value.Value) bool {
	if !row.Is(value.Map) {
		return isComputed(row) || strings.EqualFold(cmp.Or(leg.Str(), leg.String()), cmp.Or(row.Str(), row.String()))
	}
	return !slices.ContainsFunc(row.Entries(), func(f value.Field) bool { return !Matches(leg.Get(f.Key), f.Value) })
}

// Of returns the context of a run on an event, in a leg of its job's matrix. Either may be unknown.
func Of(event string, leg *value.Value) Context {
	return func(name string) *value.Value {
		if name == "github.event_name" && event != "" && event != "workflow_call" {
			return value.OfString(event, value.Place{})
		}
		key, inMatrix := strings.CutPrefix(name+".", "matrix.")
		if !inMatrix || leg == nil {
			return nil
		}
		v := leg.At(strings.TrimSuffix(key, "."))
		if v.Is(value.Map) || v.Is(value.List) {
			return unknown(v.String())
		}
		return cmp.Or(v, &value.Value{Kind: value.Null})
	}
}
