package subject

import "github.com/vanmarkic/agent-verifier/internal/integrity/tree"

// constantsOf returns the numbers and strings that a file names at its top level, and never assigns again.
func constantsOf(root *tree.Node) map[string]*tree.Node {
	constants, writes := map[string]*tree.Node{}, map[string]int{}
	sets := func(n *tree.Node) bool { return n.Is(tree.Declare) && !n.Has(tree.Exported) || n.Is(tree.Assign) }
	var collect func(block *tree.Node)
	collect = func(block *tree.Node) {
		for _, n := range block.Items() {
			if n.Is(tree.Block) {
				collect(n)
			} else if sets(n) && n.Kid(0).Is(tree.Name) && (n.Kid(1).Is(tree.Number) || n.Kid(1).Is(tree.String)) {
				constants[n.Kid(0).Text] = n.Kid(1)
			}
		}
	}
	if collect(root); len(constants) == 0 {
		return nil
	}
	for n := range root.Walk() {
		if sets(n) {
			for _, name := range n.Kid(0).Bound() {
				if writes[name]++; writes[name] > 1 {
					delete(constants, name)
				}
			}
		}
	}
	return constants
}
