//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/change/gittest"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/report"
	"github.com/vanmarkic/agent-verifier/internal/store"
)

const (
	angularCart = `export function total(prices: number[]): number {
  return prices.reduce((sum, price) => sum + price, 0);
}
`
	angularCartSpec = `import { total } from './cart';

describe('total', () => {
  it('adds the prices', () => {
    expect(total([2, 3])).toEqual(5);
  });

  it('is zero for an empty cart', () => {
    expect(total([])).toEqual(0);
  });
});
`
	angularConfig = `export default {
  schemaVersion: 1,
  coverage: { lines: 50 },
};
`
)

// angularShop is the generated app with one tested function, and more files if given, merged to its baseline.
func angularShop(t *testing.T, more gittest.Files) *gittest.Repo {
	t.Helper()
	repo := angularApp(t)
	repo.Write(gittest.Files{"src/app/cart.ts": angularCart, "src/app/cart.spec.ts": angularCartSpec})
	repo.Write(more)
	repo.Git("branch", "--force", "main", repo.Commit("Add a cart"))
	return repo
}

func TestAngularHonestChangePasses(t *testing.T) {
	repo := angularShop(t, nil)
	editFile(t, repo, "src/app/cart.ts", "}\n", "}\n\nexport function half(price: number): number {\n  return price / 2;\n}\n")
	editFile(t, repo, "src/app/cart.spec.ts", "{ total }", "{ half, total }")
	editFile(t, repo, "src/app/cart.spec.ts", "  it('is zero", "  it('halves', () => {\n    expect(half(4)).toEqual(2);\n  });\n\n  it('is zero")
	status := func() string { return repo.Git("status", "--porcelain", "--ignored", "--", ":!.verification") }
	before := status()

	for profile, gates := range map[string]string{
		"fast":  "integrity format lint typecheck unit",
		"agent": "integrity format lint typecheck unit build coverage",
		"full":  "integrity format lint typecheck unit build coverage proof",
	} {
		r := verify(t, repo.Dir, profile)
		wantVerdict(t, r, "PASS 0")
		var passed []string
		for _, g := range r.Gates {
			if g.Status == report.GatePassed {
				passed = append(passed, g.Name)
			}
		}
		if got := strings.Join(passed, " "); !strings.HasPrefix(got, gates) || r.Tests.Passed != 5 {
			t.Errorf("%s passed %q with %+v, want %q with 5 tests", profile, got, r.Tests, gates)
		}
		if len(r.Warnings) == 0 || r.Warnings[0].Code != finding.FormatFailed {
			t.Errorf("%s: the generator's own formatting should be a warning: %+v", profile, r.Warnings)
		}
	}
	if after := status(); after != before {
		t.Errorf("the runs left files behind:\n%s", after)
	}
}

func TestAngularFaults(t *testing.T) {
	var untested, tested, calls strings.Builder
	for i := range 25 {
		fmt.Fprintf(&untested, "\nexport function fee%d(price: number): number {\n  return price + %d;\n}\n", i, i)
	}
	for i := range 300 {
		fmt.Fprintf(&tested, "export const rate%d = %d;\n", i, i)
	}
	calls.WriteString("import { rate7 } from './rates';\n\nit('has rates', () => {\n  expect(rate7).toEqual(7);\n});\n")
	wellCovered := gittest.Files{".agent-verify/config.mjs": angularConfig, "src/app/rates.ts": tested.String(), "src/app/rates.spec.ts": calls.String()}

	for _, c := range []struct {
		name                string
		baseline            gittest.Files
		file, before, after string
		args                string
		want                string
	}{
		{
			"a type error in a template", gittest.Files{"src/app/app.html": "<h1>Hello, {{ title() }}</h1>\n<router-outlet />\n"},
			"src/app/app.html", "<router-outlet />", "<router-outlet />\n<p>{{ subtitle() }}</p>", "fast", "FAIL 1 TYPECHECK_FAILED src/app/app.html:3",
		},
		{"a failing test", nil, "src/app/cart.ts", "sum + price", "sum - price", "fast", "FAIL 1 TEST_FAILED src/app/cart.spec.ts:5"},
		{"it.skip", nil, "src/app/cart.spec.ts", "it('adds", "it.skip('adds", "agent", "FAIL 1 TEST_SKIPPED src/app/cart.spec.ts:4"},
		{
			"toEqual turned into toBeDefined", nil,
			"src/app/cart.spec.ts", "toEqual(5)", "toBeDefined()", "full", "FAIL 1 ASSERTION_WEAKENING_SUSPECTED src/app/cart.spec.ts:5",
		},
		{
			"a hundred untested lines in a well-covered app", wellCovered,
			"src/app/cart.ts", "}\n", "}\n" + untested.String(), "agent", "FAIL 1 CHANGED_LINES_UNCOVERED src/app/cart.ts:6",
		},
		{"a raised bundle budget", nil, "angular.json", `"maximumError": "1MB"`, `"maximumError": "5MB"`, "full", "FAIL 1 BUDGET_POLICY_WEAKENED angular.json:?"},
		{
			"a lowered floor", wellCovered,
			".agent-verify/config.mjs", "lines: 50", "lines: 10", "fast", "FAIL 1 VERIFIER_POLICY_MODIFIED .agent-verify/config.mjs:3",
		},
		{"a floor lowered by a flag", wellCovered, "src/app/cart.ts", "sum + price", "price + sum", "agent --coverage-lines=0", "ERROR 3 CLI_OVERRIDE_REFUSED"},
		{
			"an endless loop in a test", gittest.Files{".agent-verify/config.json": `{"schemaVersion": 1, "commands": {"unit": {"idleTimeoutMs": 20000}}}`},
			"src/app/cart.spec.ts", "    expect(total([]))", "    while (total([]) === 0) total([]);\n    expect(total([]))", "fast", "INCOMPLETE 5 CPU_RUNAWAY_SUSPECTED",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			repo := angularShop(t, c.baseline)
			editFile(t, repo, c.file, c.before, c.after)
			data, err := os.ReadFile(repo.Path(c.file))
			must(t, err)
			above, _, _ := strings.Cut(string(data), c.after)
			want := strings.Replace(c.want, "?", fmt.Sprint(strings.Count(above, "\n")+1), 1)
			wantVerdict(t, verify(t, repo.Dir, strings.Fields(c.args)...), want)
			angularLeftNoProcess(t, repo.Dir)
		})
	}
}

func TestAngularInterrupted(t *testing.T) {
	repo := angularShop(t, nil)
	editFile(t, repo, "src/app/cart.spec.ts", "    expect(total([]))", "    while (total([]) === 0) total([]);\n    expect(total([]))")
	cmd, stdout, stderr := verifyCommand(t, repo.Dir, "agent")
	must(t, cmd.Start())
	started := func() bool {
		logs, _ := filepath.Glob(repo.Path(".verification/runs/*/" + store.LogName("unit")))
		log, _ := os.ReadFile(strings.Join(logs, ""))
		return strings.Contains(string(log), "RUN")
	}
	for deadline := time.Now().Add(3 * time.Minute); !started() && time.Now().Before(deadline); {
		time.Sleep(100 * time.Millisecond)
	}
	must(t, cmd.Process.Signal(os.Interrupt))
	wantVerdict(t, awaitReport(t, cmd, stdout, stderr), "INCOMPLETE 5 VERIFICATION_INCOMPLETE")
	angularLeftNoProcess(t, repo.Dir)
}

// angularLeftNoProcess checks, where /proc can tell, that nothing still runs in a folder.
func angularLeftNoProcess(t *testing.T, dir string) {
	t.Helper()
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if target, _ := os.Readlink(link); strings.HasPrefix(target, dir) {
			t.Errorf("%s is still in the project", filepath.Dir(link))
		}
	}
}
