// Package github reads what a workflow run is about, and publishes its verdict.
package github

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// Event is what a workflow run asks to have judged.
type Event struct {
	// Head is the commit to judge, and to post the check on.
	Head string
	// Branch is the baseline's branch. Base is its commit; if empty, wherever the branch is now.
	Branch, Base string
	// DefaultBranch is the repository's.
	DefaultBranch string
	// Merge is the commit that GitHub made of a pull request and its branch, if any.
	Merge string
	// PullRequest is the number of the pull request, where the event tells; Author, who opened it.
	PullRequest int
	Author      string
	// Manual is set when a person or a schedule started the run, and no push or pull request.
	Manual bool
	// Landed is set when the commits from Base to Head are already on the default branch.
	Landed bool
	// Privileged is set when a fork's code would run with the repository's secrets.
	Privileged bool
	// Deleted is set when a branch or tag is gone, so that there is nothing to judge.
	Deleted bool
}

type payload struct {
	Ref, Before, After string
	Deleted            bool
	Repository         struct {
		DefaultBranch string `json:"default_branch"`
	}
	PullRequest struct {
		Number     int
		User       struct{ Login string }
		Base, Head struct{ Ref, SHA string }
	} `json:"pull_request"`
	MergeGroup struct {
		BaseRef string `json:"base_ref"`
		BaseSHA string `json:"base_sha"`
		HeadRef string `json:"head_ref"`
		HeadSHA string `json:"head_sha"`
	} `json:"merge_group"`
}

const (
	branchPrefix = "refs/heads/"
	eventHelp    = "Run the Action on pull_request, pull_request_review, merge_group, push, workflow_dispatch or schedule."
)

var (
	commitID = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
	// queued matches the branches of the merge queue, such as gh-readonly-queue/main/pr-12-COMMIT.
	queued = regexp.MustCompile(`/pr-(\d+)-[0-9a-f]+$`)
)

// ParseEvent reads an event from its name, its payload and GITHUB_SHA.
func ParseEvent(name string, data []byte, sha string) (Event, error) {
	var p payload
	if err := json.Unmarshal(data, &p); err != nil {
		return Event{}, finding.Errorf(finding.UsageInvalid, eventHelp, "the payload of the %s event: %w", name, err)
	}
	e := Event{Head: sha, Branch: p.Repository.DefaultBranch, DefaultBranch: p.Repository.DefaultBranch}
	switch name {
	case "pull_request", "pull_request_review", "pull_request_target":
		pull := p.PullRequest
		e.Head, e.Branch, e.Base, e.Merge = pull.Head.SHA, pull.Base.Ref, pull.Base.SHA, sha
		e.PullRequest, e.Author, e.Privileged = pull.Number, pull.User.Login, name == "pull_request_target"
	case "merge_group":
		group := p.MergeGroup
		e.Head, e.Branch, e.Base = group.HeadSHA, strings.TrimPrefix(group.BaseRef, branchPrefix), group.BaseSHA
		if match := queued.FindStringSubmatch(group.HeadRef); match != nil {
			// A number too large to read is no pull request.
			e.PullRequest, _ = strconv.Atoi(match[1])
		}
	case "push":
		if p.Deleted || p.After != "" && zero(p.After) {
			return Event{Deleted: true}, nil
		}
		// For an annotated tag, after is the tag object and GITHUB_SHA is its commit.
		if strings.HasPrefix(p.Ref, branchPrefix) {
			e.Head = cmp.Or(p.After, sha)
		}
		// Any other branch is compared with the default one, or its first push would set the rules for its second.
		if p.Ref == branchPrefix+e.DefaultBranch {
			e.Base, e.Landed = p.Before, true
			if zero(p.Before) {
				e.Base = e.Head
			}
		}
	case "workflow_dispatch", "schedule":
		e.Manual = true
	default:
		return Event{}, finding.Errorf(finding.UsageInvalid, eventHelp, "the %q event names no change to verify", name)
	}
	if !IsCommitID(e.Merge) {
		e.Merge = ""
	}
	if !IsCommitID(e.Head) || e.Base != "" && !IsCommitID(e.Base) || e.Base+e.Branch == "" {
		return Event{}, finding.Errorf(finding.UsageInvalid, eventHelp, "the payload of the %s event does not name its head and its base", name)
	}
	return e, nil
}

// zero reports whether id is how a push names the commit of a branch that did not, or does not, exist.
func zero(id string) bool { return strings.Trim(id, "0") == "" }

// IsCommitID reports whether s is the whole id of a commit.
func IsCommitID(s string) bool { return commitID.MatchString(s) }
