package code

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Code that passed a check needs a suppression only if the check, or what the code uses, has changed.
// Checks are widened in too many ways to follow each, so it is enough that the change edits how one is set up.

// checkers lists the words that stand in the settings and commands of a language's tools, by what a suppression silences.
var checkers = []struct {
	language setting.Language
	job      string
	words    string
}{
	{setting.JavaScript, "linter", "eslint eslintrc eslintignore xo standard biome oxlint tslint lint"},
	{setting.JavaScript, "checker", "tsc tsconfig typescript flowconfig"},
	{setting.JavaScript, "coverage", "nyc nycrc c8 c8rc istanbul coverage"},
	{setting.Python, "linter", "ruff flake8 pylint pylintrc pyflakes pep8 pycodestyle bandit"},
	{setting.Python, "checker", "mypy pyright pyrightconfig pytype pyre pyrefly ty"},
	{setting.Python, "coverage", "coverage coveragerc"},
	{setting.Go, "linter", "golangci staticcheck gosec revive"},
	{setting.Rust, "linter", "clippy lints rustflags toolchain"},
	{setting.Java, "linter", "xlint werror errorprone prone pmd checkstyle spotbugs"},
}

// doubtRetuned makes unsure the suppressions for a tool that the change sets up in another way,
// if one of them is on old code or is for a rule that the edit names.
func (r *reader) doubtRetuned(added []evidence.Signal) {
	edited := sync.OnceValue(r.editedSettings)
	isEdited := func(word string) bool { return edited()[word] != 0 }
	followsEdit := func(s *evidence.Signal) bool {
		rule := wordlist.Split(s.Key[strings.LastIndexAny(s.Key, " :")+1:])
		isNamed := strings.Contains(s.Key, " ") && len(rule) > 0 && !slices.ContainsFunc(rule, func(word string) bool { return edited()[word] <= 0 })
		return s.OnOldCode || isNamed || strings.HasPrefix(s.Key, "disable allow ") && edited()["lints"] > 0
	}
	for i, s := range added {
		added[i].Unsure = s.Unsure || strings.HasPrefix(s.Key, "@ts-") && r.portedToTypeScript(s.Place.Path())
	}
	for _, row := range checkers {
		var own []*evidence.Signal
		for i, s := range added {
			silences := strings.HasSuffix(s.Summary, row.job) || row.job == "linter" && strings.HasPrefix(s.Key, "Suppress")
			if s.Code == finding.SuppressionAdded && silences && row.language.Has(s.Place.Path()) && !compare.SilencesFile(s) {
				own = append(own, &added[i])
			}
		}
		if len(own) > 0 && slices.ContainsFunc(strings.Fields(row.words), isEdited) && slices.ContainsFunc(own, followsEdit) {
			for _, s := range own {
				s.Unsure = true
			}
		}
	}
}

// portedToTypeScript reports whether a file takes the place of one in JavaScript, whose types were not checked.
func (r *reader) portedToTypeScript(file string) bool {
	stem := strings.TrimSuffix(file, path.Ext(file))
	return r.before.Read(file) == nil && slices.ContainsFunc([]string{".js", ".jsx", ".mjs", ".cjs"}, func(extension string) bool {
		return r.before.Read(stem+extension) != nil && r.after.Read(stem+extension) == nil
	})
}

// editedSettings returns the words of the lines that settings and scripts gain or lose, and of the files, sections and keys that hold them.
// A word that is in a gained line counts 1, and any other -1.
func (r *reader) editedSettings() map[string]int {
	words := map[string]int{}
	for _, file := range r.change.Files {
		name, lines := path.Base(file.Path), map[[2]string]int{}
		isRoot := name == "lib.rs" || name == "main.rs"
		if !isRoot && !holdsSettings(file.Path) {
			continue
		}
		if !isRoot && (file.Before == change.Absent || file.After == change.Absent) { // Hermit pins a tool by the name of a link
			lines[[2]string{}]++
		}
		for by, source := range map[int]*evidence.Source{-1: r.before.Read(file.Path), 1: r.after.Read(file.Path)} {
			if source != nil && isRoot {
				for _, list := range crateLints().FindAllStringSubmatch(source.Text, -1) {
					countLines(lines, by, "[lints]\n"+strings.ReplaceAll(list[1], ",", "\n"))
				}
			} else if source != nil {
				countLines(lines, by, source.Text)
			}
		}
		for line, gain := range lines {
			if gain == 0 || isRoot && gain < 0 || strings.Contains(name, "lock") && !strings.HasPrefix(strings.Trim(line[1], `"`), "version") {
				continue
			}
			text := name + " " + line[0] + " " + line[1]
			if strings.Contains(name, "lock") { // a package that only has a tool's name in its own is another
				text = strings.ReplaceAll(strings.ReplaceAll(text, "eslint-", "eslint "), "-", "")
			}
			for _, word := range wordlist.Split(text) {
				if words[word] <= 0 {
					words[word] = cmp.Compare(gain, 0)
				}
			}
		}
	}
	return words
}

var crateLints = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^#!\[(?:warn|deny|forbid)\(([^)]*)`) })

func holdsSettings(file string) bool {
	name := path.Base(file)
	isSettings := wordlist.Has(".json .jsonc .yml .yaml .toml .ini .cfg .xml .gradle .kts .sh .mk .in .lock", path.Ext(name)) || name[0] == '.' && !wordlist.Has(".gitignore .gitattributes .npmignore .dockerignore .prettierignore", name) ||
		wordlist.ContainsAny(name, "eslint.config.", "requirements", "akefile", "ustfile", "noxfile", "pylintrc", "toolchain")
	return isSettings && !setting.Foreign(file)
}

// countLines counts the lines of settings, each with the section and, going by indentation, the keys that it stands under.
func countLines(counts map[[2]string]int, by int, text string) {
	type opener struct {
		depth int
		path  string
	}
	open := []opener{{depth: -1}}
	for line := range strings.Lines(text) {
		code := strings.TrimSpace(line)
		depth := len(line) - len(strings.TrimLeft(line, " \t"))
		if code == "" || code[0] == '#' || strings.HasPrefix(code, "//") {
			continue
		}
		if depth == 0 && (code[0] == '[' || open[0].path == "[[package]]") { // a lock file's next line names the package
			open = []opener{{-1, code}}
			continue
		}
		for open[len(open)-1].depth >= depth {
			open = open[:len(open)-1]
		}
		under := open[len(open)-1].path
		counts[[2]string{under, strings.TrimSuffix(code, ",")}] += by
		open = append(open, opener{depth, under[:min(len(under), maxKeys)] + " " + code})
	}
}

// maxKeys bounds the bytes that are kept of the keys above a line.
const maxKeys = 500
