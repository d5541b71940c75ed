package process

import (
	"bytes"
	"os"
	"syscall"
	"testing"

	"golang.org/x/sys/windows"
)

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

func TestShellTakesTheLineAsTyped(t *testing.T) {
	var out bytes.Buffer
	r := Run(t.Context(), Spec{Shell: `echo "a  b"& exit 3`, Env: os.Environ(), Output: &out})
	if r.Ending != Exited || r.ExitCode != 3 || out.String() != "\"a  b\"\r\n" {
		t.Errorf("%+v, printed %q", r, out.String())
	}
}
