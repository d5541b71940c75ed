package plan

import (
	"slices"
	"strings"
)

// ciVariables are set by CI systems, but for the first, which is ours.
var ciVariables = []string{
	"AGENT_VERIFY_CI", "CI", "GITHUB_ACTIONS", "GITLAB_CI", "BUILDKITE", "CIRCLECI",
	"TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION", "BITBUCKET_BUILD_NUMBER", "CODEBUILD_BUILD_ID",
}

// InCI reports whether the environment asks for CI mode. Any one variable
// turns it on; CI=false beside it does not turn it off.
func InCI(getenv func(string) string) bool {
	return slices.ContainsFunc(ciVariables, func(name string) bool {
		return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(getenv(name)))
	})
}
