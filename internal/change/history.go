package change

import (
	"context"
	"errors"
)

// Commit is one step of a branch's history.
type Commit struct {
	ID string
	// Parent is the first parent: "" for the first commit, and where a shallow clone lacks it.
	Parent  string
	Subject string
}

// History lists up to n commits from head, the newest first, along first
// parents: a merge stands for all that it brought.
func (r *Repo) History(ctx context.Context, head string, n int) ([]Commit, error) {
	commit, err := r.commit(head)
	if err != nil {
		return nil, err
	}
	var history []Commit
	for len(history) < n && ctx.Err() == nil {
		step := Commit{ID: commit.ID.String(), Subject: commit.Subject}
		if len(commit.Parents) == 0 {
			return append(history, step), nil
		}
		commit, err = r.objects.Commit(commit.Parents[0])
		if errors.Is(err, ErrMissing) && r.Shallow() {
			return append(history, step), nil
		}
		if err != nil {
			return nil, r.withRemedy(err)
		}
		step.Parent = commit.ID.String()
		history = append(history, step)
	}
	return history, ctx.Err()
}
