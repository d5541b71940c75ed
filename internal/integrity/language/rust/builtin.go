package rust

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

const (
	// conversions change how a value is held, and not what it is.
	conversions = "to_string to_owned into clone as_str as_ref as_mut as_slice as_bytes as_deref as_path to_vec to_path_buf into_owned into_data " +
		"borrow borrow_mut deref iter iter_mut into_iter collect copied cloned"
	wrappers = "String Vec Box Rc Arc PathBuf Path Cow OsStr OsString Cell RefCell Mutex " + primitives
	mutators = "push push_str push_back insert remove pop extend clear sort sort_by sort_by_key sort_unstable reverse retain dedup truncate " +
		"swap drain append set replace store fetch_add"
	// maxPushed bounds a list that grows by one element at a time, each of which copies it.
	maxPushed = 1000
)

// conditions are the methods that are operators.
var conditions = []struct{ name, operator string }{
	{"contains", "contains"}, {"starts_with", "prefix"}, {"ends_with", "suffix"}, {"eq_ignore_ascii_case", "~="},
}

// milliseconds holds the size of the unit of each way to make a Duration.
var milliseconds = []struct {
	names string
	size  float64
}{{"from_nanos", 1e-6}, {"from_micros", 1e-3}, {"from_millis", 1}, {"from_secs from_secs_f32 from_secs_f64", 1e3}, {"from_mins", 60e3}}

// function reads the free and associated functions of the standard library.
func function(m *eval.Machine, c *eval.Call) *term {
	owner, first := c.Chain[0], c.Args.Get(0)
	if len(c.Chain) > 2 || len(c.Chain) == 2 && (owner.Called || !owner.Term.Is(evidence.Symbol)) {
		return nil
	}
	library := !owner.Term.Has(evidence.Project)
	switch associated := len(c.Chain) == 2; {
	case associated && !library && owner.Term.Origin == m.Unit().Path && m.Unit().Declares(owner.Name): // the project's own type, whatever its name
	case associated && among(owner.Name, wrappers) && among(c.Name, "from new pin Borrowed Owned") && len(c.Args) == 1:
		if among(owner.Name, "Cell RefCell Mutex") {
			return evidence.New(evidence.Op, "filled", first)
		}
		return first
	case associated && owner.Name == "Vec" && among(c.Name, "new with_capacity"):
		return evidence.ListOf()
	case associated && owner.Name == "String" && c.Name == "new":
		return evidence.Str("")
	case associated && owner.Name == "Duration":
		for _, unit := range milliseconds {
			if among(c.Name, unit.names) {
				return evidence.Operation("*", first, evidence.Num(unit.size))
			}
		}
	case c.Name == "AssertUnwindSafe", library && among(c.Name, "from_utf8 from_utf8_lossy"), library && c.Name == "black_box":
		return first
	case c.Name == "catch_unwind":
		return contained(m, "caught", first)
	case library && c.Name == "drop" && eval.IsFunction(first):
		m.LeaveUnused(c.Node.Kid(1))
		return evidence.Void()
	case library && c.Name == "drop":
		ignore(m, c.Place, first, "has its result thrown away")
	case library && among(c.Name, "spawn spawn_blocking") && eval.Definition(first) != nil:
		since := m.Count()
		handle := contained(m, "joined", first)
		m.Postpone(since, evidence.Cause{Why: "is in a thread or task that the test never joins", Place: c.Place})
		return handle
	case library && c.Name == "exit" && first.Same(evidence.Num(0)):
		m.Signal(evidence.Signal{Code: finding.GateNeutralized, Place: c.Place, Key: "exit 0", Summary: "Test code exits with status 0, whatever has failed"})
	}
	return nil
}

// method reads the methods of strings, slices and numbers.
func method(m *eval.Machine, c *eval.Call) *term {
	value, first := c.Receiver, c.Args.Get(0)
	if value == nil {
		return nil
	}
	if len(c.Args) == 0 {
		return property(m, value, c.Name)
	}
	if c.Name == "contains" && value.IsOp(opRange) {
		return inRange(value, first)
	}
	for _, row := range conditions {
		if row.name == c.Name && len(c.Args) == 1 {
			return evidence.Operation(row.operator, value, first)
		}
	}
	switch {
	case c.Name == "contains_key":
		return evidence.Not(failed(m.Invoke(evidence.Select(value, "get"), first)))
	case c.Name == "is_multiple_of":
		return equals(evidence.Operation("%", value, first), evidence.Num(0))
	case c.Name == "eq":
		return equals(value, first)
	case c.Name == "get" && first.Is(evidence.Number), c.Name == "nth" && first.Is(evidence.Number) && value.Is(evidence.List):
		return evidence.Select(value, first.Text)
	case c.Name == "block_on" && eval.Definition(first) != nil:
		return m.Invoke(first)
	}
	return nil
}

func property(m *eval.Machine, value *term, name string) *term {
	switch {
	case among(name, conversions):
		return value
	case among(name, "len count"):
		return evidence.Len(value)
	case name == "is_empty":
		return evidence.Operation("==", evidence.Len(value), evidence.Num(0))
	case name == "abs":
		return evidence.Operation("abs", value)
	case name == "first":
		return evidence.Select(value, "0")
	case name == "join":
		m.Wait()
		if value.IsOp("joined") {
			return value
		}
	}
	return nil
}
