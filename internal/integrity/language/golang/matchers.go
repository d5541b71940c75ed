package golang

import (
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	e "github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// subjectFirst are the assertions of testify, gotest.tools and their like that take the subject first.
var subjectFirst = []eval.Matcher{
	{Names: "True", Value: "true"},
	{Names: "False", Value: "false"},
	{Names: "Nil NoError NilError NoErr", Value: "null"},
	{Names: "NotNil Error", Value: "null", Not: true},
	{Names: "ErrorIs IsError"},
	{Names: "NotErrorIs", Not: true},
	{Names: "Len", Of: "len"},
	{Names: "Empty Zero", Of: "len", Value: "0"},
	{Names: "NotEmpty NotZero", Of: "len", Value: "0", Not: true},
	{Names: "Contains", Relation: e.Contains},
	{Names: "NotContains", Relation: e.Contains, Not: true},
	{Names: "Subset", Relation: e.Subset},
	{Names: "HasPrefix", Relation: e.Prefix},
	{Names: "HasSuffix", Relation: e.Suffix},
	{Names: "Greater", Relation: e.Greater},
	{Names: "GreaterOrEqual", Relation: e.AtLeast},
	{Names: "Less", Relation: e.Less},
	{Names: "LessOrEqual", Relation: e.AtMost},
	{Names: "Positive", Relation: e.Greater, Value: "0"},
	{Names: "Negative", Relation: e.Less, Value: "0"},
}

// The assertions that assertion.claims reads one by one.
const (
	equalityNames = "Equal NotEqual Eq NotEq EqualValues NotEqualValues Exactly JSONEq YAMLEq EqualExportedValues DeepEqual Same NotSame " +
		"ElementsMatch NotElementsMatch InDelta InDeltaSlice InDeltaMapValues WithinDuration InEpsilon InEpsilonSlice"
	specialNames = "Regexp NotRegexp IsType Implements ErrorAs NotErrorAs EqualError ErrorContains Panics NotPanics PanicsWithValue PanicsWithError " +
		"Eventually EventuallyWithT Never Condition Assert Check Fail FailNow FileExists NoFileExists DirExists NoDirExists NotSubset"
)

// checkers come between the subject and the expected value, in quicktest and gocheck.
var checkers = []eval.Matcher{
	{Names: "Equals DeepEquals CmpEquals JSONEquals ErrorIs"},
	{Names: "ContentEquals", Relation: e.SameMembers},
	{Names: "IsNil", Value: "null"},
	{Names: "IsNotNil NotNil", Value: "null", Not: true},
	{Names: "IsTrue", Value: "true"},
	{Names: "IsFalse", Value: "false"},
	{Names: "HasLen", Of: "len"},
	{Names: "Contains StringContains SliceContains", Relation: e.Contains},
	{Names: "Matches ErrorMatches PanicMatches", Relation: e.Matches, Takes: eval.Expression},
}

// gomegaMatchers follow Expect(x).To.
var gomegaMatchers = []eval.Matcher{
	{Names: "Equal BeEquivalentTo BeComparableTo MatchJSON MatchYAML MatchError"},
	{Names: "BeIdenticalTo", Rigour: e.Identity},
	{Names: "BeNil Succeed", Value: "null"},
	{Names: "HaveOccurred", Value: "null", Not: true},
	{Names: "BeTrue", Value: "true"},
	{Names: "BeFalse", Value: "false"},
	{Names: "BeEmpty BeZero", Of: "len", Value: "0"},
	{Names: "HaveLen", Of: "len"},
	{Names: "ContainSubstring ContainElement HaveKey", Relation: e.Contains},
	{Names: "ContainElements", Relation: e.Contains, Takes: eval.Each},
	{Names: "ConsistOf", Relation: e.SameMembers, Takes: eval.All},
	{Names: "HaveExactElements", Takes: eval.All},
	{Names: "HavePrefix", Relation: e.Prefix},
	{Names: "HaveSuffix", Relation: e.Suffix},
	{Names: "MatchRegexp", Relation: e.Matches, Takes: eval.Expression},
}

// callCounts follow an expected call, in gomock and testify's mock.
var callCounts = []eval.Matcher{
	{Names: "Times", Of: "calls.len"},
	{Names: "Once", Of: "calls.len", Value: "1"},
	{Names: "Twice", Of: "calls.len", Value: "2"},
	{Names: "MinTimes", Of: "calls.len", Relation: e.AtLeast},
	{Names: "MaxTimes", Of: "calls.len", Relation: e.AtMost},
}
