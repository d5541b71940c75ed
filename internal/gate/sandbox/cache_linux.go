package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const pnpmFolder = "pnpm"

// cacheVariables point each tool at its folder in the cache. XDG_CACHE_HOME serves Go's builds, pip, uv, Yarn 1 and Corepack.
var cacheVariables = []struct{ name, folder string }{
	{"XDG_CACHE_HOME", "xdg"},
	{"npm_config_cache", "npm"},
	{"pnpm_config_store_dir", pnpmFolder},
	{"YARN_GLOBAL_FOLDER", "yarn"},
	{"GOMODCACHE", "go"},
	{"CARGO_HOME", "cargo"},
	{"GRADLE_USER_HOME", "gradle"},
}

// borrowCache gives the user a folder in dir until Close, when it goes to dir's
// owner. It returns that folder, or "" while another run has it.
func (s *isolated) borrowCache(dir string) (cache string, err error) {
	if dir == "" {
		return "", nil
	}
	// Only a folder of our own changes hands, so that a careless dir, such as a home, comes to no harm.
	if err := os.MkdirAll(filepath.Join(dir, "agent-verify"), 0o755); err != nil {
		return "", fmt.Errorf("make the cache: %w", err)
	}
	if dir, err = resolved(dir); err != nil {
		return "", err
	}
	if !reaches(s.user, dir) {
		return "", unavailable("Keep the cache in a folder that other users can enter, such as one in /var/cache.", "the gates cannot reach the cache in %s", dir)
	}
	cache = filepath.Join(dir, "agent-verify")
	lock, err := os.OpenFile(cache, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return "", fmt.Errorf("open the cache: %w", err)
	}
	s.undo = append(s.undo, lock.Close)
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("lock the cache: %w", err)
	}
	var owner syscall.Stat_t
	if err := syscall.Stat(dir, &owner); err != nil {
		return "", err
	}
	s.undo = append(s.undo, func() error {
		return handOver(cache, owner.Uid, owner.Gid, func(file *syscall.Stat_t) bool { return file.Uid == s.user.UID })
	})
	// A file with a second name may also be one of the checkout's.
	return cache, handOver(cache, s.user.UID, s.user.GID, func(file *syscall.Stat_t) bool {
		return file.Nlink == 1 || file.Mode&syscall.S_IFMT == syscall.S_IFDIR
	})
}

// pointAtCache returns the variables that lead tools to the cache, and writes to home the settings that do.
func pointAtCache(cache, home string) (env []string, err error) {
	if cache == "" {
		return nil, nil
	}
	for _, v := range cacheVariables {
		env = append(env, v.name+"="+filepath.Join(cache, v.folder))
	}
	// Before version 11, pnpm reads only an npm_config_ variable, about which npm then warns.
	settings := filepath.Join(home, ".config", "pnpm")
	if err := os.MkdirAll(settings, 0o755); err != nil {
		return nil, err
	}
	return env, os.WriteFile(filepath.Join(settings, "rc"), []byte("store-dir="+filepath.Join(cache, pnpmFolder)+"\n"), 0o644)
}

// handOver changes the owner of the chosen entries under dir. It follows no link, and the kernel clears set-id bits.
func handOver(dir string, uid, gid uint32, chosen func(*syscall.Stat_t) bool) error {
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		var file syscall.Stat_t
		if err == nil {
			err = syscall.Lstat(path, &file)
		}
		if err != nil || !chosen(&file) {
			return err
		}
		return os.Lchown(path, int(uid), int(gid))
	})
}
