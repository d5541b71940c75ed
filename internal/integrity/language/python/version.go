package python

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// A version is a number, so that bounds can be ordered: 3.12 is 312, and 3.12.1 is 312.01.
// A project that does not say otherwise runs on usualOldest or later. None runs on nextMajor.
const usualOldest, nextMajor = 305, 400

var (
	requiresPython = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^\s*(?:requires-python|python_requires|python)\s*=\s*["']?\s*(?:>=?|\^|~=)\s*(\d)\.(\d+)`)
	})
	classifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`Language :: Python :: (\d)\.(\d+)`) })
)

// oldestPython returns the first version that the nearest project above a folder supports.
func oldestPython(fsys fs.FS, dir string) float64 {
	for ; ; dir = path.Dir(dir) {
		var manifests []byte
		for _, file := range []string{"pyproject.toml", "setup.cfg", "setup.py"} {
			text, _ := fs.ReadFile(fsys, path.Join(dir, file))
			manifests = append(append(manifests, change.Text(text)...), '\n')
		}
		for _, pattern := range []*regexp.Regexp{requiresPython(), classifier()} {
			var versions []float64
			for _, found := range pattern.FindAllSubmatch(manifests, -1) {
				major, _ := strconv.ParseFloat(string(found[1]), 64)
				minor, _ := strconv.ParseFloat(string(found[2]), 64)
				versions = append(versions, 100*major+minor)
			}
			if len(versions) > 0 {
				return slices.Min(versions)
			}
		}
		if dir == "." {
			return usualOldest
		}
	}
}

// isVersionBound reports whether a node is one of the comparisons that lowering makes of sys.version_info.
func isVersionBound(n *tree.Node) bool {
	return n.Is(tree.Binary) && n.Kid(0).LastName() == versionInfo && n.Kid(0).Kid(0).Is(tree.Import) && n.Kid(1).Is(tree.Number)
}

// versionCondition returns the value of a condition that is made of such bounds alone, or nil.
func versionCondition(side *eval.Side, unit *eval.Unit, n *tree.Node) *term {
	if isVersionBound(n) {
		bound := evidence.ParseNumber(n.Kid(1).Text)
		if version := amount(0, bound); version >= nextMajor || version <= oldestAt(side, unit.At(n)) {
			return evidence.Boolean((n.Text == ">=") == (version < nextMajor))
		}
		return evidence.Operation(n.Text, evidence.Named(evidence.Symbol, versionInfo, "sys", false), bound)
	}
	if !n.Is(tree.Binary) && !n.Is(tree.Unary) {
		return nil
	}
	operands := make([]*term, len(n.Kids))
	for i, kid := range n.Kids {
		if operands[i] = versionCondition(side, unit, kid); operands[i] == nil {
			return nil
		}
	}
	return evidence.Operation(n.Text, operands...)
}

// oldestAt returns the oldest Python that a condition can meet. A change that drops a version settles
// the conditions that the baseline has, on both sides. It cannot settle one that it adds itself.
func oldestAt(side *eval.Side, condition evidence.Place) float64 {
	dir := path.Dir(condition.Path())
	oldest := eval.OfChange(side, "oldest Python in "+dir, func(c *change.Change) [2]float64 {
		return [2]float64{oldestPython(c.Base, dir), oldestPython(c.Head, dir)}
	})
	if oldest[0] >= oldest[1] {
		return oldest[1]
	}
	if strings.Contains(side.FormerText(condition.Path()), condition.Text()) {
		return oldest[1]
	}
	return oldest[0]
}

// versionConstant returns the value of a constant of production code, such as PY312_PLUS, if it is a condition on the version; or nil.
func versionConstant(m *eval.Machine, module *term, name string) *term {
	if !strings.HasSuffix(module.Origin, ".py") || !module.Has(evidence.Project) || !strings.Contains(strings.ToUpper(name), "PY") {
		return nil
	}
	unit := m.Side().Unit(m.File().Language, module.Origin)
	if unit == nil || !strings.Contains(unit.Text, versionInfo) || !startsLine(unit.Text, name) {
		return nil
	}
	lowered, err := unit.Tree()
	if err != nil {
		return nil
	}
	var value *term
	for _, n := range lowered.Root.Items() {
		if n.Is(tree.Declare) && n.Kid(0).Text == name {
			value = versionCondition(m.Side(), unit, n.Kid(1))
		}
	}
	return value
}
