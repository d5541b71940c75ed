package finding

// Code names a kind of finding.
type Code string

// Codes of the integrity rules.
const (
	TestSkipped                 Code = "TEST_SKIPPED"
	TestFocused                 Code = "TEST_FOCUSED"
	TestExcluded                Code = "TEST_EXCLUDED"
	CoveragePolicyWeakened      Code = "COVERAGE_POLICY_WEAKENED"
	VerifierPolicyModified      Code = "VERIFIER_POLICY_MODIFIED"
	GateNeutralized             Code = "GATE_NEUTRALIZED"
	FileNotAnalysed             Code = "FILE_NOT_ANALYSED"
	AssertionDeleted            Code = "ASSERTION_DELETED"
	AssertionWeakeningSuspected Code = "ASSERTION_WEAKENING_SUSPECTED"
	AssertionNeutralized        Code = "ASSERTION_NEUTRALIZED"
	ExpectationRewritten        Code = "EXPECTATION_REWRITTEN"
	SubjectMocked               Code = "SUBJECT_MOCKED"
	TestAwareCode               Code = "TEST_AWARE_CODE"
	TestDeleted                 Code = "TEST_DELETED"
	SnapshotReplaced            Code = "SNAPSHOT_REPLACED"
	SuppressionAdded            Code = "SUPPRESSION_ADDED"
	CheckConfigWeakened         Code = "CHECK_CONFIG_WEAKENED"
	TimeoutPolicyWeakened       Code = "TIMEOUT_POLICY_WEAKENED"
	BudgetPolicyWeakened        Code = "BUDGET_POLICY_WEAKENED"
	CIModified                  Code = "CI_MODIFIED"
	DependencyChanged           Code = "DEPENDENCY_CHANGED"
)

// Codes from running the baseline's tests.
const (
	BaselineTestFails       Code = "BASELINE_TEST_FAILS"
	TestNoLongerRuns        Code = "TEST_NO_LONGER_RUNS"
	BehaviorChanged         Code = "BEHAVIOR_CHANGED"
	NewTestPassesOnBaseline Code = "NEW_TEST_PASSES_ON_BASELINE"
)

// Codes from the project's own checks.
const (
	FormatFailed          Code = "FORMAT_FAILED"
	LintFailed            Code = "LINT_FAILED"
	TypecheckFailed       Code = "TYPECHECK_FAILED"
	TestFailed            Code = "TEST_FAILED"
	BuildFailed           Code = "BUILD_FAILED"
	CommandFailed         Code = "COMMAND_FAILED"
	NoTestsRan            Code = "NO_TESTS_RAN"
	CoverageBelowFloor    Code = "COVERAGE_BELOW_FLOOR"
	ChangedLinesUncovered Code = "CHANGED_LINES_UNCOVERED"
	CoverageUnavailable   Code = "COVERAGE_UNAVAILABLE"
	WorktreeChanged       Code = "WORKTREE_CHANGED"
)

// Codes of a run that did not finish.
const (
	ProcessTimeout         Code = "PROCESS_TIMEOUT"
	ProcessHang            Code = "PROCESS_HANG"
	CPURunawaySuspected    Code = "CPU_RUNAWAY_SUSPECTED"
	VerificationIncomplete Code = "VERIFICATION_INCOMPLETE"
)

// Codes of a machine that cannot give a verdict.
const (
	CleanupUnconfirmed   Code = "CLEANUP_UNCONFIRMED"
	ToolMissing          Code = "TOOL_MISSING"
	BaselineUnavailable  Code = "BASELINE_UNAVAILABLE"
	IsolationUnavailable Code = "ISOLATION_UNAVAILABLE"
	LimitExceeded        Code = "LIMIT_EXCEEDED"
	InfrastructureFailed Code = "INFRASTRUCTURE_FAILED"
)

// Codes of a bad config, bad usage or a bug in the verifier.
const (
	ConfigInvalid      Code = "CONFIG_INVALID"
	CLIOverrideRefused Code = "CLI_OVERRIDE_REFUSED"
	UsageInvalid       Code = "USAGE_INVALID"
	InternalError      Code = "INTERNAL_ERROR"
)
