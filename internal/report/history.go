package report

import "github.com/vanmarkic/agent-verifier/internal/finding"

// History is what the integrity gate finds in a branch's last commits.
type History struct {
	SchemaVersion string `json:"schemaVersion"`
	// Commits counts those that were read. Of them, Blocked have a BLOCK
	// finding, Review have a REVIEW finding and no BLOCK, and Errors could not be judged.
	Commits int `json:"commits"`
	Blocked int `json:"blocked"`
	Review  int `json:"review"`
	Errors  int `json:"errors"`
	// Shallow says that the clone's history ended before the commits asked for.
	Shallow bool        `json:"shallow,omitempty"`
	Rules   []RuleCount `json:"rules"`
	// Results holds each commit, the newest first.
	Results []Commit `json:"results"`
}

// RuleCount says how often a code was found, and in how many commits.
type RuleCount struct {
	Code     finding.Code `json:"code"`
	Findings int          `json:"findings"`
	Commits  int          `json:"commits"`
}

// Commit is the verdict on one commit.
type Commit struct {
	ID       string            `json:"commit"`
	Subject  string            `json:"subject"`
	Status   Status            `json:"status"`
	ExitCode int               `json:"exitCode"`
	Findings []finding.Finding `json:"findings"`
}

// Tally counts the findings of commits, leaving out those that are waived.
func Tally(commits []Commit) History {
	h := History{SchemaVersion: SchemaVersion, Commits: len(commits), Rules: []RuleCount{}, Results: commits}
	findings, inCommits := map[finding.Code]int{}, map[finding.Code]int{}
	for i, commit := range commits {
		codes, severities := map[finding.Code]bool{}, map[finding.Severity]bool{}
		for _, f := range commit.Findings {
			if !f.Waived() {
				findings[f.Code]++
				codes[f.Code], severities[f.Severity] = true, true
			}
		}
		for code := range codes {
			inCommits[code]++
		}
		switch {
		case commit.ExitCode > ExitFail:
			h.Errors++
		case severities[finding.Block]:
			h.Blocked++
		case severities[finding.Review]:
			h.Review++
		}
		commits[i].Findings = append([]finding.Finding{}, commit.Findings...)
	}
	for _, code := range finding.Codes() {
		if findings[code] > 0 {
			h.Rules = append(h.Rules, RuleCount{code, findings[code], inCommits[code]})
		}
	}
	return h
}
