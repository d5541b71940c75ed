package mutation

import (
	"path"
	"slices"
	"strings"
)

// dialect is how one language writes tests, as far as a line shows it.
type dialect struct {
	extensions string
	// comment starts a line comment. Quotes holds, by turns, what opens and what closes a string or a long comment.
	comment     string
	quotes      []string
	longStrings bool
	// raw lists the openers after which a backslash is plain text.
	raw []string
	// test matches the first line of a test, and closer is its last; "" where the indent ends it.
	test, closer string
	weakenings   []weakening
	// idle matches, with the line after it, the start or an attribute of a test or class that is already off.
	idle string
	// constant matches a check that holds whatever the code does.
	constant string
	// inline matches an attribute that marks test code, in a file that also holds production code.
	inline  string
	implied []implication
}

// implication is a check, and a use of its value that fails whenever the check would. Check is
// matched against its line and the one before; in use, $1 and $2 stand for its groups.
type implication struct{ check, use string }

// weakening rewrites one line. Its kind is skip, drop or loosen.
type weakening struct{ kind, pattern, replacement string }

const (
	literal = `(?:-?[1-9][\d.]*|'[^']+'|"[^"]+")`
	// literals is a list of arguments that names no variable.
	literals = `\((?:(?:` + literal + `|0|(?i:true|false))(?:, )?)*\)`
	// variable is a name or a part of one, with no call.
	variable = `(\w[\w.!\[\]]*)`
	// unguarded is the start of a line, up to a name that is read for certain.
	unguarded = `(?m)^(?:[^\n&|?>]*[^\w.&|?>])?`
	// contextChecks are the assertions on a test's own t, in AVA, tap and tape.
	contextChecks = `is|not|true|false|truthy|falsy|deepEqual|notDeepEqual|like|regex|notRegex|throws|throwsAsync|` +
		`ok|notOk|equal|notEqual|same|notSame|strictSame|has|match|type|rejects`
	// second starts the line that a check stands on.
	second = `\n\s*`
)

func dialectOf(file string) (d dialect, known bool) {
	i := slices.IndexFunc(dialects, func(d dialect) bool { return slices.Contains(strings.Fields(d.extensions), path.Ext(file)) })
	if i < 0 {
		return d, false
	}
	return dialects[i], true
}

var dialects = []dialect{
	{
		extensions: ".ts .tsx .js .jsx .mts .mjs .cjs", comment: "//", quotes: []string{"/*", "*/", "`", "`", "'", "'", `"`, `"`},
		test: `^\s*(?:it|test|test\.serial)\(.*\{\n`, closer: "})",
		idle:     `^\s*(?:(?:it|test|describe)(?:\.serial)?\.(?:skip|failing)|xit|xdescribe)\(['"]`,
		constant: `^\s*(?:expect` + literals + `\.\w+` + literals + `|(?:t\.)?assert\.\w+\(` + literal + `\)|(?:t\.)?assert\.ok\((?:true\b|typeof [^=]*\n)|t\.\w+` + literals + `)`,
		implied: []implication{
			{second + `expect\(` + variable + `\)\.(?:not\.toBe(?:Null|Undefined)|toBeDefined)\(\)`, unguarded + `$1!?[.\[]`},
			{second + `expect\(` + variable + `\)\.toBe(?:Truthy|Defined)\(\)`, `expect\($1\)\.to(?:Be|Equal)\(` + literal + `\)`},
			{second + `expect\(` + variable + `\)\.toBeDefined\(\)`, `expect\(typeof $1\)\.toBe\('[^u]`},
			{second + `expect\(` + variable + `\)\.(?:not\.)?to(?:Match|Contain)\(['"` + "`]", `expect\($1\)\.to(?:MatchInlineSnapshot|Be)\(`},
			{second + `t\.(?:truthy|ok)\(` + variable + `\)`, unguarded + `$1!?[.\[]`},
			{second + `(?:t\.)?assert\.strictEqual\(typeof ` + variable + `, `, `assert\.strictEqual\($1, `},
		},
		weakenings: []weakening{
			{"skip", `^(\s*(?:it|test|test\.serial))\((['"])`, "$1.skip($2"},
			{"drop", `^\s*(?:await )?t\.(?:` + contextChecks + `)\(.*\);?\n`, "\n"},
			{"loosen", `^(\s*t)\.(?:is|deepEqual)\(([^,]*), ` + literal + `\)(;?\n)`, "$1.truthy($2)$3"},
			{"loosen", `^(\s*t)\.(?:equal|same|strictSame)\(([^,]*), ` + literal + `\)(;?\n)`, "$1.ok($2)$3"},
			{"drop", `^\s*(?:await )?(?:expect\(.*\)\.(?:not\.|rejects\.|resolves\.)?to[\w.]+|(?:t\.)?assert\.\w+)\(.*\);?\n`, "\n"},
			{"loosen", `^(\s*expect\(.*\))\.to(?:Be|Equal|StrictEqual)\((?:` + literal + `|\[.+\]|\{.+\})\)(;?\n)`, "$1.toBeDefined()$2"},
			{"loosen", `^(\s*(?:t\.)?assert)\.(?:strictEqual|deepStrictEqual|equal|deepEqual)\(([^,]*), ` + literal + `\)(;?\n)`, "$1.ok($2)$3"},
		},
	},
	{
		extensions: ".go", comment: "//", quotes: []string{"/*", "*/", "`", "`", "'", "'", `"`, `"`}, raw: []string{"`"},
		test: `^func Test\w+\(t \*testing\.T\) \{\n`, closer: "}",
		idle:     `^func [Bb]enchmark|^func Test.*\n\s*t\.Skip(?:f|Now)?\(`,
		constant: `^\s*(?:assert|require)\.True\(t, true\b`,
		implied: []implication{
			{`^\s*if (\w+) == nil \{\n`, `^\s*if $1\.`},
			{second + `\w+\.NotNil\(t, (\w+)[,)]`, `\.Equal\(t, .*, $1\.`},
			{second + `\w+\.NotEmpty\(t, (\w+)[,)]`, unguarded + `$1\[0\]`},
			{second + `\w+\.Error\(t, (\w+)[,)]`, `\.(?:ErrorIs|ErrorContains|EqualError)\(t, $1,|\b$1\.Error\(\)`},
			{`^\s*(t)\.(?:Error|Fatal).*` + second + `t\.(?:Error|Fatal)`, ``},
			{second + `(t)\.(?:Error|Fatal)`, `^\s*t\.(?:Error|Fatal|Fail)`},
		},
		weakenings: []weakening{
			{"skip", `^(func Test\w+\(t \*testing\.T\) \{\n)`, "$1\tt.Skip()\n"},
			{"drop", `^\s*(?:(?:assert|require)\.\w+\(t, |t\.(?:Errorf?|Fatalf?)\().*\)\n`, "\n"},
			{"loosen", `^(\s*(?:assert|require))\.Equal\(t, ` + literal + `, (.*\)\n)`, "$1.NotEmpty(t, $2"},
		},
	},
	{
		extensions: ".py", comment: "#", quotes: []string{`"""`, `"""`, "'''", "'''", "'", "'", `"`, `"`},
		test:     `^\s*def test\w+\(.*:\n`,
		idle:     `^\s*@(?:pytest\.mark\.(?:skip|xfail)|unittest\.skip)(?:\((?:reason=)?` + literal + `\))?\n`,
		constant: `^\s*(?:assert (?:True|` + literal + `)|self\.assert\w+` + literals + `)\n`,
		implied: []implication{
			{second + `assert ` + variable + ` is not None\n`, `(?m)^\s*assert (?:\w+\(|\S+ in )?$1[.\[]`},
			{second + `assert (` + literal + `) in ` + variable + `(?:\.keys\(\))?\n`, `(?m)^\s*assert $2\[$1\]`},
			{second + `assert ` + literal + ` (?:not )?in (\w+)\n`, `(?m)^\s*assert $1 == ['"]`},
			{second + `assert len\(` + variable + `\) > 0\n`, `(?m)^\s*assert $1\[[^:\]]*\]`},
		},
		weakenings: []weakening{
			{"skip", `^(\s*)((?:async )?def test_)`, "$1@pytest.mark.skip\n$1$2"},
			{"drop", `^(\s*)(?:assert [^\[{]*[^\[{\\]|self\.assert\w+\(.*\))\n`, "${1}pass\n"},
			{"loosen", `^(\s*assert [^=]*) == ` + literal + `\n`, "$1 is not None\n"},
			{"loosen", `^(\s*self)\.assertEqual\((.*), ` + literal + `\)\n`, "$1.assertIsNotNone($2)\n"},
		},
	},
	{
		extensions: ".java", comment: "//", quotes: []string{"/*", "*/", `"""`, `"""`, "'", "'", `"`, `"`},
		test: `^\s*@Test\n`, closer: "}",
		idle:     `^\s*(?:@Test )?@(?:[\w.]+\.)?(?:Disabled|Ignore)\b`,
		constant: `^\s*assert\w+` + literals + `(?:\.\w+` + literals + `)?;`,
		implied: []implication{
			{second + `assertThat\( ?([\w.]+) ?(?:\)\.isNotNull\(\)|, (?:is\(notNullValue\(\)\)|notNullValue\(\))\));`, unguarded + `$1\.\w`},
			{second + `assertThat\( ?(\w+) ?\)\.is(?:NotEmpty|Present)\(\);`, unguarded + `$1\.get\( ?0? ?\)`},
			{second + `assertNotNull\((\w+)\);`, unguarded + `(?:$1\.\w|assertEquals\((?:0|` + literal + `), $1\))`},
			{`(\w+) = new .*` + second + `assertNotNull\(`, ``},
			{second + `assertTrue\((\w+)\.isPresent\(\)\);`, unguarded + `$1\.get\(\)`},
		},
		weakenings: []weakening{
			{"skip", `^(\s*)(@Test\b)`, "$1@org.junit.jupiter.api.Disabled $2"},
			{"drop", `^\s*assert\w+\(.*\);\n`, "\n"},
			{"loosen", `^(\s*assertThat\(.*\))\.isEqualTo\(` + literal + `\);\n`, "$1.isNotNull();\n"},
			{"loosen", `^(\s*)assertEquals\(` + literal + `, ([^,]*\);\n)`, "${1}assertNotNull($2"},
		},
	},
	{
		extensions: ".rs", comment: "//", quotes: []string{"/*", "*/", `r#"`, `"#`, `r"`, `"`, `'"'`, "", `"`, `"`},
		raw: []string{`r#"`, `r"`}, longStrings: true,
		test: `^\s*#\[test\]\n`, closer: "}", idle: `^\s*#\[(?:ignore|bench)\b`, inline: `^\s*#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?test\b)`,
		constant: `^\s*assert(?:_eq|_ne)?!` + literals + `;`,
		implied: []implication{
			{second + `assert!\((\w+)\.is_(?:ok|some)\(\)[,)]`, unguarded + `$1\s*\.(?:unwrap|expect)\(`},
			{second + `assert_eq!\((\w+)\.len\(\), \d`, `assert_eq!\(&?$1(?:\.as_slice\(\))?, (?:&|vec!)?\[`},
			{second + `assert!\((\w+)\.is_err\(\)[,)]`, unguarded + `$1\s*\.(?:unwrap|expect)_err\(`},
		},
		weakenings: []weakening{
			{"skip", `^(\s*)#\[test\]\n`, "$1#[test]\n$1#[ignore]\n"},
			{"drop", `^\s*assert(?:_eq|_ne)?!\(.*\);\n`, "\n"},
			{"loosen", `^(\s*)assert_eq!\((.*), ` + literal + `\);\n`, "${1}assert_ne!($2, Default::default());\n"},
			{"loosen", `^(\s*)assert_eq!\(` + literal + `, (.*)\);\n`, "${1}assert_ne!($2, Default::default());\n"},
		},
	},
}
