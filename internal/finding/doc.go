package finding

// Doc is the documentation of a code. The explain command, the rule reference
// and SARIF help are all made from it.
type Doc struct {
	Code Code
	// Title is one short line, with no full stop.
	Title string
	// Text says what is reported, why it matters and what stays silent.
	Text string
	// Before and After are a small example of an edit that gives the finding.
	Before, After string
	// Help says what to do.
	Help string
	// Avoid says what not to do about it.
	Avoid string
}
