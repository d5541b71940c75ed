package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	verifier "github.com/vanmarkic/agent-verifier"
	"github.com/vanmarkic/agent-verifier/internal/store"
)

func (in *invocation) merge() *cobra.Command {
	return &cobra.Command{
		Use: "merge REPORT...", Short: "One verdict from runs of single gates", Args: cobra.MinimumNArgs(1),
		Example: `  agent-verify agent --gate integrity --format=json > ../integrity.json
  agent-verify agent --gate unit --format=json > ../unit.json
  agent-verify merge ../integrity.json ../unit.json`,
		RunE: func(_ *cobra.Command, files []string) error {
			reports := make([]verifier.Report, len(files))
			for i, file := range files {
				if !filepath.IsAbs(file) {
					file = filepath.Join(in.options.Dir, file)
				}
				var err error
				if reports[i], err = store.ReadSaved(file); err != nil {
					return usage("%w", err)
				}
			}
			return in.write(verifier.Merge(reports...))
		},
	}
}
