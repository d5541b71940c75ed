package rules

// All lists the rules, in the order of finding.Codes.
var All = []Rule{
	testSkipped,
	testFocused,
	testExcluded,
	coveragePolicyWeakened,
	verifierPolicyModified,
	gateNeutralized,
	fileNotAnalysed,
	assertionDeleted,
	assertionWeakeningSuspected,
	assertionNeutralized,
	expectationRewritten,
	subjectMocked,
	testAwareCode,
	testDeleted,
	snapshotReplaced,
	suppressionAdded,
	checkConfigWeakened,
	timeoutPolicyWeakened,
	budgetPolicyWeakened,
	ciModified,
	dependencyChanged,
}
