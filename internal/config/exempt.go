package config

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// Exemption returns the reason for which code is waived on a file, or "".
// The file is relative to the repository's root.
func (c *Config) Exemption(code finding.Code, file string) string {
	for _, exemption := range c.Exempt {
		for _, glob := range exemption.Paths {
			if exemption.Code == code && c.Matches(string(glob), file) {
				return string(exemption.Reason)
			}
		}
	}
	return ""
}

// Matches reports whether a glob, which is relative to the project's folder,
// matches a file, which is relative to the repository's root. Only a glob that
// starts with ../ reaches outside the folder.
func (c *Config) Matches(glob, file string) bool {
	folder := c.Folder
	glob = path.Clean(glob)
	for ; strings.HasPrefix(glob, "../"); glob = glob[len("../"):] {
		folder = path.Dir(folder)
	}
	inside := true
	if path.Clean(folder) != "." {
		file, inside = strings.CutPrefix(file, folder+"/")
	}
	return inside && doublestar.MatchUnvalidated(glob, file)
}
