package javascript

import (
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	e "github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// expectMatchers follow expect(x) in Vitest, Jest, Jasmine, Playwright and jest-dom.
var expectMatchers = []eval.Matcher{
	{Names: "toBe", Rigour: e.Identity},
	{Names: "toNotBe", Rigour: e.Identity, Not: true},
	{Names: "toEqual", Rigour: e.Lenient},
	{Names: "toNotEqual", Rigour: e.Lenient, Not: true},
	{Names: "toStrictEqual", Rigour: e.Strict},
	{Names: "toMatchObject", Relation: e.Partial},
	{Names: "toBeTrue", Value: "true"},
	{Names: "toBeFalse", Value: "false"},
	{Names: "toBeNull", Value: "null"},
	{Names: "toBeUndefined", Value: "undefined"},
	{Names: "toBeDefined", Value: "undefined", Not: true},
	{Names: "toBeTruthy toBeAttached", Relation: e.Truthy},
	{Names: "toBeFalsy", Relation: e.Truthy, Not: true},
	{Names: "toContain toContainEqual toInclude", Relation: e.Contains},
	{Names: "toBeOneOf", Relation: e.Contains, Takes: eval.Whole},
	{Names: "toIncludeSameMembers", Relation: e.SameMembers},
	{Names: "toStartWith", Relation: e.Prefix},
	{Names: "toEndWith", Relation: e.Suffix},
	{Names: "toHaveLength toHaveSize toHaveCount toBeArrayOfSize", Of: "len"},
	{Names: "toBeGreaterThan", Relation: e.Greater},
	{Names: "toBeGreaterThanOrEqual", Relation: e.AtLeast},
	{Names: "toBeLessThan", Relation: e.Less},
	{Names: "toBeLessThanOrEqual", Relation: e.AtMost},
	{Names: "toBeInstanceOf toBeTypeOf", Relation: e.Instance},
	{Names: "toBeArray", Relation: e.Instance, Value: "array"},
	{Names: "toBeString", Relation: e.Instance, Value: "string"},
	{Names: "toBeNumber", Relation: e.Instance, Value: "number"},
	{Names: "toBeBoolean", Relation: e.Instance, Value: "boolean"},
	{Names: "toBeFunction", Relation: e.Instance, Value: "function"},
	{Names: "toHaveBeenCalled toBeCalled", Of: "calls.len", Relation: e.AtLeast, Value: "1"},
	{Names: "toHaveBeenCalledOnce", Of: "calls.len", Value: "1"},
	{Names: "toHaveBeenCalledTimes toBeCalledTimes", Of: "calls.len"},
	{Names: "toHaveBeenCalledWith toBeCalledWith", Of: "calls", Relation: e.Contains, Takes: eval.All},
	{Names: "toHaveBeenLastCalledWith lastCalledWith", Of: "calls.-1", Takes: eval.All},
	{Names: "toHaveText", Of: "textContent"},
	{Names: "toContainText toHaveTextContent", Of: "textContent", Relation: e.Contains},
	{Names: "toHaveValue", Of: "value"},
	{Names: "toHaveURL", Of: "url"},
	{Names: "toHaveTitle", Of: "title"},
	{Names: "toHaveClass", Of: "classList", Relation: e.Contains},
	{Names: "toMatchSnapshot toMatchFileSnapshot toHaveScreenshot", Relation: e.Snapshot, Takes: eval.Nothing},
}

// chaiProperties assert when they are read, with no call. The last row holds those with no relation of their own.
var chaiProperties = []eval.Matcher{
	{Names: "true", Value: "true"},
	{Names: "false", Value: "false"},
	{Names: "null", Value: "null"},
	{Names: "undefined", Value: "undefined"},
	{Names: "exist", Value: "undefined", Not: true, Rigour: e.Coercing},
	{Names: "ok", Relation: e.Truthy},
	{Names: "empty", Of: "len", Value: "0"},
	{Names: "rejected", Relation: e.Throws},
	{Names: "fulfilled", Relation: e.Throws, Not: true},
	{Names: "NaN finite frozen sealed extensible", Relation: e.Custom},
}

// chaiMatchers follow expect(x).to or x.should, in Chai and should.js.
var chaiMatchers = []eval.Matcher{
	{Names: "equal equals eq exactly", Rigour: e.Identity},
	{Names: "eql eqls become deepEqual"},
	{Names: "a an instanceof instanceOf type", Relation: e.Instance},
	{Names: "include includes contain contains string containEql", Relation: e.Contains},
	{Names: "startWith", Relation: e.Prefix},
	{Names: "endWith", Relation: e.Suffix},
	{Names: "Function", Relation: e.Instance, Value: "function"},
	{Names: "String", Relation: e.Instance, Value: "string"},
	{Names: "Number", Relation: e.Instance, Value: "number"},
	{Names: "Boolean", Relation: e.Instance, Value: "boolean"},
	{Names: "Array", Relation: e.Instance, Value: "array"},
	{Names: "Object", Relation: e.Instance, Value: "object"},
	{Names: "containSubset", Relation: e.Partial},
	{Names: "members", Relation: e.SameMembers},
	{Names: "oneOf", Relation: e.Contains, Takes: eval.Whole},
	{Names: "match matches", Relation: e.Matches},
	{Names: "length lengthOf size", Of: "len"},
	{Names: "above gt greaterThan", Relation: e.Greater},
	{Names: "least gte greaterThanOrEqual aboveOrEqual", Relation: e.AtLeast},
	{Names: "below lt lessThan", Relation: e.Less},
	{Names: "most lte lessThanOrEqual belowOrEqual", Relation: e.AtMost},
	{Names: "closeTo approximately", Relation: e.Near, Takes: eval.Tolerance},
}

// spyCounts and spyArguments are Sinon's, as members of a spy, in sinon.assert and in sinon-chai.
var spyCounts = []eval.Matcher{
	{Names: "called", Of: "calls.len", Relation: e.AtLeast, Value: "1"},
	{Names: "notCalled", Of: "calls.len", Value: "0"},
	{Names: "calledOnce", Of: "calls.len", Value: "1"},
	{Names: "calledTwice", Of: "calls.len", Value: "2"},
	{Names: "calledThrice", Of: "calls.len", Value: "3"},
}

var spyArguments = []eval.Matcher{
	{Names: "callCount", Of: "calls.len"},
	{Names: "calledWith calledWithExactly", Of: "calls", Relation: e.Contains, Takes: eval.All},
	{Names: "neverCalledWith", Of: "calls", Relation: e.Contains, Takes: eval.All, Not: true},
}

// assertMatchers take the subject first, in node:assert, Chai's assert, AVA, tap, tape and uvu.
var assertMatchers = []eval.Matcher{
	{Names: "assert ok isOk truthy", Relation: e.Truthy},
	{Names: "isNotOk notOk falsy ifError error", Relation: e.Truthy, Not: true},
	{Names: "equal equals", Rigour: e.Coercing},
	{Names: "notEqual", Rigour: e.Coercing, Not: true},
	{Names: "strictEqual is", Rigour: e.Identity},
	{Names: "notStrictEqual not", Rigour: e.Identity, Not: true},
	{Names: "deepEqual deepEquals deepStrictEqual strictDeepEqual same strictSame"},
	{Names: "notDeepEqual notDeepStrictEqual notSame strictNotSame", Not: true},
	{Names: "partialDeepStrictEqual like has hasStrict deepInclude containsSubset", Relation: e.Partial},
	{Names: "isTrue true", Value: "true"},
	{Names: "isFalse false", Value: "false"},
	{Names: "isNull", Value: "null"},
	{Names: "isNotNull", Value: "null", Not: true},
	{Names: "isUndefined", Value: "undefined"},
	{Names: "isDefined", Value: "undefined", Not: true},
	{Names: "notExists", Value: "undefined", Rigour: e.Coercing},
	{Names: "exists exist", Value: "undefined", Not: true, Rigour: e.Coercing},
	{Names: "match regex", Relation: e.Matches},
	{Names: "doesNotMatch notMatch notRegex", Relation: e.Matches, Not: true},
	{Names: "include", Relation: e.Contains},
	{Names: "notInclude", Relation: e.Contains, Not: true},
	{Names: "oneOf", Relation: e.Contains, Takes: eval.Whole},
	{Names: "hasAllKeys", Of: "keys", Relation: e.SameMembers},
	{Names: "sameMembers sameDeepMembers", Relation: e.SameMembers},
	{Names: "includeMembers", Relation: e.Contains, Takes: eval.Elements},
	{Names: "lengthOf", Of: "len"},
	{Names: "isEmpty", Of: "len", Value: "0"},
	{Names: "isNotEmpty", Of: "len", Value: "0", Not: true},
	{Names: "isAbove", Relation: e.Greater},
	{Names: "isAtLeast", Relation: e.AtLeast},
	{Names: "isBelow", Relation: e.Less},
	{Names: "isAtMost", Relation: e.AtMost},
	{Names: "closeTo approximately", Relation: e.Near, Takes: eval.Tolerance},
	{Names: "instanceOf typeOf instance type", Relation: e.Instance},
	{Names: "isString", Relation: e.Instance, Value: "string"},
	{Names: "isNumber", Relation: e.Instance, Value: "number"},
	{Names: "isBoolean", Relation: e.Instance, Value: "boolean"},
	{Names: "isArray", Relation: e.Instance, Value: "array"},
	{Names: "isObject", Relation: e.Instance, Value: "object"},
	{Names: "isFunction", Relation: e.Instance, Value: "function"},
	{Names: "snapshot", Relation: e.Snapshot, Takes: eval.Nothing},
}

// patterns stand for many values inside an expected one: expect.any, jasmine.any, sinon.match.
var patterns = []eval.Matcher{
	{Names: "any instanceOf", Relation: e.Instance},
	{Names: "anything", Value: "undefined", Not: true},
	{Names: "objectContaining match", Relation: e.Partial},
	{Names: "stringContaining", Relation: e.Contains},
	{Names: "stringMatching", Relation: e.Matches, Takes: eval.Expression},
	{Names: "arrayWithExactContents", Relation: e.SameMembers},
	{Names: "truthy", Relation: e.Truthy},
}
