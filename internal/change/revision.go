package change

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change/object"
	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// remote is the remote whose default branch counts: origin, or the only one.
func (r *Repo) remote() string {
	if remotes := r.config.remotes(); len(remotes) == 1 {
		return remotes[0]
	}
	return "origin"
}

// DefaultBranch names the branch that changes merge into, such as "origin/main":
// the remote's HEAD, else main, else master, the remote's before the local one.
func (r *Repo) DefaultBranch() (string, error) {
	remote := "refs/remotes/" + r.remote()
	for _, name := range []string{remote + "/HEAD", remote + "/main", "refs/heads/main", remote + "/master", "refs/heads/master"} {
		last, id, err := r.refs.Resolve(name)
		if err != nil {
			return "", err
		}
		if !id.IsZero() {
			return strings.TrimPrefix(strings.TrimPrefix(last, "refs/remotes/"), "refs/heads/"), nil
		}
	}
	if _, err := r.Resolve("HEAD"); err != nil {
		return "", err
	}
	return "", finding.Errorf(finding.BaselineUnavailable,
		"Name the baseline with --base, or fetch it: `"+r.fetchCommand("main")+"`.",
		"a default branch (%s/HEAD, main or master) %w", r.remote(), ErrMissing)
}

func (r *Repo) fetchCommand(branch string) string {
	branch = strings.TrimPrefix(branch, r.remote()+"/")
	// The command is for pasting, so it holds no name that a shell would read.
	if strings.ContainsAny(branch+r.remote(), "$`'\"\\;&|<>(){}!# \t\n") {
		return "git fetch"
	}
	command := "git fetch "
	if r.Shallow() {
		command += "--unshallow "
	}
	return fmt.Sprintf("%s%s %s:refs/remotes/%[2]s/%[3]s", command, r.remote(), branch)
}

// Branch is the branch that HEAD is on, or "" if it is detached.
func (r *Repo) Branch() string {
	last, _, _ := r.refs.Resolve("HEAD")
	if branch, ok := strings.CutPrefix(last, "refs/heads/"); ok {
		return branch
	}
	return ""
}

// Resolve returns the id of the commit that a revision names: a reference, an id
// or the start of one, or NAME@{upstream}, followed by any of ~N, ^N and ^{commit}.
func (r *Repo) Resolve(revision string) (string, error) {
	commit, err := r.commit(revision)
	if err != nil {
		return "", err
	}
	return commit.ID.String(), nil
}

// commit remembers its answers, so that a name means one commit for as long as the repository is open.
func (r *Repo) commit(revision string) (*object.Commit, error) {
	if known, ok := r.commits.Load(revision); ok {
		return known.(*object.Commit), nil
	}
	commit, err := r.findCommit(revision)
	if err == nil {
		r.commits.Store(revision, commit)
		r.commits.Store(commit.ID.String(), commit)
	}
	return commit, err
}

func (r *Repo) findCommit(revision string) (*object.Commit, error) {
	name, steps := revision, ""
	if i := strings.IndexAny(revision, "~^"); i >= 0 {
		name, steps = revision[:i], revision[i:]
	}
	if name == "" || name[0] == '-' {
		return nil, errRevision(revision)
	}
	id, err := r.lookup(name)
	if err != nil {
		return nil, err
	}
	id, kind, err := r.objects.Peel(id)
	if err != nil {
		return nil, r.withRemedy(err)
	}
	if kind != object.TypeCommit {
		return nil, errRevision(revision)
	}
	commit, err := r.objects.Commit(id)
	steps = strings.ReplaceAll(strings.ReplaceAll(steps, "^{commit}", "^0"), "^{}", "^0")
	for steps != "" && err == nil {
		rest := strings.TrimLeft(steps[1:], "0123456789")
		n := 1
		if digits := steps[1 : len(steps)-len(rest)]; digits != "" {
			n, err = strconv.Atoi(digits)
		}
		switch {
		case err != nil || steps[0] != '~' && steps[0] != '^':
			return nil, errRevision(revision)
		case steps[0] == '~':
			for ; n > 0 && err == nil; n-- {
				commit, err = r.parent(commit, 1, revision)
			}
		case n > 0:
			commit, err = r.parent(commit, n, revision)
		}
		steps = rest
	}
	return commit, r.withRemedy(err)
}

func (r *Repo) parent(commit *object.Commit, n int, revision string) (*object.Commit, error) {
	if n > len(commit.Parents) {
		return nil, finding.Errorf(finding.BaselineUnavailable, "Name a commit that `git log` shows.",
			"%q goes past the commit %.12s, which has no such parent", revision, commit.ID)
	}
	return r.objects.Commit(commit.Parents[n-1])
}

func errRevision(revision string) error {
	return finding.Errorf(finding.UsageInvalid,
		"Name a branch, a tag or a commit id, with ~N or ^N if needed. A name may not start with a dash.",
		"%q does not name a commit", revision)
}

// lookup differs from git in that a tag cannot stand in for a branch of its
// name, nor a local branch for a remote's: `git tag origin/main` moves no baseline.
func (r *Repo) lookup(name string) (object.ID, error) {
	if id, ok := r.objects.Format.Parse(name); ok {
		return id, nil
	}
	name = r.expand(name)
	for _, full := range []string{name, "refs/remotes/" + name, "refs/heads/" + name, "refs/tags/" + name, "refs/" + name, "refs/remotes/" + name + "/HEAD"} {
		if _, id, err := r.refs.Resolve(full); err != nil || !id.IsZero() {
			return id, err
		}
	}
	commits := slices.DeleteFunc(r.objects.Expand(strings.ToLower(name)), func(id object.ID) bool {
		_, kind, _ := r.objects.Peel(id)
		return kind != object.TypeCommit
	})
	switch {
	case len(commits) == 1:
		return commits[0], nil
	case len(commits) > 1:
		return object.ID{}, finding.Errorf(finding.UsageInvalid, "Give more of the id.", "%d commits start with %s", len(commits), name)
	case name == "HEAD":
		return object.ID{}, finding.Errorf(finding.BaselineUnavailable,
			"Commit the baseline first: `git add -A && git commit`.", "HEAD has no commit yet")
	case strings.Contains(name, "@{") || strings.Contains(name, ":") || strings.Contains(name, ".."):
		return object.ID{}, errRevision(name)
	}
	help := "Check the name, or fetch it: `" + r.fetchCommand(name) + "`."
	if !strings.HasPrefix(name, r.remote()+"/") {
		help += " A fetched branch is named " + r.remote() + "/NAME."
	}
	return object.ID{}, finding.Errorf(finding.BaselineUnavailable, help, "%q %w", name, ErrMissing)
}

// expand spells out "@" and "@{upstream}".
func (r *Repo) expand(name string) string {
	branch, mark, _ := strings.Cut(name, "@{")
	if name == "@" {
		return "HEAD"
	}
	if mark != "u}" && mark != "upstream}" {
		return name
	}
	if branch == "" || branch == "HEAD" {
		branch = r.Branch()
	}
	remote, merge := r.config.local("branch", branch, "remote"), r.config.local("branch", branch, "merge")
	switch {
	case merge == "":
		return name
	case remote == ".":
		return merge
	}
	return remote + "/" + strings.TrimPrefix(merge, "refs/heads/")
}
