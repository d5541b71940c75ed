package rules

import (
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/integrity/compare"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
)

// settingEdits reports the edits to settings that bear on one concern. An edit
// that is only suspect, or only routine, gets the mild severity.
func settingEdits(concern setting.Concern, code finding.Code, mild finding.Severity) Check {
	return func(r *compare.Result) []finding.Finding {
		var findings []finding.Finding
		for _, edit := range r.Settings {
			if edit.Concern != concern {
				continue
			}
			f := finding.Finding{
				Summary: edit.Summary, File: edit.File, Line: edit.Line, Before: edit.Before, After: edit.After,
				Fingerprint: finding.Fingerprint(code, edit.File, edit.Identity),
			}
			if f.Unsure = edit.Unsure; f.Unsure {
				f.Summary += ", which may take away nothing that was checked: reading cannot tell"
			}
			if edit.Mild && mild != code.Severity() {
				f.Severity = mild
			}
			findings = append(findings, f)
		}
		return findings
	}
}
