package typescript

import (
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
)

var covers = sync.OnceValue(func() []syntax.Cover {
	const module = `import\((?:'[\w@$#~./:-]*'|"[\w@$#~./:-]*")\)`
	// Only a tagged template may hold one of these after a backslash.
	const badEscape = `x[[:xdigit:]]?[[:^xdigit:]]|u(?:[^{[:xdigit:]]|[[:xdigit:]]{1,3}[[:^xdigit:]]|\{\}|\{[[:xdigit:]]*[^}[:xdigit:]])`
	// What a type has outside braces and inside them: no call, and no more than a word in quotes.
	const inType = `[\w\s.,|&[\]]|'\w*'|"\w*"`
	const inBraces = inType + `|[:;?<>]|\$\w`
	return []syntax.Cover{
		syntax.Covering(`typeof\s+(`+module+`)`, '_'),                                                          // f<typeof import('./a')>()
		syntax.Covering(`(`+module+`)\.\w+(?:\.\w+)*[<\[>]`, '_'),                                              // import('x').T<U>
		syntax.Covering(`\w<(<[A-Z][\w ,=|.[\]]*>)\(`, ' '),                                                    // f<<T>(a: T) => T>()
		syntax.Covering(`\bexport\s+(type)\s+\*`, ' '),                                                         // export type * from
		syntax.Covering(`[<,\n]\s*((?:in out|in|out) )[A-Z]\w*[\s,>]`, ' '),                                    // <in out T>
		syntax.Covering(`\n\s*(in)\w*\??: `, '_'),                                                              // a member named "in" after one with no semicolon
		syntax.Covering("\\.(?:each|for)(<[^`'\"()/]*>)`", ' '),                                                // it.each<Row>`...`
		syntax.Covering(`[\w)](<(?:`+inType+`|\{(?:`+inBraces+`|\{(?:`+inBraces+`)*\})*\})*>)`+"`", ' '),       // sql<{ id: number }>`...`
		syntax.Covering(`\bexport\s[^'"]*\sfrom\s*['"][^'"\n]*['"] (with \{ ?type: (?:'\w+'|"\w+") ?\})`, ' '), // export { a } from 'a' with { type: 'json' }
		syntax.Covering(`[\w)\]>](\n)\s*<(?:const )?[A-Z]\w*(?: extends |>\(|, | = |,\n)`, ';'),                // overloads without semicolons
		syntax.Covering(`>[\w\s.,!?-]*\s(&)\s[\w\s.,!?&-]*</`, '_'),                                            // a bare & in JSX text
		syntax.Covering(`\s\w+="[^"\n&]*(&)\w+=[^"\n]*"`, '_'),                                                 // a bare & in a JSX attribute
		syntax.Covering(`(\\)(?:`+badEscape+`)`, '_'),                                                          // String.raw`C:\users`
	}
})
