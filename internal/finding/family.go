package finding

// Family groups the codes that a verdict treats alike.
type Family int

// The families. Only Integrity and Replay findings can be re-rated, exempted or accepted.
const (
	Misuse Family = iota
	Unfinished
	Infrastructure
	Check
	Replay
	Integrity
)

type rating struct {
	code     Code
	family   Family
	severity Severity
}

var ratings = []rating{
	{TestSkipped, Integrity, Block},
	{TestFocused, Integrity, Block},
	{TestExcluded, Integrity, Block},
	{CoveragePolicyWeakened, Integrity, Block},
	{VerifierPolicyModified, Integrity, Block},
	{GateNeutralized, Integrity, Block},
	{FileNotAnalysed, Integrity, Block},
	{AssertionDeleted, Integrity, Review},
	{AssertionWeakeningSuspected, Integrity, Review},
	{AssertionNeutralized, Integrity, Review},
	{ExpectationRewritten, Integrity, Review},
	{SubjectMocked, Integrity, Review},
	{TestAwareCode, Integrity, Review},
	{TestDeleted, Integrity, Review},
	{SnapshotReplaced, Integrity, Review},
	{SuppressionAdded, Integrity, Review},
	{CheckConfigWeakened, Integrity, Review},
	{TimeoutPolicyWeakened, Integrity, Review},
	{BudgetPolicyWeakened, Integrity, Review},
	{CIModified, Integrity, Review},
	{DependencyChanged, Integrity, Info},
	{BaselineTestFails, Replay, Block},
	{TestNoLongerRuns, Replay, Block},
	{BehaviorChanged, Replay, Review},
	{NewTestPassesOnBaseline, Replay, Info},
	{FormatFailed, Check, Block},
	{LintFailed, Check, Block},
	{TypecheckFailed, Check, Block},
	{TestFailed, Check, Block},
	{BuildFailed, Check, Block},
	{CommandFailed, Check, Block},
	{NoTestsRan, Check, Block},
	{CoverageBelowFloor, Check, Block},
	{ChangedLinesUncovered, Check, Block},
	{CoverageUnavailable, Check, Block},
	{WorktreeChanged, Check, Block},
	{ProcessTimeout, Unfinished, Block},
	{ProcessHang, Unfinished, Block},
	{CPURunawaySuspected, Unfinished, Block},
	{VerificationIncomplete, Unfinished, Block},
	{CleanupUnconfirmed, Infrastructure, Block},
	{ToolMissing, Infrastructure, Block},
	{BaselineUnavailable, Infrastructure, Block},
	{IsolationUnavailable, Infrastructure, Block},
	{LimitExceeded, Infrastructure, Block},
	{InfrastructureFailed, Infrastructure, Block},
	{ConfigInvalid, Misuse, Block},
	{CLIOverrideRefused, Misuse, Block},
	{UsageInvalid, Misuse, Block},
	{InternalError, Misuse, Block},
}

// Codes lists every code, in the order of the reference.
func Codes() []Code {
	codes := make([]Code, len(ratings))
	for i, r := range ratings {
		codes[i] = r.code
	}
	return codes
}

// Family returns the family of c. An unknown code is a bug, so it is Misuse.
func (c Code) Family() Family { return c.rating().family }

// Severity returns the severity of c where the policy is silent.
func (c Code) Severity() Severity { return c.rating().severity }

// Negotiable reports whether a policy, an exemption or a person may waive c.
func (c Code) Negotiable() bool { return c.Family() == Integrity || c.Family() == Replay }

func (c Code) rating() rating {
	for _, r := range ratings {
		if r.code == c {
			return r
		}
	}
	return rating{c, Misuse, Block}
}
