package evidence

import "slices"

// Renaming gives other names to the project's own symbols, members and types, and to the keys of its structs.
type Renaming struct {
	names map[string]string
	// done holds each term that was met; operands, each list of them, which copies of a term share.
	done     map[*Term]*Term
	operands map[operands][]*Term
}

// operands identifies a list of them. A slice of a List starts where that does.
type operands struct {
	first    **Term
	count    int
	ofStruct bool
}

// NewRenaming returns one that turns each key of a map into its value.
func NewRenaming(names map[string]string) *Renaming {
	return &Renaming{names, map[*Term]*Term{}, map[operands][]*Term{}}
}

// OwnName reports whether a term's Text is a name that production code declares.
func (t *Term) OwnName() bool {
	return t.Has(Project) && t.Text != "" && (t.Kind == Symbol || t.Kind == Member || t.Kind == Map)
}

// Test renames all that a test does and checks, in place.
func (r *Renaming) Test(test *Test) {
	for i := range test.Assertions {
		a := &test.Assertions[i]
		a.Claims, a.Guards = slices.Clone(a.Claims), slices.Clone(a.Guards)
		for j, claim := range a.Claims {
			a.Claims[j].Subject, a.Claims[j].Expected = r.term(claim.Subject), r.term(claim.Expected)
		}
		for j, guard := range a.Guards {
			a.Guards[j].Condition = r.term(guard.Condition)
		}
	}
	test.Steps = slices.Clone(test.Steps)
	for i, step := range test.Steps {
		test.Steps[i].Term = r.term(step.Term)
	}
}

func (r *Renaming) term(t *Term) *Term {
	if !t.Has(Project) || t.Kind == Code || t.Kind == Pattern {
		return t
	}
	if r.done[t] == nil {
		r.done[t] = t
		text, args := t.Text, r.args(t)
		if t.OwnName() && r.names[text] != "" {
			text = r.names[text]
		}
		if text != t.Text || !slices.Equal(args, t.Args) {
			renamed := *t
			renamed.Text, renamed.Args, renamed.Hash = text, args, New(t.Kind, text, args...).Hash
			r.done[t] = &renamed
		}
	}
	return r.done[t]
}

func (r *Renaming) args(t *Term) []*Term {
	if len(t.Args) == 0 {
		return nil
	}
	key := operands{&t.Args[0], len(t.Args), t.OwnName()}
	if r.operands[key] == nil {
		args := make([]*Term, len(t.Args))
		for i, arg := range t.Args {
			if t.OwnName() && arg.Kind == Pair && r.names[arg.Args[0].Text] != "" {
				arg = New(Pair, "", Str(r.names[arg.Args[0].Text]), arg.Args[1])
			}
			args[i] = r.term(arg)
		}
		r.operands[key] = args
	}
	return r.operands[key]
}
