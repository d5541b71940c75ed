package javascript

import (
	"strconv"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

// lookups are the members of an array that neither change it nor hand it on, when it is empty.
const lookups = "length includes indexOf some every find"

// staysEmpty reports whether a value that decides how tests are declared is an empty array which its file only looks into.
func staysEmpty(m *eval.Machine, list *term) bool {
	if m.Running() || !list.Is(evidence.List) || len(list.Args) > 0 || list.Has(evidence.Volatile) || list.At.Source != m.Unit().Source {
		return false
	}
	key := "stays empty " + list.At.Path() + ":" + strconv.Itoa(int(list.At.Start))
	if m.Registered(key) == nil {
		file, err := m.Unit().Tree()
		m.Register(key, evidence.Boolean(err == nil && onlyLookedInto(file.Root, list.At.Start)))
	}
	return m.Registered(key).IsTrue()
}

// onlyLookedInto reports whether the array at an offset is the value of a variable, each mention of which is a lookup.
func onlyLookedInto(root *tree.Node, start int32) bool {
	name, others := "", map[string]int{}
	for n := range root.Walk() {
		switch first := n.Kid(0); {
		case n.Is(tree.Name):
			others[n.Text]++
		case n.Is(tree.Declare) && first.Is(tree.Name) && n.Kid(1).Is(tree.List) && n.Kid(1).Start == start && !n.Has(tree.Exported):
			name = first.Text
			others[name]--
		case n.Is(tree.Member) && first.Is(tree.Name) && eval.Among(n.Text, lookups):
			others[first.Text]--
		case n.Is(tree.Assign):
			for target := range first.Walk() {
				if target.Is(tree.Name) {
					others[target.Text]++
				}
			}
		}
	}
	return name != "" && others[name] == 0
}
