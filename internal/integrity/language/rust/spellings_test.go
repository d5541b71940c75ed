package rust_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/integrity/integritytest"
)

// inTest returns a project whose test ends in the given statements. The checks before them keep it from looking rewritten.
func inTest(statements string) fstest.MapFS {
	return fstest.MapFS{
		"Cargo.toml": {Data: []byte("[package]\nname = \"mill\"\n")},
		"src/lib.rs": {Data: []byte("pub struct Mill;\npub struct Sack;\npub enum Fault { Jam, Worn(u8) }\n")},
		"tests/mill.rs": {Data: fmt.Appendf(nil, `use mill::{Fault, Mill, Sack};

#[test]
fn grinds() {
    let mill = Mill::new();
    assert_eq!(mill.owner, "Ada");
    assert_eq!(mill.town, "Ely");
    %s
}
`, statements)},
	}
}

func TestSpellings(t *testing.T) { integritytest.Spellings(t, inTest) }
