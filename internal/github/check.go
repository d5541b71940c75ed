package github

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"

	api "github.com/google/go-github/v60/github"

	"github.com/vanmarkic/agent-verifier/internal/render/text"
)

const (
	// batchSize is the most annotations that one request may carry.
	batchSize = 50
	// maxAnnotations keeps one run to a fiftieth of the token's 1,000 requests an hour.
	maxAnnotations = 1000
)

// Check is one check run on a commit.
type Check struct {
	client     *Client
	name, head string
	// key finds the run again when a request to create it got no answer.
	key string
	id  int64
	// unsure is set while the run may exist although its id is unknown.
	unsure bool
}

// Outcome is what a finished check shows.
type Outcome struct {
	// Conclusion is one of the Checks API's: success, failure, neutral and so on.
	Conclusion, Title, Summary string
	Annotations                []Annotation
}

// StartCheck shows the check as in progress, so that an older verdict on the
// commit no longer stands. It tries once: Finish makes up for a failure.
func (c *Client) StartCheck(ctx context.Context, name, head string) *Check {
	check := &Check{client: c, name: name, head: head, key: rand.Text()}
	_ = check.create(ctx)
	return check
}

// Finish posts the outcome. It returns the annotations that it could not post.
func (k *Check) Finish(ctx context.Context, outcome Outcome) (unposted []Annotation, err error) {
	if err := k.client.retry(ctx, func() error { return k.create(ctx) }); err != nil {
		return outcome.Annotations, fmt.Errorf("create the check run: %w", err)
	}
	title := text.Cut(outcome.Title, maxTitle)
	// The API takes no annotation without a path; the summary has those.
	placed := slices.DeleteFunc(slices.Clone(outcome.Annotations), func(a Annotation) bool { return a.Path == "" })
	placed = placed[:min(len(placed), maxAnnotations)]
	posted := 0
	for batch := range slices.Chunk(placed, batchSize) {
		if err = k.annotate(ctx, title, batch, posted); err != nil {
			err = fmt.Errorf("annotate the check run: %w", err)
			break
		}
		posted += len(batch)
	}
	completion := api.UpdateCheckRunOptions{
		Status: new("completed"), Conclusion: &outcome.Conclusion, Output: &api.CheckRunOutput{Title: &title, Summary: &outcome.Summary},
	}
	complete := func() error { return k.update(ctx, completion) }
	failure := k.client.retry(ctx, complete)
	// A summary that the API will not take must not leave the check in progress for ever.
	if status, _ := answer(failure); status == http.StatusUnprocessableEntity {
		completion.Output.Summary = new("See the job's summary.")
		failure = k.client.retry(ctx, complete)
	}
	if failure != nil {
		err = errors.Join(err, fmt.Errorf("complete the check run: %w", failure))
	}
	return placed[posted:], err
}

// create makes the run, unless it exists.
func (k *Check) create(ctx context.Context) error {
	c := k.client
	if k.id == 0 && k.unsure {
		// If the search fails too, a second run does less harm than none: the newest one counts.
		found, _, err := c.api.Checks.ListCheckRunsForRef(ctx, c.owner, c.repo, k.head, &api.ListCheckRunsOptions{
			CheckName: &k.name, Filter: new("all"), ListOptions: api.ListOptions{PerPage: pageSize},
		})
		if err == nil {
			if i := slices.IndexFunc(found.CheckRuns, func(run *api.CheckRun) bool { return run.GetExternalID() == k.key }); i >= 0 {
				k.id = found.CheckRuns[i].GetID()
			}
		}
	}
	if k.id != 0 {
		return nil
	}
	run, _, err := c.api.Checks.CreateCheckRun(ctx, c.owner, c.repo, api.CreateCheckRunOptions{
		Name: k.name, HeadSHA: k.head, ExternalID: &k.key, Status: new("in_progress"),
	})
	k.id, k.unsure = run.GetID(), k.unsure || uncertain(err)
	return err
}

// annotate adds a batch to the annotations that the run has. The API appends,
// so a request that got no answer is sent again only for what did not arrive.
func (k *Check) annotate(ctx context.Context, title string, batch []Annotation, has int) error {
	c, unsure := k.client, false
	return c.retry(ctx, func() error {
		missing := batch
		if unsure {
			present, err := pages(ctx, c, func(page *api.ListOptions) ([]*api.CheckRunAnnotation, *api.Response, error) {
				return c.api.Checks.ListCheckRunAnnotations(ctx, c.owner, c.repo, k.id, page)
			})
			if err != nil {
				return err
			}
			if missing = batch[min(max(len(present)-has, 0), len(batch)):]; len(missing) == 0 {
				return nil
			}
		}
		err := k.update(ctx, api.UpdateCheckRunOptions{
			Output: &api.CheckRunOutput{Title: &title, Summary: &title, Annotations: encode(missing)},
		})
		unsure = unsure || uncertain(err)
		return err
	})
}

func (k *Check) update(ctx context.Context, options api.UpdateCheckRunOptions) error {
	options.Name = k.name
	_, _, err := k.client.api.Checks.UpdateCheckRun(ctx, k.client.owner, k.client.repo, k.id, options)
	return err
}

func encode(annotations []Annotation) []*api.CheckRunAnnotation {
	encoded := make([]*api.CheckRunAnnotation, len(annotations))
	for i, a := range annotations {
		encoded[i] = &api.CheckRunAnnotation{
			Path: &a.Path, StartLine: &a.Line, EndLine: &a.EndLine, AnnotationLevel: &a.Level, Title: &a.Title, Message: &a.Message,
		}
		if a.Column > 0 {
			encoded[i].StartColumn, encoded[i].EndColumn = &a.Column, &a.Column
		}
	}
	return encoded
}
