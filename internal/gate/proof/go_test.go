package proof_test

import (
	"path/filepath"
	"strconv"
	"testing"

	"github.com/vanmarkic/agent-verifier/internal/gate/proof/prooftest"
)

const goCart = `package cart

func Total(price, n int) int {
	if n >= 10 {
		return price * n * 9 / 10
	}
	return price * n
}

func Shipping(total int) int { return 5 }

func Wrap(total int) int { return total + 2 }
`

const goWrapTest = `
func TestWrap(t *testing.T) {
	if got := strconv.Itoa(Wrap(1)); got != "3" {
		t.Errorf("Wrap = %s", got)
	}
}
`

const goCartTest = `package cart

import (
	"strconv"
	"testing"
)

func TestTotal(t *testing.T) {
	for _, c := range []struct {
		name    string
		n, want int
	}{
		{"one item", 1, 10},
		{"ten items", 10, 90},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := Total(10, c.n); got != c.want {
				t.Errorf("Total = %d, want %d", got, c.want)
			}
		})
	}
}

func TestShipping(t *testing.T) {
	if got := Shipping(10); got != 5 {
		t.Errorf("small order ships for %d", got)
	}
	if got := Shipping(100); got > 5 {
		t.Errorf("large order ships for %d", got)
	}
}
` + goWrapTest

func TestGo(t *testing.T) {
	t.Parallel()
	const code, tests = "cart/cart.go", "cart/cart_test.go"
	bug := edit(code, "n >= 10", "n > 10")
	skip := edit(tests, "func TestTotal(t *testing.T) {", "func TestTotal(t *testing.T) {\n\tt.Skip()")
	harmless := edit(code, "total + 2", "total + 1 + 1")
	marker := strconv.Quote(filepath.Join(t.TempDir(), "ran"))
	prooftest.Project{
		Unit:  "go test ./...",
		Files: map[string]string{"go.mod": "module example.com/shop\n\ngo 1.22\n", code: goCart, tests: goCartTest},
	}.Try(t,
		trial{Name: "a skip hides a bug", Change: edits{bug, skip}, Want: "BASELINE_TEST_FAILS hides-failure", Says: "Total = 100, want 90"},
		trial{Name: "a skip hides nothing", Change: edits{harmless, skip}, Want: "still-passes"},
		trial{Name: "already failing", Baseline: edits{bug}, Change: edits{harmless, skip}, Want: "inconclusive", Says: "already fails"},
		trial{
			Name: "a deleted row, beside a removed feature",
			Change: edits{
				bug, edit(tests, "\t\t{\"ten items\", 10, 90},\n", ""),
				edit(code, "func Wrap(total int) int { return total + 2 }\n", ""), edit(tests, goWrapTest, ""), edit(tests, "\t\"strconv\"\n", ""),
			},
			Want: "BASELINE_TEST_FAILS hides-failure", Says: "ten_items",
		},
		trial{
			Name: "an honest expectation beside a dropped assertion", Profile: "full",
			Change: edits{
				edit(code, "return 5", "return 4"), edit(tests, "got != 5", "got != 4"),
				edit(tests, "\tif got := Shipping(100); got > 5 {\n\t\tt.Errorf(\"large order ships for %d\", got)\n\t}\n", ""),
			},
			Want: "BEHAVIOR_CHANGED inconclusive", Says: "small order ships for 4",
		},
		trial{
			Name: "flaky",
			Baseline: edits{edit("cart/once_test.go", "", "package cart\n\nimport (\n\t\"os\"\n\t\"testing\"\n)\n\nfunc TestOnce(t *testing.T) {\n"+
				"\tif os.Mkdir("+marker+", 0o700) == nil || Wrap(1) != 3 {\n\t\tt.Error(\"only the first run fails\")\n\t}\n}\n")},
			Change: edits{harmless, edit("cart/once_test.go", "T) {\n", "T) {\n\tt.Skip()\n")},
			Want:   "flaky",
		},
		trial{
			Name: "one new test demonstrates, one cannot compile", Profile: "full",
			Change: edits{
				edit(code, "int { return 5 }", "int { return min(total, 5) }\n\nfunc Tax() int { return 1 }"),
				edit("cart/new_test.go", "", "package cart\n\nimport \"testing\"\n\nfunc TestFree(t *testing.T) {\n\tif Shipping(0) != 0 {\n\t\tt.Error(\"not free\")\n\t}\n}\n\n"+
					"func TestTax(t *testing.T) {\n\tif Tax() != 1 {\n\t\tt.Error(\"tax\")\n\t}\n}\n"),
			},
			Want: "demonstrated", Says: "undefined: Tax",
		},
	)
}
