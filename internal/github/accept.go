package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	api "github.com/google/go-github/v60/github"
)

// Acceptances returns who accepted each fingerprint, in the reviews of the
// event's pull request or of those that brought the given commits. With an
// error, it still returns what it could confirm.
func (c *Client) Acceptances(ctx context.Context, e Event, commits []string, allowAuthor bool) (map[string]string, error) {
	pulls, err := c.pullRequests(ctx, e, commits)
	accepted, writers := map[string]string{}, map[string]bool{}
	for _, pull := range pulls {
		reviews, failure := pages(ctx, c, func(page *api.ListOptions) ([]*api.PullRequestReview, *api.Response, error) {
			return c.api.PullRequests.ListReviews(ctx, c.owner, c.repo, pull.number, page)
		})
		err = errors.Join(err, failure)
		for _, review := range reviews {
			login, fingerprints := review.GetUser().GetLogin(), acceptedIn(review.GetBody())
			// An author who cannot be named could be anyone.
			author := pull.author == "" || strings.EqualFold(login, pull.author)
			if len(fingerprints) == 0 || !stands(review) || !person(review.GetUser()) || author && !allowAuthor {
				continue
			}
			if _, known := writers[login]; !known {
				writers[login], failure = c.canWrite(ctx, login)
				err = errors.Join(err, failure)
			}
			for _, fingerprint := range fingerprints {
				if writers[login] && accepted[fingerprint] == "" {
					accepted[fingerprint] = login
				}
			}
		}
	}
	return accepted, err
}

type pullRequest struct {
	number int
	author string
}

func (c *Client) pullRequests(ctx context.Context, e Event, commits []string) ([]pullRequest, error) {
	if e.Author != "" {
		return []pullRequest{{e.PullRequest, e.Author}}, nil
	}
	var found []pullRequest
	if e.PullRequest != 0 {
		err := c.retry(ctx, func() error {
			pull, _, err := c.api.PullRequests.Get(ctx, c.owner, c.repo, e.PullRequest)
			if err == nil {
				found = []pullRequest{{e.PullRequest, pull.GetUser().GetLogin()}}
			}
			return err
		})
		return found, err
	}
	for _, commit := range commits {
		pulls, err := pages(ctx, c, func(page *api.ListOptions) ([]*api.PullRequest, *api.Response, error) {
			return c.api.PullRequests.ListPullRequestsWithCommit(ctx, c.owner, c.repo, commit, page)
		})
		if err != nil {
			return found, err
		}
		for _, pull := range pulls {
			merged := pull.MergedAt != nil || pull.GetMerged()
			proposes := !e.Landed && pull.GetState() == "open" && pull.GetHead().GetSHA() == e.Head
			if p := (pullRequest{pull.GetNumber(), pull.GetUser().GetLogin()}); (merged || proposes) && !slices.Contains(found, p) {
				found = append(found, p)
			}
		}
	}
	return found, nil
}

// stands reports whether a review was submitted and not dismissed.
func stands(review *api.PullRequestReview) bool {
	return slices.Contains([]string{"APPROVED", "COMMENTED", "CHANGES_REQUESTED"}, strings.ToUpper(review.GetState()))
}

func person(user *api.User) bool {
	return user.GetLogin() != "" && user.GetType() != "Bot" && !strings.HasSuffix(user.GetLogin(), "[bot]")
}

// canWrite asks for the permission itself, since a review's author_association misreports private members.
func (c *Client) canWrite(ctx context.Context, login string) (bool, error) {
	var level *api.RepositoryPermissionLevel
	err := c.retry(ctx, func() (err error) {
		level, _, err = c.api.Repositories.GetPermissionLevel(ctx, c.owner, c.repo, login)
		return err
	})
	if status, _ := answer(err); status == http.StatusNotFound {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("the permission of %s: %w", login, err)
	}
	// The maintain role is reported as write.
	return level.GetPermission() == "write" || level.GetPermission() == "admin", nil
}

var (
	htmlComment = regexp.MustCompile(`(?s)<!--.*?(-->|$)`)
	fenceLine   = regexp.MustCompile("^ {0,3}(`{3,}|~{3,})")
	acceptLine  = regexp.MustCompile(`^ {0,3}/accept((?:[ \t,]+[0-9a-fA-F]{24}\b)+)`)
	fingerprint = regexp.MustCompile(`[0-9a-f]{24}`)
)

// acceptedIn returns the fingerprints on the lines of a review that start with /accept.
// A line that is quoted, shown as code or hidden in a comment accepts nothing.
func acceptedIn(body string) []string {
	var found []string
	open := ""
	for line := range strings.Lines(htmlComment.ReplaceAllString(body, " ")) {
		fence := strings.TrimSpace(fenceLine.FindString(line))
		switch {
		case open == "" && fence != "":
			open = fence
		case open != "" && strings.HasPrefix(fence, open) && strings.TrimSpace(line) == fence:
			open = ""
		case open == "":
			found = append(found, fingerprint.FindAllString(strings.ToLower(acceptLine.FindString(line)), -1)...)
		}
	}
	return found
}
