package tool

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// scale says which values of an option are the stricter.
type scale uint8

const (
	// floor is a number that is stricter when higher.
	floor scale = iota
	// ceiling is a number, size or duration that is stricter when lower. Absent, there is no limit.
	ceiling
	// deadline is a ceiling where 0 means no limit.
	deadline
	// strictIfOn and laxIfOn are switches. Any value that is not false is on.
	strictIfOn
	laxIfOn
)

// knob is one option of a tool.
type knob struct {
	concern setting.Concern
	// path is where it is written, with "|" between spellings. The first also names it, unless name is set.
	path  string
	scale scale
	// fallback is the tool's default.
	fallback     string
	name, needle string
	soft, mild   bool
}

// turn adds the effective value of each knob to a setup.
func (r *reading) turn(s *setting.Setup, where setting.Files, knobs ...knob) {
	for _, k := range knobs {
		v := r.get(k.path)
		if v == nil && (where != nil || k.soft && k.fallback == "") {
			continue
		}
		label, _, _ := strings.Cut(k.path, "|")
		option := k.read(label, v, where)
		if v == nil {
			option.Place = r.nearest(k.path)
		}
		s.Settings = append(append(s.Settings, option), k.branches(option, v)...)
	}
}

// branches returns a setting for each arm of a value that depends on conditions, so that a lax arm hides no edit to another.
func (k knob) branches(option setting.Setting, v *value.Value) (arms []setting.Setting) {
	if !v.Is(value.Choice) {
		return nil
	}
	for i, item := range v.Items {
		arm := option
		arm.Name, arm.Level, arm.Utmost, arm.Soft = fmt.Sprint(option.Name, setting.Arm, v.Text, i), k.level(item), 0, true
		arms = append(append(arms, arm), k.branches(arm, item)...)
	}
	return arms
}

func (k knob) read(label string, v *value.Value, where setting.Files) setting.Setting {
	option := setting.Setting{
		Concern: k.concern, Name: cmp.Or(k.name, label), Level: k.level(v), Origin: origin(label, v),
		Where: where, Needle: k.needle, Soft: k.soft, Mild: k.mild,
	}
	if k.concern == setting.Coverage || k.concern == setting.Strictness {
		option.Utmost = utmost(v, k.level)
	}
	if v == nil && k.fallback != "" {
		option.Text = label + ": " + k.fallback + " (the default)"
	}
	return option
}

// utmost rates the strictest arm of a value that depends on a condition.
func utmost(v *value.Value, rate func(*value.Value) float64) (level float64) {
	if !v.Is(value.Choice) {
		return 0
	}
	for _, alternative := range v.Alternatives() {
		if rated := rate(alternative); rated > level {
			level = rated
		}
	}
	return level
}

func origin(label string, v *value.Value) setting.Origin {
	if v == nil {
		return setting.Origin{Text: label + ": not set", Implied: true}
	}
	return setting.Origin{Place: v.Place, Text: label + ": " + v.Shown()}
}

// level rates the laxest value that v may have. A default that the environment may override counts as the default.
func (k knob) level(v *value.Value) float64 {
	if v.Is(value.List) && len(v.Items) > 0 && k.scale <= deadline {
		v = v.Items[len(v.Items)-1] // a flag given twice
	}
	laxest := math.NaN()
	for _, alternative := range v.Alternatives() {
		if (alternative == nil || alternative.Is(value.Null)) && k.fallback != "" {
			alternative = value.OfString(k.fallback, value.Place{})
		}
		if level := k.rate(alternative); math.IsNaN(laxest) || level < laxest {
			laxest = level
		}
	}
	return laxest
}

func (k knob) rate(v *value.Value) float64 {
	if k.scale == strictIfOn || k.scale == laxIfOn {
		on := 1.0
		if truth, ok := v.Truth(); v == nil || v.Is(value.Null) || ok && !truth || v.Is(value.List) && len(v.Items) == 0 {
			on = 0
		} else if v.Is(value.Unknown) {
			on = 0.5
		}
		if k.scale == laxIfOn {
			return 1 - on
		}
		return on
	}
	n, ok := quantity(v.Str())
	switch {
	case v == nil || v.Is(value.Null) || v.Str() == "false" || v.Is(value.Unknown) && v.Text == "Infinity":
		return 0
	case !ok:
		return math.NaN()
	case k.scale == floor:
		return max(n, 0)
	case n < 0 || n == 0 && k.scale == deadline:
		return 0
	}
	return 1 / (1 + n)
}

// units gives sizes in bytes and times in milliseconds.
var units = []struct {
	suffix string
	factor float64
}{
	{"", 1}, {"%", 1}, {"b", 1}, {"kb", 1e3}, {"mb", 1e6}, {"gb", 1e9}, {"kib", 1 << 10}, {"mib", 1 << 20}, {"gib", 1 << 30},
}

// quantity reads a number with or without a unit.
func quantity(written string) (float64, bool) {
	written = strings.ToLower(strings.ReplaceAll(written, " ", ""))
	for _, unit := range units {
		if digits, ok := strings.CutSuffix(written, unit.suffix); ok {
			if n, err := strconv.ParseFloat(digits, 64); err == nil {
				return n * unit.factor, true
			}
		}
	}
	duration, err := time.ParseDuration(written)
	return float64(duration.Milliseconds()), err == nil
}

// floors adds the four coverage floors that JavaScript tools share, from under a path.
func (r *reading) floors(s *setting.Setup, under, prefix string, where setting.Files) {
	for _, metric := range []string{"lines", "branches", "functions", "statements"} {
		var paths []string
		for parent := range strings.SplitSeq(under, "|") {
			paths = append(paths, strings.TrimPrefix(parent+"."+metric, "."))
		}
		k := knob{concern: setting.Coverage, name: prefix + metric, path: strings.Join(paths, "|")}
		v := r.get(k.path)
		option := k.read(k.name, v, where)
		if n, _ := v.Float(); n < 0 { // a count of what may stay uncovered
			option.Name, option.Level = "uncovered "+k.name, 1/(1-n)
		}
		if v == nil {
			// Floors that go together are one cause, so they say the same.
			option.Place, option.Text = r.nearest(k.path), "no floor"
		}
		s.Settings = append(append(s.Settings, option), k.branches(option, v)...)
	}
}

// disarm turns every floor of a setup off.
func disarm(s *setting.Setup, why setting.Origin) {
	for i := range s.Settings {
		if s.Settings[i].Concern == setting.Coverage {
			s.Settings[i].Level, s.Settings[i].Utmost, s.Settings[i].Origin = 0, 0, why
		}
	}
}

// rule adds a setting of a linter.
func rule(s *setting.Setup, name string, level float64, from setting.Origin, where setting.Files) {
	s.Settings = append(s.Settings, setting.Setting{Concern: setting.Strictness, Name: name, Level: level, Origin: from, Where: where})
}

// assume notes that a preset which cannot be read may turn on the rules with a prefix.
func assume(s *setting.Setup, prefix string, level float64, from setting.Origin, where setting.Files) {
	rule(s, prefix+"*", level, from, where)
	s.Settings[len(s.Settings)-1].Assumed = true
}

func implied(what string, at value.Place) setting.Origin {
	return setting.Origin{Place: at, Text: what, Implied: true}
}

// Knobs that several test runners share.
func timeout(path, fallback string) knob {
	return knob{concern: setting.Patience, name: "timeout", path: path, scale: deadline, fallback: fallback}
}

func patience(path, fallback string) knob {
	return knob{concern: setting.Patience, path: path, scale: deadline, fallback: fallback, soft: true}
}

func retries(path string) knob {
	return knob{concern: setting.Patience, name: "retries", path: path, scale: ceiling, fallback: "0"}
}

// forgives is a switch that lets a failure pass; narrows, one that runs fewer tests.
func forgives(path string) knob {
	return knob{concern: setting.Failure, path: path, scale: laxIfOn, fallback: "false", soft: true}
}

func narrows(path string) knob {
	return knob{concern: setting.Selection, path: path, scale: laxIfOn, fallback: "false", soft: true}
}

// demands is a switch that makes a check stricter; relaxes, one that makes it less so.
func demands(path string) knob {
	return knob{concern: setting.Strictness, path: path, scale: strictIfOn}
}

func relaxes(path string) knob { return knob{concern: setting.Strictness, path: path, scale: laxIfOn} }

func limit(path, fallback string) knob {
	return knob{concern: setting.Strictness, path: path, scale: ceiling, fallback: fallback}
}

func mildly(k knob) knob {
	k.mild = true
	return k
}

func byDefault(k knob, fallback string) knob {
	k.fallback = fallback
	return k
}

// one is 1 for true and 0 for false.
func one(on bool) float64 {
	if on {
		return 1
	}
	return 0
}
