//go:build linux

package main

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// Where a container has the user's files.
const (
	mounts        = "/checkout"
	checkoutMount = mounts + "/repo"
	resultsMount  = "/results"
)

const resultsVariable = "AGENT_VERIFY_RESULTS"

// enterImage readies a container, ours or the user's. Outside one it does nothing.
// No error stops it: a read-only mount may refuse, and isolation proves for itself what is closed.
func enterImage() {
	var checkout syscall.Stat_t
	if syscall.Stat(checkoutMount, &checkout) != nil {
		return
	}
	_ = os.Chmod(mounts, 0o700)
	_ = os.Mkdir(resultsMount, 0o700)
	_ = os.Chmod(resultsMount, 0o700)
	// Docker makes a missing folder of the host as root's.
	_ = os.Chown(resultsMount, int(checkout.Uid), int(checkout.Gid))
	if os.Getenv(resultsVariable) == "" {
		_ = os.Setenv(resultsVariable, resultsMount)
	}
	if dir, _ := os.Getwd(); !strings.HasPrefix(dir, checkoutMount) {
		_ = os.Chdir(checkoutMount)
	}
	// Node's own images ship pnpm switched off. As the first process we know that the change ends with the container.
	if _, err := exec.LookPath("pnpm"); err != nil && os.Getpid() == 1 {
		enable := exec.Command("corepack", "enable")
		enable.Dir = "/"
		_ = enable.Run()
	}
}
