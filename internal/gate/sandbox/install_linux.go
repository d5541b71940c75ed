package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/gate/process"
)

// install lends the user the sources that a package.json names as programs,
// since npm fails unless it can chmod those of a workspace. They are laid again afterwards.
func (s *isolated) install(ctx context.Context, spec process.Spec) process.Result {
	programs, err := packagePrograms(s.tree)
	for _, name := range programs {
		err = errors.Join(err, os.Lchown(within(s.root, name), int(s.user.UID), int(s.user.GID)))
	}
	if err != nil {
		return process.Result{ExitCode: -1, Err: fmt.Errorf("prepare the installation: %w", err)}
	}
	result := s.Run(ctx, spec)
	for _, name := range programs {
		content, err := fs.ReadFile(s.tree, name)
		if err == nil {
			err = os.RemoveAll(within(s.root, name))
		}
		// A process that is still alive could put a link where root is about to write.
		if err == nil && result.CleanupErr == nil {
			err = os.WriteFile(within(s.root, name), content, 0o755)
		}
		if err != nil {
			result.Ending, result.ExitCode, result.Err = process.Broken, -1, fmt.Errorf("restore %s after the installation: %w", name, err)
		}
	}
	return result
}

// packagePrograms lists the regular files of tree that are the "bin" of a package.json.
func packagePrograms(tree fs.FS) ([]string, error) {
	named, regular := map[string]bool{}, map[string]bool{}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		regular[name] = true
		if entry.Name() != "package.json" {
			return nil
		}
		content, err := fs.ReadFile(tree, name)
		var manifest struct{ Bin any }
		// What is wrong with a manifest is for the package manager to say.
		_ = json.Unmarshal(change.Text(content), &manifest)
		bins, several := manifest.Bin.(map[string]any)
		if !several {
			bins = map[string]any{"": manifest.Bin}
		}
		for _, bin := range bins {
			if file, ok := bin.(string); ok {
				named[path.Join(path.Dir(name), file)] = true
			}
		}
		return err
	})
	return slices.DeleteFunc(slices.Sorted(maps.Keys(named)), func(name string) bool { return !regular[name] }), err
}
