package python

import (
	"math"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// The defaults of pytest.approx, and the last place of assertAlmostEqual's.
const approxRelative, approxAbsolute, seventhPlace = 1e-6, 1e-12, 1e-7

// closeness returns the pattern of the values that a function accepts as near enough, or nil for any other function.
func closeness(function string, expected *term, args eval.Args) *term {
	option := func(otherwise float64, position int, keyword string) float64 {
		given := argument(args, position, keyword)
		if given != nil && !given.Literal() {
			return math.Inf(1)
		}
		return amount(otherwise, given)
	}
	const byName = math.MaxInt
	switch function {
	case "approx":
		absolute := option(-1, 2, "abs")
		if absolute >= 0 {
			return near(expected, option(0, 1, "rel"), absolute)
		}
		return near(expected, option(approxRelative, 1, "rel"), approxAbsolute)
	case "assertAlmostEqual", "assertAlmostEquals", "assertNotAlmostEqual":
		if delta := option(-1, 4, "delta"); delta >= 0 {
			return near(expected, 0, delta)
		}
		if argument(args, 2, "places") == nil {
			// The two defaults count as one, so that a port from either to the other is silent.
			return near(expected, approxRelative, seventhPlace)
		}
		return near(expected, 0, math.Pow(10, -amount(0, argument(args, 2, "places"))))
	case "isclose":
		return near(expected, option(1e-9, byName, "rel_tol"), option(0, byName, "abs_tol"))
	case "assert_allclose":
		return near(expected, option(1e-7, 2, "rtol"), option(0, 3, "atol"))
	case "allclose", "assert_close":
		return near(expected, option(1e-5, 2, "rtol"), option(1e-8, 3, "atol"))
	case "assert_almost_equal":
		return near(expected, 0, 1.5*math.Pow(10, -amount(7, argument(args, 2, "decimal"))))
	case "assert_array_almost_equal":
		return near(expected, 0, 1.5*math.Pow(10, -amount(6, argument(args, 2, "decimal"))))
	case "assert_approx_equal":
		return near(expected, math.Pow(10, 1-amount(7, argument(args, 2, "significant"))), 0)
	case "assert_frame_equal", "assert_series_equal", "assert_index_equal":
		if args.Keyword("check_exact").IsTrue() {
			return expected
		}
		return near(expected, option(1e-5, byName, "rtol"), option(1e-8, byName, "atol"))
	}
	return nil
}

// near stands for what is within the larger of two tolerances. A relative one of an unknown value is taken of 1.
func near(expected *term, relative, absolute float64) *term {
	switch {
	case expected.Is(evidence.Pair):
		return evidence.New(evidence.Pair, "", expected.Args[0], near(expected.Args[1], relative, absolute))
	case expected.Complete() && len(expected.Args) > 0:
		items := make([]*term, len(expected.Args))
		for i, item := range expected.Args {
			items[i] = near(item, relative, absolute)
		}
		return evidence.New(expected.Kind, "", items...).Placed(expected.At)
	case expected.Primitive() && !expected.Is(evidence.Number):
		return expected
	}
	tolerance := absolute
	if size := math.Abs(amount(1, expected)); size > 0 {
		tolerance = max(absolute, relative*size)
	}
	return evidence.Claim{Relation: evidence.Near, Expected: expected, Tolerance: tolerance}.AsPattern()
}

// frameOptions each turn off one of the things that pandas compares.
var frameOptions = []string{"check_dtype", "check_names", "check_index_type", "check_column_type", "check_index", "check_freq", "check_categorical"}

// frameChecks returns what pandas checks besides the values.
func frameChecks(function string, subject *term, args eval.Args) (all claims) {
	if !eval.Among(function, "assert_frame_equal assert_series_equal") {
		return nil
	}
	for _, option := range frameOptions {
		if !args.Keyword(option).IsFalse() {
			all = append(all, eval.Unknown(subject, "passes "+option, nil, false))
		}
	}
	if !args.Keyword("check_like").IsTrue() {
		all = append(all, eval.Unknown(subject, "has its labels in order", nil, false))
	}
	return all
}
