package sandbox

import (
	_ "embed"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed sitecustomize.py
var siteCustomize []byte

// redirectPython makes Python import from the copy at dir what an editable
// install, in any environment, would import from the tree at from.
func redirectPython(dir, from string) (env []string, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	hook := filepath.Join(".verification", "python")
	if err := root.MkdirAll(hook, 0o755); err != nil {
		return nil, err
	}
	return []string{
		"PYTHONPATH=" + filepath.Join(dir, hook),
		"AGENT_VERIFY_ORIGINAL=" + from,
		"AGENT_VERIFY_COPY=" + dir,
	}, root.WriteFile(filepath.Join(hook, "sitecustomize.py"), siteCustomize, 0o644)
}

// keepPythonPath returns the variables of a copy, with its PYTHONPATH put in front of the one in env.
func keepPythonPath(env, copyEnv []string) []string {
	earlier := ""
	for _, entry := range env {
		if value, ok := strings.CutPrefix(entry, "PYTHONPATH="); ok {
			earlier = value
		}
	}
	merged := slices.Clone(copyEnv)
	for i, entry := range merged {
		if earlier != "" && strings.HasPrefix(entry, "PYTHONPATH=") {
			merged[i] += string(filepath.ListSeparator) + earlier
		}
	}
	return merged
}
