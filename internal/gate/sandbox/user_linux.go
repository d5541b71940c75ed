package sandbox

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/vanmarkic/agent-verifier/internal/gate/process"
)

// The range that a gate's uid comes from. It fits in the 65,536 that a rootless container has.
const (
	firstUID = 20001
	uidCount = 40000
)

const userName = "agent-verify"

// claimUser finds an id that no account, group, process or other verifier has. Release frees it.
func claimUser() (claimed process.User, release func() error, err error) {
	running := runningIDs()
	for range 100 {
		id := firstUID + rand.Uint32N(uidCount)
		name := strconv.Itoa(int(id))
		_, noUser := user.LookupId(name)
		_, noGroup := user.LookupGroupId(name)
		if noUser == nil || noGroup == nil || slices.Contains(running, name) {
			continue
		}
		// An abstract socket's name is a lock that needs no file and ends with the process.
		lock, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		if err != nil {
			return claimed, nil, unavailable("Allow Unix sockets.", "cannot reserve a uid for the gates: %w", err)
		}
		if unix.Bind(lock, &unix.SockaddrUnix{Name: "@agent-verify-uid-" + name}) == nil {
			return process.User{UID: id, GID: id}, func() error { return unix.Close(lock) }, nil
		}
		unix.Close(lock)
	}
	return claimed, nil, unavailable("Run the image.", "found no unused uid from %d to %d", firstUID, firstUID+uidCount-1)
}

// runningIDs lists the user and group ids of every process. One that ends meanwhile is left out.
func runningIDs() []string {
	var ids []string
	statuses, _ := filepath.Glob("/proc/[0-9]*/status")
	lines := regexp.MustCompile(`(?m)^[UG]id:.*`)
	for _, path := range statuses {
		status, _ := os.ReadFile(path)
		ids = append(ids, strings.Fields(strings.Join(lines.FindAllString(string(status), 2), " "))...)
	}
	return ids
}

// toolchainVariables say where an image keeps its tools. Every command inherits them.
var toolchainVariables = []string{
	"PATH", "LANG", "LC_ALL", "TZ", "SSL_CERT_FILE", "SSL_CERT_DIR", "GIT_SSL_CAINFO", "NODE_EXTRA_CA_CERTS",
	"GOROOT", "GOTOOLCHAIN", "JAVA_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "CHROME_BIN", "PLAYWRIGHT_BROWSERS_PATH",
}

// makeHome makes the user's private folders and its environment.
func (s *isolated) makeHome(names []string, cache string) error {
	home, tmp := filepath.Join(s.scratch, "home"), filepath.Join(s.scratch, "tmp")
	for _, dir := range []string{home, tmp} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			return err
		}
	}
	// Git distrusts a worktree that is another user's, and some runners then run no test and exit 0.
	if err := os.WriteFile(filepath.Join(home, ".gitconfig"), []byte("[safe]\n\tdirectory = *\n"), 0o644); err != nil {
		return err
	}
	cached, err := pointAtCache(cache, home)
	if err != nil {
		return err
	}
	s.env = slices.Concat(inherited(toolchainVariables), cached, inherited(names),
		[]string{"HOME=" + home, "TMPDIR=" + tmp, "USER=" + userName, "LOGNAME=" + userName, "CI=true",
			// Corepack would otherwise write package.json, which is a source.
			"COREPACK_ENABLE_AUTO_PIN=0"})
	register(s.user, home)
	if err := give(home, s.user); err != nil {
		return err
	}
	return give(tmp, s.user)
}

func inherited(names []string) []string {
	var env []string
	for _, name := range names {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// register gives the user an account, which Java and Node's os.userInfo look for, but only as
// a container's first process: there /etc/passwd ends with us. Where it cannot, the user does without.
func register(u process.User, home string) {
	inContainer := slices.ContainsFunc([]string{"/.dockerenv", "/run/.containerenv"}, func(marker string) bool {
		_, err := os.Stat(marker)
		return err == nil
	})
	if os.Getpid() != 1 || !inContainer {
		return
	}
	if file, err := os.OpenFile("/etc/passwd", os.O_WRONLY|os.O_APPEND, 0); err == nil {
		fmt.Fprintf(file, "%s:x:%d:%d::%s:/bin/sh\n", userName, u.UID, u.GID, home)
		file.Close()
	}
}
