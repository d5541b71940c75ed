package change

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/change/object"
	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// Limits. Past one, the answer is an error with the code LIMIT_EXCEEDED.
const (
	// MaxFileSize is the largest file that is read into memory. A larger one is still compared.
	MaxFileSize = object.MaxSize
	// MaxFiles is the most files that a change may have.
	MaxFiles = 100_000
	// MaxDepth is the deepest nesting of folders.
	MaxDepth = 512
)

// ErrMissing is wrapped by every error that fetching more could mend: an unknown
// revision, history cut off by a shallow clone, an object that a partial clone lacks.
var ErrMissing = object.ErrMissing

const unshallow = "Run `git fetch --unshallow`. On GitHub Actions, give actions/checkout `fetch-depth: 0`."

// Shallow reports whether the clone's history is cut off.
func (r *Repo) Shallow() bool {
	_, err := os.Stat(filepath.Join(r.commonDir, "shallow"))
	return err == nil
}

// Partial reports whether the clone leaves objects to be fetched on demand.
func (r *Repo) Partial() bool {
	return r.config.local("extensions", "", "partialclone") != "" || slices.ContainsFunc(r.config.remotes(),
		func(remote string) bool { return isTrue(r.config.local("remote", remote, "promisor"), false) })
}

// withRemedy gives an error of the object database its code and the command that mends it.
func (r *Repo) withRemedy(err error) error {
	code, help := finding.BaselineUnavailable, ""
	switch {
	case errors.Is(err, object.ErrTooLarge):
		code, help = finding.LimitExceeded, "Keep files of this size out of git, or in Git LFS."
	case errors.Is(err, object.ErrCorrupt):
		help = "Run `git fsck` to see the damage, then `git fetch --refetch`, or clone again."
	case !errors.Is(err, ErrMissing):
		return err
	case r.Partial():
		help = "This is a partial clone. Run `git fetch --refetch --no-filter " + r.remote() + "`."
	case r.Shallow():
		help = unshallow
	default:
		help = "Run `git fetch --refetch`, or clone again."
	}
	return &finding.Error{Code: code, Help: help, Err: err}
}

func errTooManyFiles() error {
	return finding.Errorf(finding.LimitExceeded,
		"Check that the baseline is the right one. If the files are generated, merge their ignore rule into the baseline first.",
		"the change has more than %d files", MaxFiles)
}

func errTooDeep(path string) error {
	return finding.Errorf(finding.LimitExceeded, "Flatten or delete that folder.",
		"%.200q nests more than %d folders", path, MaxDepth)
}

func errChanged(path string) error {
	return finding.Errorf(finding.WorktreeChanged, "Stop whatever is writing to the worktree, and run again.",
		"%s changed while it was being judged", path)
}
