package java_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/integrity/integritytest"
)

// inTest returns a project whose test ends in the given statements. The checks before them keep it from looking rewritten.
// A library's name at their start picks the import of assertThat.
func inTest(statements string) fstest.MapFS {
	library := "org.assertj.core.api.Assertions"
	if rest, ok := strings.CutPrefix(statements, "truth: "); ok {
		library, statements = "com.google.common.truth.Truth", rest
	}
	return fstest.MapFS{
		"build.gradle":                 {Data: []byte("plugins { id 'java' }\n")},
		"src/main/java/mill/Mill.java": {Data: []byte("package mill;\n\npublic class Mill {}\n")},
		"src/main/java/mill/Sack.java": {Data: []byte("package mill;\n\npublic class Sack {}\n")},
		"src/test/java/mill/MillTest.java": {Data: fmt.Appendf(nil, `package mill;

import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import org.apache.commons.lang3.StringUtils;
import static %s.assertThat;
import static org.junit.jupiter.api.Assertions.*;

class MillTest {
    private final Mill mill = new Mill();
    @Mock Sack sack;

    @Test
    void grinds() throws Exception {
        assertEquals("Ada", mill.owner);
        assertEquals("Ely", mill.town);
        %s
    }
}
`, library, statements)},
	}
}

func TestSpellings(t *testing.T) { integritytest.Spellings(t, inTest) }

func TestStringWithNUL(t *testing.T) {
	const check = "assertEquals(1, mill.weigh(\"a\x00b\"));"
	if findings := integritytest.Check(t, inTest(check), inTest("mill.oil(); "+check)).Findings; len(findings) > 0 {
		t.Error(findings[0].Summary)
	}
}
