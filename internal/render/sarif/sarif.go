// Package sarif renders a report as SARIF 2.1.0, for GitHub code scanning and editors.
//
// The few structures are written here because go-sarif's schema validator
// compiles patterns at start-up. A test validates the output with that library.
package sarif

import (
	"cmp"
	"encoding/json"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/catalog"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// maxResults is the most results in one run that code scanning takes. Failures come first.
const maxResults = 25000

type object = map[string]any

// Write renders r. A finding with no file is a notification, since code scanning refuses a result with no place.
func Write(w io.Writer, r report.Report) error {
	var codes []finding.Code
	rules, results, notifications := []object{}, []object{}, []object{}
	if r.Stale != "" {
		notifications = append(notifications, object{"level": "warning", "message": object{"text": r.Stale}})
	}
	for i, f := range r.Findings() {
		level := level(f, i < len(r.Failures))
		if f.File == "" {
			notifications = append(notifications, object{
				"descriptor": object{"id": f.Code}, "level": level, "message": message(f),
			})
			continue
		}
		if !slices.Contains(codes, f.Code) {
			codes, rules = append(codes, f.Code), append(rules, rule(f.Code))
		}
		results = append(results, result(f, level, slices.Index(codes, f.Code)))
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool": object{"driver": object{
				"name": "agent-verifier", "language": "en", "version": r.Version, "rules": rules,
				"informationUri": "https://github.com/vanmarkic/agent-verifier",
			}},
			"language":         "en",
			"newlineSequences": []string{"\r\n", "\n"},
			"invocations": []object{{
				"executionSuccessful":        r.Status == report.Pass || r.Status == report.Partial || r.Status == report.Fail,
				"exitCode":                   r.ExitCode,
				"toolExecutionNotifications": notifications,
			}},
			"results": results[:min(len(results), maxResults)],
		}},
	})
}

func level(f finding.Finding, fails bool) string {
	switch {
	case fails:
		return "error"
	case f.Waived() || f.Severity == finding.Info:
		return "note"
	}
	return "warning"
}

func rule(code finding.Code) object {
	doc := catalog.Doc(code)
	title := cmp.Or(doc.Title, string(code))
	return object{
		"id":               code,
		"shortDescription": object{"text": title},
		// Code scanning takes 1,024 characters here.
		"fullDescription": object{"text": text.Cut(cmp.Or(doc.Text, title), 1024)},
		"help":            object{"text": cmp.Or(strings.TrimSpace(doc.Help+" "+doc.Avoid), title)},
	}
}

func result(f finding.Finding, level string, ruleIndex int) object {
	region := object{"startLine": max(f.Line, 1), "endLine": max(f.Line, f.EndLine, 1)}
	if f.Column > 0 {
		region["startColumn"] = f.Column
	}
	r := object{
		"ruleId": f.Code, "ruleIndex": ruleIndex, "level": level, "message": message(f),
		"partialFingerprints": object{"agentVerifier/v1": f.Fingerprint},
		"locations": []object{{"physicalLocation": object{
			"artifactLocation": object{"uri": (&url.URL{Path: f.File}).String(), "uriBaseId": "%SRCROOT%"},
			"region":           region,
		}}},
	}
	if f.Waived() {
		why := cmp.Or(f.Exempt, "accepted by "+f.AcceptedBy)
		r["suppressions"] = []object{{"kind": "external", "status": "accepted", "justification": why}}
	}
	return r
}

// message breaks up the brackets with which SARIF embeds a link in plain text.
func message(f finding.Finding) object {
	return object{"text": strings.ReplaceAll(text.Line(f.Summary), "](", "] (")}
}
