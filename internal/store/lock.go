package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"time"
)

// The system drops a lock when its process ends, however it ends. Unlike a
// process id, a lock is never reused, and means the same inside a container as outside.

// waitForLock gives up in the end, since the holder may be stopped.
func waitForLock(file *os.File) error {
	const patience = time.Minute
	start := time.Now()
	for pause := 200 * time.Microsecond; time.Since(start) < patience; pause = min(2*pause, 10*time.Millisecond) {
		if locked, err := tryLock(file, true); locked || err != nil {
			return err
		}
		time.Sleep(pause)
	}
	return fmt.Errorf("another process has held %s for %s", file.Name(), patience)
}

// exclusively lets one process at a time add a run or write latest.
func (f folder) exclusively(work func() error) error {
	file, err := f.OpenFile(lockFile, os.O_RDWR, 0) // over NFS, an exclusive lock needs a writer
	if errors.Is(err, fs.ErrNotExist) {
		if file, err = f.create(lockFile); errors.Is(err, fs.ErrExist) {
			file, err = f.OpenFile(lockFile, os.O_RDWR, 0)
		}
	}
	if err != nil {
		return err
	}
	defer release(file)
	if err := waitForLock(file); err != nil {
		return err
	}
	return work()
}

// release unlocks first: a child between fork and exec shares the lock, and would keep it past Close.
func release(file *os.File) {
	unlock(file)
	_ = file.Close()
}

// isLive reports whether a run's process is still at work on it.
func (f folder) isLive(id string) bool {
	file, err := f.openRegular(path.Join(runsDir, id, ownerFile))
	if err != nil {
		return false
	}
	defer release(file)
	free, err := tryLock(file, false)
	return err == nil && !free
}
