package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	api "github.com/google/go-github/v60/github"
)

const (
	requestTimeout = 20 * time.Second
	maxAttempts    = 4
	// limitedWait is what GitHub's documentation of rate limits asks for when a response names no time.
	limitedWait = time.Minute
	// Patience is how long a caller should let one task of the Client take. It leaves room for one limitedWait.
	Patience = 90 * time.Second
	pageSize = 100
)

// Client talks to one repository.
type Client struct {
	api         *api.Client
	owner, repo string
	// Backoff is the wait after a first server error. It doubles with each attempt.
	Backoff time.Duration
}

// NewClient takes GITHUB_API_URL as it is, which serves GitHub Enterprise Server too.
func NewClient(apiURL, repository, token string) (*Client, error) {
	base, err := url.Parse(strings.TrimSuffix(apiURL, "/") + "/")
	owner, repo, named := strings.Cut(repository, "/")
	switch {
	case err != nil || base.Host == "":
		return nil, fmt.Errorf("GITHUB_API_URL is %q, which is no URL", apiURL)
	case !named:
		return nil, fmt.Errorf("GITHUB_REPOSITORY is %q, which is not OWNER/NAME", repository)
	case token == "":
		return nil, errors.New("there is no token")
	}
	client := api.NewClient(&http.Client{Timeout: requestTimeout, CheckRedirect: sameOrigin}).WithAuthToken(token)
	client.BaseURL = base
	return &Client{api: client, owner: owner, repo: repo, Backoff: 500 * time.Millisecond}, nil
}

// sameOrigin refuses a redirect to another server, since the library adds the token to every request.
func sameOrigin(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(via) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}

// retry repeats call while its failure may pass, and the wait fits in ctx.
func (c *Client) retry(ctx context.Context, call func() error) error {
	for attempt := 1; ; attempt++ {
		err := call()
		if err == nil {
			return nil
		}
		wait, limited := rateLimit(err)
		if !limited {
			wait = c.Backoff << (attempt - 1)
		}
		deadline, bounded := ctx.Deadline()
		if !limited && !uncertain(err) || attempt == maxAttempts || bounded && time.Until(deadline) < wait {
			return err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return err
		}
	}
}

// answer returns the server's status and headers in err. The status is 0 if it did not answer.
func answer(err error) (int, http.Header) {
	if e, ok := errors.AsType[*api.ErrorResponse](err); ok {
		return e.Response.StatusCode, e.Response.Header
	}
	if e, ok := errors.AsType[*api.RateLimitError](err); ok {
		return e.Response.StatusCode, e.Response.Header
	}
	if e, ok := errors.AsType[*api.AbuseRateLimitError](err); ok {
		return e.Response.StatusCode, e.Response.Header
	}
	return 0, nil
}

// uncertain reports whether the request that gave err may have taken effect all the same.
func uncertain(err error) bool {
	status, _ := answer(err)
	return err != nil && (status == 0 || status >= http.StatusInternalServerError)
}

// rateLimit says how long to wait, if err is a rate limit. The library knows one only by a 403, never by a 429.
func rateLimit(err error) (time.Duration, bool) {
	status, header := answer(err)
	if status != http.StatusForbidden && status != http.StatusTooManyRequests {
		return 0, false
	}
	if seconds, err := strconv.ParseInt(header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if e, ok := errors.AsType[*api.RateLimitError](err); ok {
		return time.Until(e.Rate.Reset.Time), true
	}
	if reset, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64); err == nil && header.Get("X-RateLimit-Remaining") == "0" {
		return time.Until(time.Unix(reset, 0)), true
	}
	_, secondary := errors.AsType[*api.AbuseRateLimitError](err)
	return limitedWait, secondary || status == http.StatusTooManyRequests
}

// pages collects every page of a list.
func pages[T any](ctx context.Context, c *Client, get func(*api.ListOptions) ([]T, *api.Response, error)) ([]T, error) {
	var all []T
	for page := 1; page != 0; {
		err := c.retry(ctx, func() error {
			items, response, err := get(&api.ListOptions{Page: page, PerPage: pageSize})
			if err == nil {
				all, page = append(all, items...), response.NextPage
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}
