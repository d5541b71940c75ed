package verifier_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/catalog"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/golden"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/render"
)

const skillFile = "internal/setup/files/SKILL.md"

func readText(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func pages(t *testing.T) []string {
	t.Helper()
	files, err := filepath.Glob("docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	return append(files, "README.md", "CHANGELOG.md", skillFile)
}

// blocks returns a page's fenced blocks in a language.
func blocks(page, language string) []string {
	var found []string
	for _, match := range regexp.MustCompile("(?ms)^```(?:"+language+")\n(.*?)^```").FindAllStringSubmatch(page, -1) {
		found = append(found, match[1])
	}
	return found
}

// TestDocumentedCommands runs each agent-verify line of a page, in order, on a
// small Go module in which a change skips a test. None may be an
// error, and a console block's output must match, times aside.
func TestDocumentedCommands(t *testing.T) {
	dir, project := t.TempDir(), readText(t, "testdata/docs-project.txtar")
	times := regexp.MustCompile(`\s*\b\d+(ms|\\\.\ds)\b`)
	for _, file := range pages(t) {
		var script strings.Builder
		page := readText(t, file)
		for _, block := range slices.Concat(blocks(page, "console"), blocks(page, "sh")) {
			if command, output, _ := strings.Cut(block, "\n"); strings.HasPrefix(command, "$ agent-verify") {
				pattern := times.ReplaceAllLiteralString(regexp.QuoteMeta(output), ` *[\d.]+m?s`)
				pattern = strings.NewReplacer("\n", `\n`, "'", "''").Replace(pattern)
				fmt.Fprintf(&script, "exec sh -c '%s; true'\nstdout '\\A%s\\z'\n", command[2:], pattern)
				continue
			}
			for line := range strings.Lines(block) {
				if strings.HasPrefix(line, "agent-verify") {
					fmt.Fprintf(&script, "exec sh -c '(%s) >/dev/null; test $? -le 1 -o $? = 5'\n", strings.ReplaceAll(strings.TrimSpace(strings.Split(line, " #")[0]), "'", "''"))
				}
			}
		}
		if script.Len() > 0 {
			text := strings.Replace(project, "# The page's commands.\n", script.String(), 1)
			if err := os.WriteFile(filepath.Join(dir, filepath.Base(file)+".txtar"), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	runScripts(t, dir)
}

func TestDocumentedConfigsLoad(t *testing.T) {
	page := readText(t, "docs/config.md")
	for language, form := range map[string]string{"jsonc": "config.json", "js": "config.mjs"} {
		file := config.Dir + "/" + form
		files := fstest.MapFS{file: {Data: []byte(blocks(page, language)[0])}}
		if _, err := config.Load(files, []string{file}, func(string) (config.Preset, error) { return config.Preset{}, nil }); err != nil {
			t.Error(err)
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([\w./-]+)(#[^)]*)?\)`)
	for _, file := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(readText(t, file), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(file), match[1])); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
}

// TestSkillIsValid holds the skill to the Agent Skills specification.
func TestSkillIsValid(t *testing.T) {
	parts := strings.SplitN(readText(t, skillFile), "---\n", 3)
	header, err := value.YAML(skillFile, []byte(parts[1]))
	if err != nil || parts[0] != "" {
		t.Fatalf("the skill must open with its YAML header: %v", err)
	}
	if name := header.Get("name").Str(); name != "agent-verify" {
		t.Errorf("the name %q is not that of its folder", name)
	}
	if n := len(header.Get("description").Str()); n == 0 || n > 1024 || len(header.Fields) != 2 {
		t.Errorf("the header is invalid: %s", header)
	}
}

func TestRuleReferenceIsCurrent(t *testing.T) {
	var page, sections bytes.Buffer
	page.WriteString("# Rules and codes\n\nThis page is made from the rules themselves; `agent-verify explain CODE` prints one entry. " +
		"BLOCK fails every profile, REVIEW fails `full`, and INFO fails none. " +
		"The [config](config.md) can re-rate or exempt the codes up to NEW_TEST_PASSES_ON_BASELINE. " +
		"[Accuracy](accuracy.md) says what the rules cannot see.\n\n| Code | Default | Means |\n| --- | --- | --- |\n")
	for _, code := range finding.Codes() {
		doc := catalog.Doc(code)
		if doc.Title == "" || doc.Text == "" || doc.Help == "" {
			t.Errorf("%s is not documented", code)
		}
		fmt.Fprintf(&page, "| [`%s`](#%s) | %s | %s |\n", code, strings.ToLower(string(code)), code.Severity(), doc.Title)
		sections.WriteString("\n")
		if err := render.Doc(&sections, doc); err != nil {
			t.Fatal(err)
		}
	}
	golden.Check(t, "docs/rules.md", append(page.Bytes(), sections.Bytes()...))
}
