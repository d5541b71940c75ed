package task

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// maxLegs bounds how many combinations of a matrix are tried.
const maxLegs = 256

var matrixComparison = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:matrix\.([\w-]+)|github\.event_name) ?(==|!=) ?(?:'([^']*)'|(true|false)|(\d+(?:\.\d+)?))$`)
})

// holdsOnSomeLeg reports whether a condition only compares the event and values of the matrix, and one of its combinations meets it.
func holdsOnSomeLeg(condition, event string, legs []map[string]string) bool {
	if strings.ContainsAny(condition, "()") {
		return false
	}
	for _, leg := range legs {
		fails := func(comparison string) bool {
			match := matrixComparison().FindStringSubmatch(strings.TrimSpace(comparison))
			if match == nil {
				return true
			}
			actual, equal := event, match[2] == "=="
			if match[1] != "" {
				actual = leg[match[1]]
			}
			same := strings.EqualFold(actual, match[3]+match[4]) || sameNumber(actual, match[5])
			return actual == "" || strings.Contains(actual, "${{") || same != equal
		}
		for way := range strings.SplitSeq(condition, "||") {
			if !slices.ContainsFunc(strings.Split(way, "&&"), fails) {
				return true
			}
		}
	}
	return false
}

// sameNumber reports whether two texts spell one number, which is how GitHub compares a value with a number.
func sameNumber(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	return errA == nil && errB == nil && x == y
}

// legsOf lists combinations that a matrix is sure to run.
func legsOf(matrix *value.Value) []map[string]string {
	all := []map[string]string{nil}
	for _, axis := range matrix.Entries() {
		if axis.Key == "include" || axis.Key == "exclude" {
			continue
		}
		var wider []map[string]string
		for _, leg := range all {
			for _, item := range axis.Value.Elements() {
				if len(wider) < maxLegs {
					wider = append(wider, variablesOf(leg, &value.Value{Kind: value.Map, Fields: []value.Field{{Key: axis.Key, Value: item}}}))
				}
			}
		}
		all = wider
	}
	for _, excluded := range matrix.Get("exclude").Elements() {
		all = slices.DeleteFunc(all, func(leg map[string]string) bool {
			return !slices.ContainsFunc(excluded.Entries(), func(f value.Field) bool {
				return leg[f.Key] != f.Value.Str() && !strings.Contains(f.Value.Str(), "${{")
			})
		})
	}
	for _, included := range matrix.Get("include").Elements() {
		all = append(all, variablesOf(nil, included))
	}
	return all[:min(len(all), maxLegs)]
}
