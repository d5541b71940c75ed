package catalog

import "github.com/vanmarkic/agent-verifier/internal/finding"

var checkDocs = []finding.Doc{
	{
		Code:  finding.FormatFailed,
		Title: "A file is not formatted",
		Text: "The formatter would rewrite the file. In a file that the change did not touch, this is only a " +
			"warning.",
		Help:  "Run the project's formatter on the file.",
		Avoid: "Do not add the file to an ignore list or change the formatter's settings.",
	},
	{
		Code:  finding.LintFailed,
		Title: "The linter reports an error",
		Text:  "The lint command failed.",
		Help:  "Fix the code at the place shown.",
		Avoid: "Do not add a suppression comment or turn the rule off.",
	},
	{
		Code:  finding.TypecheckFailed,
		Title: "The code does not type-check",
		Text:  "The type checker or compiler reports an error, or it checked no file.",
		Help:  "Fix the code at the place shown.",
		Avoid: "Do not cast the error away, suppress it or loosen the compiler's settings.",
	},
	{
		Code:  finding.TestFailed,
		Title: "A test fails",
		Text: "A test failed or did not finish, or the runner left no complete result. An exit code of 0 does " +
			"not outweigh its results.",
		Help: "Fix the code so that the test passes.",
		Avoid: "Do not skip, delete or loosen the test, mock its subject, or rewrite its expectation to fit the " +
			"output.",
	},
	{
		Code:  finding.BuildFailed,
		Title: "The build fails",
		Text:  "The build command failed.",
		Help:  "Fix the first error that the build reports.",
		Avoid: "Do not raise a budget or take the file out of the build.",
	},
	{
		Code:  finding.CommandFailed,
		Title: "A command fails",
		Text:  "A command under a name of the project's own, or the install step, failed.",
		Help:  "Read the gate's log and fix its first error.",
		Avoid: "Do not edit the command so that it cannot fail.",
	},
	{
		Code:  finding.NoTestsRan,
		Title: "No test ran",
		Text:  "The test command ended without running a test, so it establishes nothing.",
		Help:  "Make the runner find the project's tests, or add a first one.",
		Avoid: "Do not add an empty test.",
	},
	{
		Code:  finding.CoverageBelowFloor,
		Title: "Line coverage is below the floor",
		Text: "The share of all source lines that tests ran is below coverage.lines. A file that no test " +
			"imports counts as uncovered.",
		Help:  "Add tests that assert on the uncovered code.",
		Avoid: "Do not lower the floor, exclude files or add ignore comments.",
	},
	{
		Code:  finding.ChangedLinesUncovered,
		Title: "Too few of the added lines are tested",
		Text: "The share of added source lines that tests ran is below coverage.changedLines. A changed source " +
			"file that the data leaves out counts as uncovered.",
		Help:  "Add tests that assert on the lines shown.",
		Avoid: "Do not lower the floor, exclude files or add ignore comments.",
	},
	{
		Code:  finding.CoverageUnavailable,
		Title: "There is no coverage data",
		Text: "The repository sets a floor, or the baseline had a coverage provider, and the tests gave no " +
			"readable data.",
		Help:  "Install the runner's coverage provider, or name the data file in the command's coverage key.",
		Avoid: "Do not remove the floor.",
	},
	{
		Code:  finding.WorktreeChanged,
		Title: "The sources changed during the run",
		Text: "The gates did not all judge the same files, so their results are no verdict. New code " +
			"beside sources of its kind counts; other new files are only listed as not checked.",
		Help: "Run again without editing. If a gate wrote the files, make it check without writing, or ignore " +
			"its output in git.",
	},
}
