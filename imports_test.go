package verifier_test

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

// layers lists the packages from the bottom up. A folder stands for those under
// it that are not listed, and may import only itself and what comes before it.
var layers = strings.Fields(`
	internal/finding internal/report internal/render/text internal/golden internal/heap
	internal/change internal/store internal/npm internal/angular internal/python internal/gotool internal/gate/script
	internal/integrity internal/config internal/gate
	internal/catalog internal/verdict internal/baseline internal/render
	internal/github internal/setup internal/doctor internal/hook
	. internal/gate/proof/prooftest internal/cli entrypoint cmd bench e2e`)

// bans holds the imports that the order of layers does not rule out.
var bans = []struct{ from, to string }{
	{"internal/integrity/rules", "internal/integrity/syntax"},
	{"internal/integrity/rules", "internal/integrity/language"},
	{"internal/integrity/compare", "internal/integrity/syntax"},
	{"internal/integrity", "os/exec"},
	{"internal/verdict", "os"},
	{"internal/gate/plan", "os"},
	{"internal/gate/schedule", "os"},
}

func goList(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.Command("go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

func TestImportsFlowOneWay(t *testing.T) {
	const module = "github.com/vanmarkic/agent-verifier"
	local := func(pkg string) string { return path.Join(".", strings.TrimPrefix(pkg, module)) }
	layer := func(pkg string) int {
		for folder := pkg; ; folder = path.Dir(folder) {
			if i := slices.Index(layers, folder); i >= 0 && (folder != "." || pkg == ".") {
				return i
			} else if folder == "." {
				t.Fatalf("%s is in no layer", pkg)
			}
		}
	}
	under := func(pkg, folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") }
	for line := range strings.Lines(goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		words := strings.Fields(line)
		from := local(words[0])
		for _, to := range words[1:] {
			if under(to, module) && layer(local(to)) > layer(from) {
				t.Errorf("%s imports %s, which is above it", from, local(to))
			}
			for _, ban := range bans {
				if under(from, ban.from) && under(local(to), ban.to) {
					t.Errorf("%s must not import %s", from, local(to))
				}
			}
		}
	}
}

func TestTheCommandHasNoNetworkClient(t *testing.T) {
	if slices.Contains(strings.Fields(goList(t, "-deps", "./cmd/agent-verify")), "net/http") {
		t.Error("net/http is linked into agent-verify, which slows every start")
	}
}
