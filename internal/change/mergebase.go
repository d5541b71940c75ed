package change

import (
	"cmp"
	"container/heap"
	"context"
	"errors"
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/change/object"
	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// MergeBase returns the best common ancestor of two revisions: of several, the
// newest. It fails where missing history could hold a better one.
func (r *Repo) MergeBase(ctx context.Context, baseTip, head string) (string, error) {
	base, _, err := r.span(ctx, baseTip, head)
	if err != nil {
		return "", err
	}
	return base.ID.String(), nil
}

// span resolves head, and its merge-base with baseTip.
func (r *Repo) span(ctx context.Context, baseTip, head string) (base, last *object.Commit, err error) {
	tip, err := r.commit(baseTip)
	if err != nil {
		return nil, nil, err
	}
	if last, err = r.commit(head); err != nil {
		return nil, nil, err
	}
	found, err := r.commonAncestors(ctx, tip, last)
	if err == nil && len(found) == 0 {
		err = finding.Errorf(finding.BaselineUnavailable, "Name a baseline that this branch grew from, with --base.",
			"%.12s and %.12s have no history in common", tip.ID, last.ID)
	}
	if err != nil {
		return nil, nil, err
	}
	// With equal or skewed dates, one of those found may be an ancestor of another.
	base = found[0]
	for _, other := range found[1:] {
		shared, err := r.commonAncestors(ctx, base, other)
		if err != nil {
			return nil, nil, err
		}
		if len(shared) > 0 && shared[0].ID == base.ID {
			base = other
		}
	}
	return base, last, nil
}

// The marks that a search leaves on a commit.
const (
	fromLeft uint8 = 1 << iota
	fromRight
	// stale marks what lies behind a common ancestor.
	stale
	fromBoth = fromLeft | fromRight
)

type visit struct {
	commit *object.Commit
	marks  uint8
	queued bool
	// gap says why a parent could not be read.
	gap error
}

// search walks back from two commits, the newest first, until all that is left is stale.
type search struct {
	objects *object.Database
	visits  map[object.ID]*visit
	queue   visitQueue
	// live counts the queued visits that are not stale.
	live int
}

func (s *search) mark(v *visit, marks uint8) {
	if v.marks&marks == marks {
		return
	}
	if v.queued && v.marks&stale == 0 {
		s.live--
	}
	if v.marks |= marks; v.marks&stale == 0 {
		s.live++
	}
	if !v.queued {
		v.queued = true
		heap.Push(&s.queue, v)
	}
}

func (s *search) markParents(v *visit, marks uint8) error {
	for _, id := range v.commit.Parents {
		if s.visits[id] == nil {
			commit, err := s.objects.Commit(id)
			if errors.Is(err, ErrMissing) {
				v.gap = err
				continue
			}
			if err != nil {
				return err
			}
			s.visits[id] = &visit{commit: commit}
		}
		s.mark(s.visits[id], marks)
	}
	return nil
}

// commonAncestors returns those that the search could not show to lie behind another, the newest first.
func (r *Repo) commonAncestors(ctx context.Context, left, right *object.Commit) ([]*object.Commit, error) {
	if left.ID == right.ID || slices.Contains(right.Parents, left.ID) {
		return []*object.Commit{left}, nil
	}
	a, b := &visit{commit: left}, &visit{commit: right}
	s := search{objects: r.objects, visits: map[object.ID]*visit{left.ID: a, right.ID: b}}
	s.mark(a, fromLeft)
	s.mark(b, fromRight)
	var found, gaps []*visit
	for s.live > 0 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		v := heap.Pop(&s.queue).(*visit)
		v.queued = false
		marks := v.marks
		if marks&stale == 0 {
			s.live--
		}
		if marks == fromBoth {
			found, marks = append(found, v), marks|stale
		}
		if err := s.markParents(v, marks); err != nil {
			return nil, r.withRemedy(err)
		}
		if v.gap != nil {
			gaps = append(gaps, v)
		}
		// When one is an ancestor of the other, nothing can be better.
		for _, end := range []*visit{a, b} {
			if end.marks&fromBoth == fromBoth {
				return []*object.Commit{end.commit}, nil
			}
		}
	}
	found = slices.DeleteFunc(found, func(v *visit) bool { return v.marks&stale != 0 })
	slices.SortFunc(found, newestFirst)
	for _, v := range gaps {
		if v.marks&fromBoth != fromBoth && (len(found) == 0 || v.commit.Time >= found[0].commit.Time) {
			if !r.Shallow() {
				return nil, r.withRemedy(v.gap)
			}
			return nil, finding.Errorf(finding.BaselineUnavailable, unshallow,
				"this shallow clone ends before the merge-base of %.12s and %.12s: %w", left.ID, right.ID, v.gap)
		}
	}
	commits := make([]*object.Commit, len(found))
	for i, v := range found {
		commits[i] = v.commit
	}
	return commits, nil
}

func newestFirst(a, b *visit) int {
	return cmp.Or(cmp.Compare(b.commit.Time, a.commit.Time), a.commit.ID.Compare(b.commit.ID))
}

type visitQueue []*visit

func (q visitQueue) Len() int           { return len(q) }
func (q visitQueue) Less(i, j int) bool { return newestFirst(q[i], q[j]) < 0 }
func (q visitQueue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *visitQueue) Push(v any)        { *q = append(*q, v.(*visit)) }
func (q *visitQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
