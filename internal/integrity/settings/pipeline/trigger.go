package pipeline

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// trigger is an event that starts a run, with its filters as GitHub writes them.
type trigger struct {
	event   string
	filters *value.Value
	// caller is the file of a workflow or action that only runs when it is called.
	caller string
}

// anyChange is the event of a service that builds every push and pull request.
const anyChange = "change"

func (t trigger) onlyTags() bool {
	has := func(filter string) bool {
		return t.filters.Get(filter) != nil || t.filters.Get(filter+"-ignore") != nil
	}
	return has("tags") && !has("branches")
}

func (t trigger) guardsChanges() bool {
	return wordlist.Has("change push pull_request pull_request_target merge_group workflow_call", t.event) && !t.onlyTags()
}

// covers reports whether a trigger fires whenever an old one did.
func (t trigger) covers(old trigger) bool {
	if old.event == anyChange && t.event != anyChange {
		branches := t.filters.Get("branches").Strings()
		onTrunk := t.event == "pull_request" && (slices.Contains(branches, "main") || slices.Contains(branches, "master"))
		isWide := onTrunk || wordlist.Has("push pull_request", t.event) && t.selects("branches", old)
		return isWide && !t.onlyTags() && t.selects("paths", old) && t.types(old)
	}
	if t.event != old.event || t.caller != old.caller {
		return false
	}
	if old.onlyTags() {
		return t.selects("tags", old)
	}
	return !t.onlyTags() && t.selects("branches", old) && t.selects("paths", old) && t.types(old)
}

// selects reports whether a filter lets through all that it did. Among patterns, an exception undoes those before it.
func (t trigger) selects(filter string, old trigger) bool {
	was, now := old.filters.Get(filter).Strings(), t.filters.Get(filter).Strings()
	wasIgnored, ignored := old.filters.Get(filter+"-ignore").Strings(), t.filters.Get(filter+"-ignore").Strings()
	if slices.ContainsFunc(slices.Concat(now, wasIgnored), isException) {
		isAdded := func(pattern string) bool { return !slices.Contains(was, pattern) && !isException(pattern) }
		return slices.Equal(was, slices.DeleteFunc(now, isAdded)) && slices.Equal(wasIgnored, ignored)
	}
	selectsAll := t.filters.Get(filter) == nil || t.filters.Get(filter).Is(value.Null) || slices.Contains(now, "**")
	return (selectsAll || len(was) > 0 && holdsAll(now, slices.DeleteFunc(was, isException))) && holdsAll(wasIgnored, ignored)
}

func isException(pattern string) bool { return strings.HasPrefix(pattern, "!") }

func (t trigger) types(old trigger) bool {
	of := func(t trigger) []string {
		if types := t.filters.Get("types"); types != nil {
			return types.Strings()
		}
		return []string{"opened", "synchronize", "reopened"}
	}
	return holdsAll(of(t), of(old))
}

func holdsAll(list, items []string) bool {
	return !slices.ContainsFunc(items, func(item string) bool { return !slices.Contains(list, item) })
}
