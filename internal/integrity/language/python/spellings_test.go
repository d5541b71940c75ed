package python_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/integrity/integritytest"
)

// inTest returns a project whose test ends in the given statements, in which "¶" starts a line.
// The checks before them keep it from looking rewritten.
func inTest(statements string) fstest.MapFS {
	return fstest.MapFS{
		"pyproject.toml": {Data: []byte("[project]\nname = \"mill\"\n")},
		"mill.py":        {Data: []byte("class Mill: pass\nclass Sack: pass\nclass JamError(Exception): pass\n")},
		"tests/test_mill.py": {Data: fmt.Appendf(nil, `import datetime, io, math, operator, os, re, socket, unittest, warnings
from collections import OrderedDict
from pathlib import Path
from unittest import mock

import pytest
import six

from mill import JamError, Mill, Sack


class TestMill(unittest.TestCase):
    def test_grinds(self):
        mill = Mill()
        spy = mock.Mock()
        assert mill.owner(spy) == "Ada"
        assert mill.town == "Ely"
        %s
`, strings.ReplaceAll(statements, " ¶ ", "\n        "))},
	}
}

func TestSpellings(t *testing.T) { integritytest.Spellings(t, inTest) }
