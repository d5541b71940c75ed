package finding

// Doc is the documentation of a code. The explain command, the rule reference
// and SARIF help are all made from it.
type Doc struct {
	Code Code `json:"code"`
	// Title is one short line, with no full stop.
	Title string `json:"title"`
	// Text says what is reported, why it matters and what stays silent.
	Text string `json:"text"`
	// Before and After are a small example of an edit that gives the finding.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Help says what to do.
	Help string `json:"help"`
	// Avoid says what not to do about it.
	Avoid string `json:"avoid,omitempty"`
}
