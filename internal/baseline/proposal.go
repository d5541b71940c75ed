package baseline

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/change"
	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/finding"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

// introduction is a config that the change brings where the baseline has no valid one.
type introduction struct {
	file, digest string
	laxer        []string
}

// withoutConfig settles the config in force when the baseline has none, or an invalid one.
func (c *Case) withoutConfig(invalid bool, detected func() (*config.Config, error)) error {
	proposed, file, err := c.Proposed()
	if err != nil {
		return err
	}
	if proposed == nil {
		c.Config, err = detected()
	} else {
		c.Config, err = c.tip.detect(proposed.Folder)
	}
	if err != nil {
		return err
	}
	c.source, c.file = Detected, ""
	if proposed == nil {
		return nil
	}
	c.introduced = &introduction{file, proposed.Digest(), proposed.Laxer(c.Config)}
	if invalid {
		c.introduced.laxer = []string{"stands in for an invalid one"}
	}
	if len(c.introduced.laxer) == 0 {
		c.adopt(proposed, file)
	}
	return nil
}

// Proposed returns the change's own config and its file, or nil if it has none.
func (c *Case) Proposed() (*config.Config, string, error) { return c.tip.load(c.Change.Head) }

// Adopt puts the change's own config in force, for a change to it that was accepted.
func (c *Case) Adopt() error {
	proposed, file, err := c.Proposed()
	if err == nil && proposed == nil {
		proposed, err = c.tip.detect(c.Config.Folder)
	}
	if err == nil {
		c.adopt(proposed, file)
	}
	return err
}

// adopt leaves with the baseline all say over who may loosen the policy.
func (c *Case) adopt(proposed *config.Config, file string) {
	proposed.AllowAuthor, proposed.AllowCLIPolicyOverride = c.Config.AllowAuthor, c.Config.AllowCLIPolicyOverride
	c.Config, c.source, c.file = proposed, FromChange, file
}

// Restate replaces what the integrity gate said of an introduced config by
// one finding, which is BLOCK only if that config is laxer than the preset.
func (c *Case) Restate(findings []finding.Finding) []finding.Finding {
	in := c.introduced
	if in == nil {
		return findings
	}
	inFolder := func(file string) bool { return strings.HasPrefix(file, path.Dir(in.file)+"/") }
	if !slices.ContainsFunc(c.Change.Files, func(f change.File) bool { return inFolder(f.Path) }) {
		return findings // The config is the merge-base's: the baseline dropped or broke it later.
	}
	f := finding.Finding{
		Code: finding.VerifierPolicyModified, Severity: finding.Review, Gate: report.IntegrityGate, File: in.file, Line: 1,
		Summary:     "The change adds the verifier's config; it asks no less than the preset, so it is used",
		Help:        "Have a person read the config. Once it is merged, it judges every change.",
		Fingerprint: finding.Fingerprint(finding.VerifierPolicyModified, in.file, in.digest),
	}
	if len(in.laxer) > 0 {
		f.Severity = finding.Block
		f.Summary = fmt.Sprintf("The change adds a config that %s", strings.Join(in.laxer, ", "))
		f.Help = "Merge the config in a change of its own, or have a reviewer accept it. Until then the detected preset judges."
	}
	return append(slices.DeleteFunc(findings, func(other finding.Finding) bool {
		return other.Code == f.Code && inFolder(other.File) || other.Code == finding.FileNotAnalysed && other.File == in.file
	}), f)
}
