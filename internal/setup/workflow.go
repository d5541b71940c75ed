package setup

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"
)

const (
	// Workflows is the folder of GitHub workflows.
	Workflows = ".github/workflows"
	// Action is how a workflow names the Action.
	Action = "vanmarkic/agent-verifier@"
)

// toolchains gives the image that a preset needs; the default image has Node.
// The version is the project's own, from the first file that states it.
var toolchains = []struct {
	preset, image, latest string
	files                 []string
	version               string
}{
	{"go", "golang", "1", []string{"go.work", "go.mod"}, `(?m)^go (1\.\d+)`},
	{"python", "python", "3", []string{".python-version"}, `(?m)^(3\.\d+)`},
	{"rust", "rust", "1", []string{"rust-toolchain.toml", "rust-toolchain"}, `(?m)^(?:channel *= *")?(1\.\d+)`},
}

// workflowFile names the project's workflow: one that already runs the Action on it, or a new one.
func (p *project) workflowFile() string {
	folder := p.detected.Folder
	existing, _ := fs.Glob(p.disk, Workflows+"/*.y*ml") // The pattern is valid.
	for _, file := range existing {
		text, _ := fs.ReadFile(p.disk, file) // One that cannot be read is not ours.
		if strings.Contains(string(text), Action) && (folder == "." || strings.Contains(string(text), folder)) {
			return file
		}
	}
	if folder == "." {
		return Workflows + "/agent-verifier.yml"
	}
	return Workflows + "/agent-verifier-" + strings.ReplaceAll(folder, "/", "-") + ".yml"
}

func (p *project) workflow() ([]byte, error) {
	template, err := files.ReadFile("files/workflow.yml")
	var inputs string
	if image := p.image(); image != "" {
		inputs += "          image: " + image + "\n"
	}
	if p.detected.Folder != "." {
		inputs += "          working-directory: " + yamlString(p.detected.Folder) + "\n"
	}
	if inputs != "" {
		inputs = "        with:\n" + inputs
	}
	return []byte(strings.Replace(string(template), "[main]", "["+yamlString(p.branch)+"]", 1) + inputs), err
}

func (p *project) image() string {
	for _, toolchain := range toolchains {
		if toolchain.preset != p.detected.Preset {
			continue
		}
		for _, file := range toolchain.files {
			text, _ := fs.ReadFile(p.disk, p.path(file)) // Most projects have only one of them.
			if match := regexp.MustCompile(toolchain.version).FindSubmatch(text); match != nil {
				return toolchain.image + ":" + string(match[1])
			}
		}
		return toolchain.image + ":" + toolchain.latest
	}
	return ""
}

// yamlString quotes a name unless it is a plain word.
func yamlString(s string) string {
	if regexp.MustCompile(`^[A-Za-z][\w./-]*$`).MatchString(s) {
		return s
	}
	return fmt.Sprintf("%q", s)
}
