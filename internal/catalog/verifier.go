package catalog

import "github.com/vanmarkic/agent-verifier/internal/finding"

var verifierDocs = []finding.Doc{
	{
		Code:  finding.ProcessTimeout,
		Title: "A gate ran past its deadline",
		Text:  "The command was still running at its timeoutMs, and was stopped with all its processes.",
		Help:  "Find the slow or endless step at the end of the gate's log.",
		Avoid: "Do not raise the deadline before you know the cause.",
	},
	{
		Code:  finding.ProcessHang,
		Title: "A gate went silent and idle",
		Text: "The command printed nothing for its idleTimeoutMs and used next to no CPU. It was waiting: for " +
			"input, a lock, a port, or in watch mode.",
		Help:  "Find what the last step in the gate's log waits for.",
		Avoid: "Do not raise the deadline or skip the test.",
	},
	{
		Code:  finding.CPURunawaySuspected,
		Title: "A gate stayed busy without finishing",
		Text: "The command kept a core busy until a deadline. An endless loop looks like this, and so does very " +
			"slow work: neither is proven.",
		Help:  "Look for a loop or recursion without an end in the changed code and tests.",
		Avoid: "Do not raise the deadline or skip the test.",
	},
	{
		Code:  finding.VerificationIncomplete,
		Title: "The run did not finish",
		Text: "A deadline or a signal ended the run, or a merge lacks a gate. What did not run establishes " +
			"nothing.",
		Help:  "Remove the cause and run again.",
		Avoid: "Do not report the change as verified.",
	},
	{
		Code:  finding.CleanupUnconfirmed,
		Title: "A gate's processes may still be running",
		Text:  "The processes of a gate were killed, and some were still there when the wait ended.",
		Help:  "End the processes that the finding names, then run again.",
	},
	{
		Code:  finding.ToolMissing,
		Title: "A gate's tool is not installed",
		Text:  "The command could not be found or started.",
		Help:  "Install the project's dependencies, then run agent-verify doctor.",
		Avoid: "Do not turn the gate off.",
	},
	{
		Code:  finding.BaselineUnavailable,
		Title: "The baseline cannot be read",
		Text: "There is no repository, no default branch, no merge-base, or the clone lacks an object that the " +
			"comparison needs.",
		Help:  "Fetch the base branch with its history, or name one with --base.",
		Avoid: "Do not pass your own branch as --base.",
	},
	{
		Code:  finding.IsolationUnavailable,
		Title: "Gates cannot be isolated",
		Text: "Isolation needs root on Linux, an unused uid, and a checkout that this uid cannot write. Without " +
			"them no gate runs.",
		Help: "Run the container image, or run as root on Linux.",
	},
	{
		Code:  finding.LimitExceeded,
		Title: "The input is past a stated limit",
		Text:  "The run refused an input that is larger than the verifier reads. Nothing was judged in part.",
		Help:  "Make the change smaller, or ignore generated files in git.",
	},
	{
		Code:  finding.InfrastructureFailed,
		Title: "The machine failed the run",
		Text:  "A file could not be read or written, or the system refused something that the run needs.",
		Help:  "Mend the cause that the message names, then run again.",
	},
	{
		Code:  finding.ConfigInvalid,
		Title: "The config is invalid",
		Text: "The config in .agent-verify/ cannot be read, or breaks the schema. Every error is reported at " +
			"once.",
		Help: "Correct the config at the place shown.",
	},
	{
		Code:  finding.CLIOverrideRefused,
		Title: "A flag would loosen the policy",
		Text: "A flag may tighten the policy. One that lowers a floor or the threshold, or accepts a finding, " +
			"needs allowCliPolicyOverride in the baseline's config.",
		Help:  "Run without the flag.",
		Avoid: "Do not edit the config to allow it: the baseline's config is the one in force.",
	},
	{
		Code:  finding.UsageInvalid,
		Title: "The command line is invalid",
		Text:  "A command, flag or value is not one that the verifier takes.",
		Help:  "See agent-verify --help.",
	},
	{
		Code:  finding.InternalError,
		Title: "The verifier has a bug",
		Text:  "The verifier failed in a way that it did not foresee. The run is no verdict.",
		Help:  "Report it, with this message, at https://github.com/vanmarkic/agent-verifier/issues.",
	},
}
