package sandbox

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/vanmarkic/agent-verifier/internal/change"
)

// copyObjects copies each of the repository's object folders to a numbered one in dir.
func copyObjects(repo *change.Repo, dir string) error {
	sources := []string{filepath.Join(repo.CommonDir(), "objects")}
	for i := 0; i < len(sources); i++ {
		// Most repositories have no such file.
		alternates, _ := os.ReadFile(filepath.Join(sources[i], "info", "alternates"))
		for line := range strings.Lines(string(alternates)) {
			other := within(sources[i], strings.TrimSpace(line))
			if _, err := os.Stat(other); err == nil && !slices.Contains(sources, other) {
				sources = append(sources, other)
			}
		}
		target := filepath.Join(dir, strconv.Itoa(i))
		if err := errors.Join(os.CopyFS(target, os.DirFS(sources[i])), os.RemoveAll(filepath.Join(target, "info"))); err != nil {
			return err
		}
	}
	return nil
}

// makeGitDir gives the copy a git folder of the user's own, which borrows the
// copied objects. It takes only what the list names: no config, hook or log.
func (s *isolated) makeGitDir(repo *change.Repo, objects string) error {
	dir := filepath.Join(s.root, ".git")
	if err := errors.Join(os.MkdirAll(filepath.Join(dir, "objects", "info"), 0o755), os.Mkdir(filepath.Join(dir, "refs"), 0o755)); err != nil {
		return err
	}
	for _, kept := range []struct{ from, pattern string }{
		{repo.GitDir(), "HEAD"}, {repo.GitDir(), "index"}, {repo.GitDir(), "sharedindex.*"},
		{repo.CommonDir(), "packed-refs"}, {repo.CommonDir(), "shallow"}, {repo.CommonDir(), "refs"}, {repo.CommonDir(), "reftable"},
	} {
		// The patterns are valid.
		names, _ := fs.Glob(os.DirFS(kept.from), kept.pattern)
		for _, name := range names {
			if err := copyPath(kept.from, dir, name, s.user); err != nil {
				return err
			}
		}
	}
	settings := "[core]\n\trepositoryformatversion = 1\n[extensions]\n"
	extensions := parseConfig(filepath.Join(repo.CommonDir(), "config")).Section("extensions")
	for _, key := range []string{"objectformat", "refstorage"} {
		if extensions.HasOption(key) {
			settings += fmt.Sprintf("\t%s = %q\n", key, extensions.Option(key))
		}
	}
	folders, err := os.ReadDir(objects)
	var alternates strings.Builder
	for _, folder := range folders {
		fmt.Fprintln(&alternates, filepath.Join(objects, folder.Name()))
	}
	return cmp.Or(err,
		os.WriteFile(filepath.Join(dir, "config"), []byte(settings), 0o644),
		os.WriteFile(filepath.Join(dir, "objects", "info", "alternates"), []byte(alternates.String()), 0o644),
		give(dir, s.user))
}

// parseConfig reads a git config file for as far as it can.
func parseConfig(path string) *config.Config {
	parsed := config.New()
	if content, err := os.ReadFile(path); err == nil {
		_ = config.NewDecoder(bytes.NewReader(change.Text(content))).Decode(parsed)
	}
	return parsed
}

// credentialFiles lists the config files of a repository and its submodules, and the files
// that they include, that hold a header, a password, a credential helper or a URL with a user.
func credentialFiles(repo *change.Repo) []string {
	files := []string{filepath.Join(repo.CommonDir(), "config"), filepath.Join(repo.GitDir(), "config.worktree")}
	// With no such folder there is no submodule.
	_ = filepath.WalkDir(filepath.Join(repo.CommonDir(), "modules"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "config" && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	})
	credential := regexp.MustCompile(`(?im)\bextraheader\s*=|https?://[^/\s]+@|^\s*helper\s*=.*[!=]|^\s*\w*(password|token)\s*=`)
	var found []string
	for i := 0; i < len(files); i++ {
		if content, err := os.ReadFile(files[i]); err == nil && credential.Match(content) {
			found = append(found, files[i])
		}
		parsed := parseConfig(files[i])
		included := parsed.Section("include").OptionAll("path")
		for _, condition := range parsed.Section("includeIf").Subsections {
			included = append(included, condition.OptionAll("path")...)
		}
		for _, path := range included {
			if path = within(filepath.Dir(files[i]), path); !slices.Contains(files, path) {
				files = append(files, path)
			}
		}
	}
	return found
}

// smudge replaces a Git LFS pointer with its content, if the store has that.
func smudge(path, store string) error {
	// The specification keeps a pointer under 1,024 bytes.
	if info, err := os.Lstat(path); err != nil || info.Size() >= 1024 {
		return err
	}
	pointer, err := os.ReadFile(path)
	rest, isPointer := strings.CutPrefix(string(pointer), "version https://git-lfs.github.com/spec/v1\noid sha256:")
	id, _, _ := strings.Cut(rest, "\n")
	if !isPointer || len(id) != 64 || strings.Trim(id, "0123456789abcdef") != "" {
		return err
	}
	content, err := os.Open(filepath.Join(store, id[:2], id[2:4], id))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer content.Close()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
