package scratch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/gate/process"
)

const fetchAttempts = 3

// repository is one that we made, so git can be run in it.
type repository struct {
	dir string
	// origin is the checkout's remote, without credentials.
	origin string
	// whole is set when it has its history to the root, which a fetch with a depth would cut off.
	whole   bool
	env     []string
	secrets []string
}

// borrow makes a repository in dir that reads the checkout's objects in place. Its ids are as long as like.
func borrow(ctx context.Context, dir string, checkout *change.Repo, source Source, like string) (*repository, error) {
	r := &repository{dir: dir}
	r.configure(source)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	create := []string{"init", "--quiet", "--template="}
	if len(like) == 64 {
		create = append(create, "--object-format=sha256")
	}
	if err := r.git(ctx, create...); err != nil {
		return nil, err
	}
	// A checkout with no remote gives no URL.
	r.origin, _ = r.output(ctx, "config", "--file", filepath.Join(checkout.CommonDir(), "config"), "remote.origin.url")
	if parsed, err := url.Parse(r.origin); err == nil && parsed.User != nil {
		parsed.User = nil
		r.origin = parsed.String()
	}
	objects := filepath.Join(checkout.CommonDir(), "objects")
	// A partial clone has commits without their files, and git would take those for fetched.
	if promised, _ := fs.Glob(os.DirFS(objects), "pack/*.promisor"); len(promised) > 0 {
		return r, nil
	}
	r.whole = !checkout.Shallow()
	if !r.whole {
		shallow, err := os.ReadFile(filepath.Join(checkout.CommonDir(), "shallow"))
		if err := cmp.Or(err, os.WriteFile(filepath.Join(dir, ".git", "shallow"), shallow, 0o644)); err != nil {
			return nil, err
		}
	}
	if err := os.WriteFile(filepath.Join(dir, ".git", "objects", "info", "alternates"), []byte(objects+"\n"), 0o644); err != nil {
		return nil, err
	}
	at, err := checkout.Resolve("HEAD")
	if err != nil {
		return nil, err
	}
	// The server sends only what this reference does not reach.
	return r, r.git(ctx, "update-ref", "refs/checkout", at)
}

// configure passes settings in the environment, where no other user can read the token and no file keeps it.
func (r *repository) configure(source Source) {
	r.env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_") && !strings.HasPrefix(entry, "GIT_SSL_")
	})
	settings := [][2]string{
		{"core.hooksPath", os.DevNull}, {"core.alternateRefsCommand", "true"}, {"gc.auto", "0"}, {"maintenance.auto", "false"},
		{"fetch.unpackLimit", "1"}, {"http.lowSpeedLimit", "1"}, {"http.lowSpeedTime", "120"},
	}
	if source.Token != "" && source.ServerURL != "" {
		basic := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + source.Token))
		settings = append(settings, [2]string{"http." + strings.TrimSuffix(source.ServerURL, "/") + "/.extraheader", "Authorization: Basic " + basic})
		r.secrets = []string{source.Token, basic}
	}
	r.env = append(r.env, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_TERMINAL_PROMPT=0", "LC_ALL=C",
		"GIT_ALLOW_PROTOCOL=https:http:git:file", fmt.Sprint("GIT_CONFIG_COUNT=", len(settings)))
	for i, setting := range settings {
		r.env = append(r.env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, setting[1]))
	}
}

// remote chooses where to fetch from: the event's repository, unless the checkout came from a
// mirror. An origin on the same server may be a fork, whose branches must not set the rules.
func remote(origin string, source Source) string {
	server := strings.TrimSuffix(source.ServerURL, "/") + "/"
	fetchable := slices.ContainsFunc([]string{"https://", "http://", "git://", "file://", "/"}, func(scheme string) bool {
		return strings.HasPrefix(origin, scheme)
	})
	if fetchable && (source.ServerURL == "" || !strings.HasPrefix(origin, server)) {
		return origin
	}
	return server + source.Repository
}

func (r *repository) has(ctx context.Context, commit string) bool {
	return r.git(ctx, "cat-file", "-e", commit+"^{commit}") == nil
}

func (r *repository) fetch(ctx context.Context, depth int, wanted ...string) (err error) {
	args := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}
	if !r.whole {
		args = append(args, fmt.Sprint("--depth=", depth))
	}
	for attempt := range fetchAttempts {
		select {
		case <-time.After(time.Duration(attempt) * time.Second):
		case <-ctx.Done():
			return ctx.Err()
		}
		if err = r.git(ctx, slices.Concat(args, []string{"origin"}, wanted)...); err == nil {
			return nil
		}
		if slices.ContainsFunc([]string{"not our ref", "couldn't find remote ref", "not found"}, func(final string) bool {
			return strings.Contains(err.Error(), final)
		}) {
			break
		}
	}
	return finding.Errorf(finding.BaselineUnavailable,
		"Give the job `contents: read`, or check out with `fetch-depth: 0`. If a force push dropped the commit, name another with `base`.",
		"cannot fetch %s: %w", strings.Join(wanted, " and "), err)
}

func (r *repository) git(ctx context.Context, args ...string) error {
	_, err := r.output(ctx, args...)
	return err
}

func (r *repository) output(ctx context.Context, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env, cmd.Stderr, cmd.WaitDelay = r.dir, r.env, &stderr, time.Second
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", finding.Errorf(finding.ToolMissing, "Give `image` one that has git 2.31 or later; the slim and alpine variants have none.", "the image has no git")
	case err != nil:
		return "", fmt.Errorf("git: %w: %s", err, process.Mask(strings.TrimSpace(stderr.String()), r.secrets))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}
