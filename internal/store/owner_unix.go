//go:build unix

package store

import (
	"os"
	"syscall"
)

// OwnedLike gives what the store writes to the owner of a folder, where root writes for another user.
func OwnedLike(dir string) Option {
	if os.Geteuid() == 0 {
		if info, err := os.Stat(dir); err == nil {
			if stat := info.Sys().(*syscall.Stat_t); stat.Uid != 0 {
				return OwnedBy(int(stat.Uid), int(stat.Gid))
			}
		}
	}
	return func(*Store) {}
}
