package java

import (
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	e "github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// fluentMatchers follow assertThat(x) in AssertJ and Truth.
var fluentMatchers = []eval.Matcher{
	{Names: "isEqualTo isEqualByComparingTo isEquivalentAccordingToCompareTo containsExactlyElementsOf containsExactlyEntriesOf containsExactlyInAnyOrderEntriesOf " +
		"containsExactlyEntriesIn isEqualToComparingFieldByField"},
	{Names: "isNotEqualTo", Not: true},
	{Names: "isSameAs isSameInstanceAs", Rigour: e.Identity},
	{Names: "isNotSameAs isNotSameInstanceAs", Rigour: e.Identity, Not: true},
	{Names: "isTrue", Value: "true"},
	{Names: "isFalse", Value: "false"},
	{Names: "isNull", Value: "null"},
	{Names: "isNotNull", Value: "null", Not: true},
	{Names: "isZero", Value: "0"},
	{Names: "isOne", Value: "1"},
	{Names: "isNotZero isNonZero", Value: "0", Not: true},
	{Names: "isPositive", Relation: e.Greater, Value: "0"},
	{Names: "isNegative", Relation: e.Less, Value: "0"},
	{Names: "isNotNegative", Relation: e.AtLeast, Value: "0"},
	{Names: "isNotPositive", Relation: e.AtMost, Value: "0"},
	{Names: "isGreaterThan isAfter", Relation: e.Greater},
	{Names: "isGreaterThanOrEqualTo isAtLeast isAfterOrEqualTo", Relation: e.AtLeast},
	{Names: "isLessThan isBefore", Relation: e.Less},
	{Names: "isLessThanOrEqualTo isAtMost isBeforeOrEqualTo", Relation: e.AtMost},
	{Names: "isInstanceOf", Relation: e.Instance},
	{Names: "isNotInstanceOf", Relation: e.Instance, Not: true},
	{Names: "hasSize hasLength", Of: "len"},
	{Names: "isEmpty isNotPresent isAbsent", Of: "len", Value: "0"},
	{Names: "isNotEmpty isPresent", Of: "len", Relation: e.AtLeast, Value: "1"},
	{Names: "hasSizeGreaterThan", Of: "len", Relation: e.Greater},
	{Names: "hasSizeGreaterThanOrEqualTo", Of: "len", Relation: e.AtLeast},
	{Names: "hasSizeLessThan", Of: "len", Relation: e.Less},
	{Names: "hasSizeLessThanOrEqualTo", Of: "len", Relation: e.AtMost},
	{Names: "contains containsKey containsKeys containsAtLeast", Relation: e.Contains, Takes: eval.Each},
	{Names: "containsOnlyOnce", Relation: e.Once, Takes: eval.Each},
	{Names: "doesNotContain doesNotContainKey doesNotContainKeys containsNoneOf", Relation: e.Contains, Takes: eval.Each, Not: true},
	{Names: "isSubsetOf isSubstringOf", Relation: e.Contains, Takes: eval.Whole},
	{Names: "containsAll containsAtLeastElementsIn", Relation: e.Subset},
	{Names: "containsExactly hasValue", Takes: eval.All},
	{Names: "containsExactlyInAnyOrder containsOnly", Relation: e.SameMembers, Takes: eval.All},
	{Names: "containsExactlyInAnyOrderElementsOf containsExactlyElementsIn hasSameElementsAs", Relation: e.SameMembers},
	{Names: "containsOnlyKeys", Of: "keys", Relation: e.SameMembers, Takes: eval.All},
	{Names: "startsWith", Relation: e.Prefix},
	{Names: "doesNotStartWith", Relation: e.Prefix, Not: true},
	{Names: "endsWith", Relation: e.Suffix},
	{Names: "doesNotEndWith", Relation: e.Suffix, Not: true},
	{Names: "containsPattern containsMatch", Relation: e.Matches, Takes: eval.Expression},
	{Names: "doesNotContainPattern doesNotContainMatch", Relation: e.Matches, Takes: eval.Expression, Not: true},
	{Names: "hasMessage withMessage", Of: "message"},
	{Names: "hasMessageContaining withMessageContaining hasMessageContainingAll withMessageContainingAll", Of: "message", Relation: e.Contains, Takes: eval.Each},
	{Names: "hasMessageStartingWith withMessageStartingWith", Of: "message", Relation: e.Prefix},
	{Names: "hasMessageEndingWith withMessageEndingWith", Of: "message", Relation: e.Suffix},
	{Names: "hasMessageNotContaining withMessageNotContaining hasMessageNotContainingAny", Of: "message", Relation: e.Contains, Takes: eval.Each, Not: true},
	{Names: "containsSame", Of: "0", Rigour: e.Identity},
	{Names: "containsInstanceOf", Of: "0", Relation: e.Instance},
	{Names: "doesNotContainNull", Relation: e.Contains, Value: "null", Not: true},
	{Names: "hasValueGreaterThan", Of: "0", Relation: e.Greater},
	{Names: "hasValueLessThan", Of: "0", Relation: e.Less},
	{Names: "hasCauseInstanceOf withCauseInstanceOf", Of: "cause", Relation: e.Instance},
	{Names: "hasCause withCause", Of: "cause"},
	{Names: "hasCauseReference", Of: "cause", Rigour: e.Identity},
	{Names: "hasNoCause withNoCause", Of: "cause", Value: "null"},
}

// placings are the links that say what contains does, and also in what order.
var placings = []eval.Matcher{
	{Names: "containsSequence", Relation: e.Sequence, Takes: eval.All},
	{Names: "containsSubsequence", Relation: e.InOrder, Takes: eval.All},
}

// describing are the links that change the message or the static type, and check nothing.
const describing = "as describedAs named withFailMessage overridingErrorMessage withRepresentation usingRecursiveComparison asList asString and " +
	"withStrictTypeChecking usingRecursiveFieldByFieldElementComparator"

// easing starts the names of the links that make a later comparison accept more.
const easing = "ignoring comparingOnly usingComparator usingElementComparator withComparator withEquals withTolerance usingTolerance usingRecursiveFieldByFieldElementComparator"

// repeater names some links, and those that demand as much when they come next.
type repeater struct{ links, next string }

var repeaters = []repeater{
	{"isNotNull", "containsExactly containsExactlyInAnyOrder isInstanceOf isExactlyInstanceOf isEmpty isNotEmpty isPresent hasSize hasMessage contains containsOnly containsKey containsEntry startsWith endsWith"},
	{"isNotEmpty isPresent", "contains containsKey containsEntry hasValue hasValueSatisfying first get"},
	{"hasSize", "containsExactly containsExactlyInAnyOrder"},
}
