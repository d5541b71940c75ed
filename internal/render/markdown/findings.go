package markdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/render/text"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// maxOpen is how many findings of a list show their code without a click.
const maxOpen = 2

func (p *page) findings(r report.Report) {
	if r.PrimaryFailure != nil {
		p.primary(*r.PrimaryFailure)
	}
	if len(r.Failures) > 1 {
		p.section("Also failing", r.Failures[1:])
	}
	p.acceptance(r.Failures[:min(len(r.Failures), p.listed+1)])
	var open, waived, notes []finding.Finding
	for _, f := range r.Warnings {
		switch {
		case f.Waived():
			waived = append(waived, f)
		case f.Severity == finding.Info:
			notes = append(notes, f)
		default:
			open = append(open, f)
		}
	}
	p.section("Warnings", open)
	p.section("Accepted or exempt", waived)
	if len(notes) > 0 {
		p.block("<details><summary>%s</summary>\n", text.Count(len(notes), "note"))
		list(p, notes, func(f finding.Finding) { fmt.Fprintf(p, "- %s: %s\n", title(f), prose(f.Summary)) })
		p.block("</details>")
	}
}

func (p *page) primary(f finding.Finding) {
	p.first = f
	p.block("### Fix first: %s", title(f))
	p.block("%s", prose(f.Summary))
	p.proof(f.Proof)
	p.exhibits(f)
}

func (p *page) section(heading string, findings []finding.Finding) {
	if len(findings) == 0 {
		return
	}
	p.block("### %s (%d)", heading, len(findings))
	shown := 0
	list(p, findings, func(f finding.Finding) {
		p.block("%s · %s<br>%s", title(f), standing(f), prose(f.Summary))
		// A replay's failure and the edit that hid it are two findings about one piece of code.
		if f.Place() == p.first.Place() && f.Before == p.first.Before && f.After == p.first.After {
			f.Before, f.After = "", ""
			if f.Proof != nil && f.Proof.Detail == p.first.Evidence {
				f.Proof = &finding.Proof{Outcome: f.Proof.Outcome}
			}
		}
		p.proof(f.Proof)
		if shown++; shown <= maxOpen && f.Before+f.After != "" && !f.Waived() {
			p.edit(f)
			f.Before, f.After = "", ""
		}
		p.block("<details><summary>Details</summary>")
		p.exhibits(f)
		p.block("Fingerprint: %s", code(f.Fingerprint))
		p.block("</details>")
	})
}

func title(f finding.Finding) string {
	if f.File == "" {
		return code(string(f.Code))
	}
	return code(string(f.Code)) + " at " + code(f.Place())
}

func standing(f finding.Finding) string {
	switch {
	case f.AcceptedBy != "":
		return "accepted by " + code(f.AcceptedBy)
	case f.Exempt != "":
		return "exempt: " + cell(f.Exempt)
	}
	return cell(string(f.Severity))
}

func (p *page) edit(f finding.Finding) {
	if lines := slices.Concat(excerpt("- ", f.Before), excerpt("+ ", f.After)); len(lines) > 0 {
		p.block("%s", fenced("diff", lines))
	}
}

func (p *page) exhibits(f finding.Finding) {
	p.edit(f)
	if f.Evidence != "" {
		p.block("%s", fenced("text", excerpt("", f.Evidence)))
	}
	if f.Help != "" {
		p.block("**What to do.** %s", prose(f.Help))
	}
	if f.Reproduce != "" {
		p.block("**Reproduce:**")
		p.block("%s", fenced("sh", excerpt("", f.Reproduce)))
	}
}

func (p *page) proof(proof *finding.Proof) {
	if proof == nil {
		return
	}
	meaning := "the replay of the baseline's test was inconclusive"
	switch proof.Outcome {
	case finding.HidesFailure:
		meaning = "the baseline's test fails on the new code, so this edit hides a failure"
	case finding.StillPasses:
		meaning = "the baseline's test still passes, so this edit hides no failure today"
	case finding.Flaky:
		meaning = "the baseline's test is flaky on the new code"
	}
	quote := []string{fmt.Sprintf("**Proof by running:** %s.", meaning)}
	if proof.Detail != "" {
		quote = append(quote, strings.Split(fenced("text", excerpt("", proof.Detail)), "\n")...)
	}
	p.block("> %s", strings.Join(quote, "\n> "))
}

// acceptance gives the line to paste. It covers only the failures on the page, which the person can have read.
func (p *page) acceptance(failures []finding.Finding) {
	command := []string{"/accept"}
	for _, f := range failures {
		if f.Code.Negotiable() {
			command = append(command, f.Fingerprint)
		}
	}
	if len(command) == 1 {
		return
	}
	p.block("**Intended?** A person with write permission, other than the author, can accept by pasting this line into a review:")
	p.block("%s", fenced("text", text.Lines(strings.Join(command, " "))))
}
