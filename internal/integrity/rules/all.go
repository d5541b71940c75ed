package rules

// All lists the rules, in the order of finding.Codes.
var All = []Rule{
	testExcluded,
	coveragePolicyWeakened,
	verifierPolicyModified,
	gateNeutralized,
	fileNotAnalysed,
	checkConfigWeakened,
	timeoutPolicyWeakened,
	budgetPolicyWeakened,
	ciModified,
	dependencyChanged,
}
