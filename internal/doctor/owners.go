package doctor

import (
	"io/fs"
	"path"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/change/pattern"
	"github.com/vanmarkic/agent-verifier/internal/setup"
)

// checkOwners advises unless a review is asked for each edit to the workflows and the config.
func (d *Diagnosis) checkOwners(files fs.FS, configFile string) {
	const topic = "CODEOWNERS"
	// GitHub reads the first of these that exists.
	var rules []byte
	for _, name := range []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"} {
		if text, err := fs.ReadFile(files, name); err == nil {
			rules = change.Text(text)
			break
		}
	}
	var open []string
	for _, file := range []string{setup.Workflows + "/any.yml", configFile} {
		if !owned(string(rules), file) {
			open = append(open, "/"+path.Dir(file)+"/")
		}
	}
	if len(open) == 0 {
		d.pass(topic, "covers the workflows and the config")
		return
	}
	d.advise(topic, "nobody owns "+strings.Join(open, " or ")+", and a pull request can edit its own workflow",
		"Give each an owner in .github/CODEOWNERS, and require review from code owners.")
}

// owned follows the last line that matches the file or a folder above it, even a line with no owner.
func owned(rules, file string) (has bool) {
	for line := range strings.Lines(rules) {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		rule := pattern.List{}.WithIgnores("", []byte(words[0]+"\n"))
		for name := file; name != "."; name = path.Dir(name) {
			if rule.Selects(name, name != file, false) {
				has = len(words) > 1
			}
		}
	}
	return has
}
