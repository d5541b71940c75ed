package java_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/integrity/integritytest"
)

// inTest returns a project with one test of the given statements. A library's name before them picks the import of assertThat.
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

import com.google.common.collect.Sets;
import static %s.assertThat;
import static org.junit.jupiter.api.Assertions.*;

class MillTest {
    private final Mill mill = new Mill();
    @Mock Sack sack;

    @Test
    void grinds() throws Exception {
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
