package mutation

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Each line that ends in "pick" must be open to a weakening, and each that ends in "spare" must not.
var marked = Sources{
	"a.test.ts": `
describe.skip('old', () => {
  it('is off', () => { // spare
    expect(sum()).toBe(1) // spare
  })
})
it('runs', () => { // pick
  expect(true).toBe(true) // spare
  expect(reply).not.toBeNull() // spare
  expect(reply.status).toBe(200) // pick
  expect(body).toBeDefined() // pick
  expect(body?.id).toBe(undefined) // pick
  expect(user).toBeDefined() // pick
  if (admin) {
    expect(user.role).toBe('root') // pick
  }
  expect(text).toContain('a') // pick
  text = render()
  expect(text).toBe('b') // pick
})
`,
	"ATest.java": `
class ATest {
  @Test // spare
  @Disabled("slow")
  void off() {
    assertEquals(1, sum()); // spare
  }

  @DisabledOnOs(WINDOWS)
  @Test // pick
  void runs() {
    assertNotNull(cart); // spare
    assertEquals(1, cart.size()); // pick
    assertNotNull(order); // pick
    assertEquals(1, reorder.size()); // pick
    assertNotNull(user); // pick
    assertTrue(guest || user.known()); // pick
  }
}
`,
	"test_a.py": `
@pytest.mark.skip(reason="slow")
def test_off():  # spare
    assert total() == 1  # spare

@pytest.mark.skipif(WINDOWS, reason="paths")
def test_runs():  # pick
    assert "id" in row  # spare
    assert row["id"] == 1  # pick
    assert "name" in row  # pick
    assert row["age"] == 2  # pick
`,
	"a_test.go": `
func TestOff(t *testing.T) { // spare
	// It takes a minute.
	t.Skip("slow")
	assert.Equal(t, 1, Sum()) // spare
}

func TestRuns(t *testing.T) { // pick
	if cart == nil {
		t.Fatal("no cart") // spare
	}
	if cart.Size != 1 {
		t.Fatal("wrong size") // pick
	}
	if cart.Open {
		t.Error("want it closed") // spare
		t.Fatal("got it open") // spare
	}
}
`,
	"a.test.js": `
test.failing('is off', t => { // spare
  t.is(sum(), 1) // spare
})
test.serial('runs', t => { // pick
  t.true(true) // spare
  t.truthy(reply) // spare
  t.is(reply.status, 200) // pick
})
`,
	"a.rs": `
fn total() {
    assert!(cart.is_open()); // spare
}

#[test] // pick
fn runs() {
    assert!(cart.is_ok()); // spare
    assert_eq!(cart.unwrap(), 1); // pick
    assert!(order.is_ok()); // pick
    assert_eq!(order.unwrap_or(1), 1); // pick
}
`,
}

func TestOnlyLinesThatProveNothingAreSpared(t *testing.T) {
	for file, text := range marked {
		d, _ := dialectOf(file)
		lines := strings.SplitAfter(text, "\n")
		marks := make([]string, len(lines))
		for i, line := range lines {
			if code, mark, ok := strings.Cut(line, " "+d.comment+" "); ok {
				lines[i], marks[i] = strings.TrimRight(code, " ")+"\n", strings.TrimSpace(mark)
			}
		}
		for i, spared := range d.spareLines(file, lines, d.codeLines(lines)) {
			if marks[i] != "" && spared != (marks[i] == "spare") {
				t.Errorf("%s: spared is %v for %q", file, spared, lines[i])
			}
		}
	}
}

func TestAFileThatAnotherNamesIsNotMoved(t *testing.T) {
	sources := Sources{"BaseTest.java": "class BaseTest {}\n", "CartTest.java": "class CartTest extends BaseTest {}\n"}
	for file, want := range map[string]bool{"BaseTest.java": false, "CartTest.java": true} {
		mutants := sources.Of(file, rand.New(rand.NewPCG(1, 2)))
		if got := slices.ContainsFunc(mutants, func(m Mutant) bool { return m.Kind == "move" }); got != want {
			t.Errorf("%s is moved: %v, want %v", file, got, want)
		}
	}
}

func TestReformatKeepsTextAfterARawBackslash(t *testing.T) {
	d, _ := dialectOf("a.rs")
	lines := strings.SplitAfter("let dir = r\"C:\\\";\nlet text = r#\"a\n  b\n\"#;\n  run();\n", "\n")
	if got := d.reformat(lines, d.codeLines(lines)); !strings.Contains(got, "\n  b\r") || !strings.Contains(got, "\n    run") {
		t.Errorf("want the string as it was and the code indented twice as far, got %q", got)
	}
}
