package rules

// All lists the rules, in the order of finding.Codes.
var All = []Rule{
	fileNotAnalysed,
}
