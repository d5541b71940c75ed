package golang_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/integrity/integritytest"
)

// inTest returns a project whose test ends in the given statements. The checks before them keep it from looking rewritten.
func inTest(statements string) fstest.MapFS {
	return fstest.MapFS{
		"go.mod":  {Data: []byte("module example.com/mill\n")},
		"mill.go": {Data: []byte("package mill\n\ntype Mill struct{}\n\ntype Sack struct{ Weight int }\n\ntype JamError struct{}\n\nvar ErrJam error\n\nfunc New() *Mill\n")},
		"mill_test.go": {Data: fmt.Appendf(nil, `package mill

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"io/ioutil"
	"maps"
	"math"
	"net/http"
	"os"
	"reflect"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/gomega"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGrinds(t *testing.T) {
	mill := New()
	assert.Equal(t, "Ada", mill.Owner)
	assert.Equal(t, "Ely", mill.Town)
	%s
}
`, statements)},
	}
}

func TestSpellings(t *testing.T) { integritytest.Spellings(t, inTest) }
