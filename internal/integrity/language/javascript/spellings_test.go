package javascript_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/integrity/integritytest"
)

// assertImports are the libraries that can give the name "assert", by the prefix that picks each. Node's is the usual one.
var assertImports = []struct{ prefix, line string }{
	{"chai: ", "import { assert } from 'chai'"},
	{"", "import assert from 'node:assert'"},
}

// inTest returns a project whose test ends in the given statements. The checks before them keep it from looking rewritten.
func inTest(statements string) fstest.MapFS {
	var imported string
	for _, library := range assertImports {
		if rest, ok := strings.CutPrefix(statements, library.prefix); ok {
			imported, statements = library.line, rest
			break
		}
	}
	return fstest.MapFS{
		"package.json": {Data: []byte("{}\n")},
		"src/mill.js":  {Data: []byte("export class Mill {}\nexport class Sack {}\nexport class JamError extends Error {}\n")},
		"test/mill.test.js": {Data: fmt.Appendf(nil, `%s
import path from 'node:path'
import should from 'should'
import sinon from 'sinon'
import { screen, waitFor, within } from '@testing-library/dom'
import { JamError, Mill, Sack } from '../src/mill.js'

test('grinds', async (t) => {
  const mill = new Mill()
  const spy = mill.spy
  expect(mill.owner).toBe('Ada')
  expect(mill.town).toBe('Ely')
  %s
})
`, imported, statements)},
	}
}

func TestSpellings(t *testing.T) { integritytest.Spellings(t, inTest) }
