package change

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/config"
)

// gitConfig is git's settings. None of them can hide an edit, so a file that
// cannot be parsed counts for as far as it could.
type gitConfig struct {
	repository *config.Config
	user       func() *config.Config
}

func readConfig(gitDir, commonDir string) *gitConfig {
	return &gitConfig{
		repository: parseConfig(filepath.Join(commonDir, "config"), filepath.Join(gitDir, "config.worktree")),
		user: sync.OnceValue(func() *config.Config {
			if global := os.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
				return parseConfig(global)
			}
			return parseConfig("/etc/gitconfig", userFile("config"), expandHome("~/.gitconfig"))
		}),
	}
}

func parseConfig(paths ...string) *config.Config {
	parsed := config.New()
	for _, path := range paths {
		if text := readOptional(path); len(text) > 0 {
			_ = config.NewDecoder(bytes.NewReader(text)).Decode(parsed)
		}
	}
	return parsed
}

// lookup returns a key's last value. A key with no value is true, as in git.
func lookup(parsed *config.Config, section, subsection, key string) string {
	for _, s := range parsed.Sections {
		if !s.IsName(section) {
			continue
		}
		values := s.Options
		if subsection != "" {
			i := slices.IndexFunc(s.Subsections, func(sub *config.Subsection) bool { return sub.IsName(subsection) })
			if i < 0 {
				return ""
			}
			values = s.Subsections[i].Options
		}
		if values.Has(key) {
			return cmp.Or(values.Get(key), "true")
		}
	}
	return ""
}

func (c *gitConfig) local(section, subsection, key string) string {
	return lookup(c.repository, section, subsection, key)
}

func (c *gitConfig) core(key string) string {
	if value := c.local("core", "", key); value != "" {
		return value
	}
	return lookup(c.user(), "core", "", key)
}

// enabled reads a switch that git writes into the repository's own config.
func (c *gitConfig) enabled(key string, otherwise bool) bool {
	return isTrue(c.local("core", "", key), otherwise)
}

// convertsEOL reports core.autocrlf. Git for Windows turns it on, in a file whose place only git knows.
func (c *gitConfig) convertsEOL() bool {
	return isTrue(c.core("autocrlf"), runtime.GOOS == "windows")
}

func isTrue(value string, otherwise bool) bool {
	switch strings.ToLower(value) {
	case "":
		return otherwise
	case "false", "no", "off", "0":
		return false
	}
	return true
}

// remotes lists the repository's remotes in the order of its config.
func (c *gitConfig) remotes() (names []string) {
	for _, section := range c.repository.Sections {
		if section.IsName("remote") {
			for _, remote := range section.Subsections {
				names = append(names, remote.Name)
			}
		}
	}
	return names
}

func (c *gitConfig) excludesFile() string {
	return cmp.Or(expandHome(c.core("excludesfile")), userFile("ignore"))
}

func userFile(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), expandHome("~/.config")), "git", name)
}

func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

// readOptional returns the text of one of git's own files, or nothing if no readable file is there.
func readOptional(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > MaxFileSize {
		return nil
	}
	content, _ := os.ReadFile(path)
	return Text(content)
}
