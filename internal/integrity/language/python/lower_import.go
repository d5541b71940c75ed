package python

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/syntax"
	"github.com/vanmarkic/agent-verifier/internal/integrity/tree"
)

func imports(n syntax.Node) *tree.Node {
	all, from := several(n), n.Field("module_name")
	module := func(text string) *tree.Node { return tree.At(n, tree.Import, strings.Join(strings.Fields(text), "")) }
	for child := range n.Children() {
		source, alias := child.Text(), ""
		if child.Kind() == "aliased_import" {
			source, alias = child.Field("name").Text(), child.Field("alias").Text()
		}
		var value *tree.Node
		switch {
		case child.Kind() == "wildcard_import":
			all.Kids = append(all.Kids, tree.At(n, tree.Declare, "", tree.At(child, tree.Spread, ""), module(from.Text())))
			continue
		case child.Role() != "name":
			continue
		case source == "unittest2" || source == "unittest" && from.Exists(): // a backport, or a project's choice between the two
			value = module("unittest")
		case from.Exists():
			value = tree.At(child, tree.Member, source, module(from.Text()))
		case alias == "":
			source, _, _ = strings.Cut(source, ".")
			fallthrough
		default:
			value = module(source)
		}
		if alias == "" {
			alias = source
		}
		all.Kids = append(all.Kids, tree.At(n, tree.Declare, "", name(child, alias), value))
	}
	return all
}

// optionalImport lowers "try: import x / except ImportError" to a condition on whether x is missing,
// so that each way to skip a test without a library is the same. It returns any other try as it is.
func optionalImport(n syntax.Node, try *tree.Node) *tree.Node {
	attempt, handler := try.Kid(0).Items(), try.Kid(1).Kid(0)
	if len(attempt) == 0 || !isImport(attempt[0]) || len(try.Kid(1).Kids) != 1 || try.Kid(3) != nil ||
		!eval.Among(handler.Kid(1).Kid(0).LastName(), "ImportError ModuleNotFoundError") {
		return try
	}
	absent := calling(n, missing, eval.ImportOf(attempt[0]))
	whole, fallback, rest := several(n), several(n), several(n)
	for _, s := range slices.Concat(attempt, try.Kid(2).Items()) {
		if isImport(s) {
			whole.Kids = append(whole.Kids, s)
		} else {
			rest.Kids = append(rest.Kids, s)
		}
	}
	imported := slices.Clone(whole.Kids)
	whole.Kids = append(whole.Kids, tree.At(n, tree.If, "", absent, fallback, rest))
	for _, s := range handler.Kid(2).Items() {
		last := len(s.Kids) - 1
		switch {
		case (s.Is(tree.Assign) || s.Is(tree.Declare)) && slices.ContainsFunc(imported, func(i *tree.Node) bool { return i.Kid(0).Text == s.Kid(0).Text }):
			// The name keeps meaning the module.
		case (s.Is(tree.Assign) || s.Is(tree.Return)) && s.Kid(last).Is(tree.Bool):
			// A flag such as HAS_NUMPY is the condition itself.
			flag := absent
			if s.Kid(last).Text == "false" {
				flag = tree.At(n, tree.Unary, "!", absent)
			}
			s.Kids[last] = flag
			whole.Kids = append(whole.Kids, s)
			rest.Kids = slices.DeleteFunc(rest.Kids, func(other *tree.Node) bool { return other.Is(tree.Return) })
		case s.Is(tree.Assign) && names(s.Kid(last), missing):
			s.Kids[last] = eitherLibrary(n, absent, s.Kid(last))
			whole.Kids = append(whole.Kids, s)
		default:
			fallback.Kids = append(fallback.Kids, s)
		}
	}
	return whole
}

// eitherLibrary widens the flag of a probe that is tried only when an earlier library is absent.
func eitherLibrary(n syntax.Node, absent, flag *tree.Node) *tree.Node {
	if flag.Is(tree.Unary) {
		return tree.At(n, tree.Unary, "!", eitherLibrary(n, absent, flag.Kid(0)))
	}
	return tree.At(n, tree.Binary, "&&", absent, flag)
}

// isVersionProbe reports whether a try only sets a variable to a package's version, or to "" if that is missing.
func isVersionProbe(try *tree.Node) bool {
	attempt, handler := try.Kid(0), try.Kid(1).Kid(0)
	if len(attempt.Items()) != 1 || len(try.Kid(1).Kids) != 1 || len(handler.Kid(2).Items()) != 1 || try.Kid(2) != nil || try.Kid(3) != nil {
		return false
	}
	probe, fallback := attempt.Kid(0), handler.Kid(2).Kid(0)
	isEmpty := fallback.Is(tree.Assign) && fallback.Kid(1).Is(tree.String) && fallback.Kid(1).Text == ""
	return isEmpty && handler.Kid(1).Kid(0).LastName() == "PackageNotFoundError" &&
		probe.Kid(1).LastName() == "version" && probe.Kid(0).LastName() == fallback.Kid(0).LastName()
}
