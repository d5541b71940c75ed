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
		proposed.Introduced = true
		c.adopt(proposed, file)
	}
	return nil
}

// mayMend reports whether the change has a say on the baseline's invalid config.
// A branch that began before the config broke, and leaves it alone, has none.
func (c *Case) mayMend() bool {
	if _, _, err := c.tip.load(c.Change.Base); err != nil {
		return true
	}
	files, err := config.Find(c.Change.Head, c.tip.workdir)
	return err != nil || len(files) > 0 && c.touches(path.Dir(files[0]))
}

// touches reports whether the change holds a file in a folder.
func (c *Case) touches(folder string) bool {
	return slices.ContainsFunc(c.Change.Files, func(f change.File) bool { return within(folder, f.Path) })
}

// within takes a link in the folder's place for a part of it.
func within(folder, file string) bool { return strings.HasPrefix(file+"/", folder+"/") }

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
	if !c.touches(path.Dir(in.file)) {
		return findings // The config is the merge-base's: the baseline dropped it later.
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
		return other.Code == f.Code && within(path.Dir(in.file), other.File) || other.Code == finding.FileNotAnalysed && other.File == in.file
	}), f)
}
