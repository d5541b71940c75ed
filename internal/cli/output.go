package cli

import (
	"cmp"
	"io"
	"maps"
	"os"
	"slices"

	"golang.org/x/term"

	"github.com/vanmarkic/agent-verifier/internal/render"
	"github.com/vanmarkic/agent-verifier/internal/render/markdown"
	"github.com/vanmarkic/agent-verifier/internal/render/sarif"
	"github.com/vanmarkic/agent-verifier/internal/report"
)

const (
	formatHuman = "human"
	formatJSON  = "json"
	formatQuiet = "quiet"
)

var formats = map[string]func(io.Writer, report.Report) error{
	formatHuman: func(w io.Writer, r report.Report) error { return render.Human(w, r, palette(w)) },
	formatJSON:  func(w io.Writer, r report.Report) error { return report.WriteJSON(w, r) },
	formatQuiet: render.Quiet,
	"agent":     render.Agent,
	"markdown":  markdown.Write,
	"sarif":     sarif.Write,
}

func formatNames() []string { return slices.Sorted(maps.Keys(formats)) }

// write prints a report and takes its exit code.
func (in *invocation) write(r report.Report) error {
	in.exit = r.ExitCode
	return formats[in.format](in.stdout, r)
}

// columns returns the width of the terminal behind w, or 0 if there is none that can redraw a line.
func columns(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0
	}
	return cmp.Or(width, 80)
}

func palette(w io.Writer) render.Palette { return os.Getenv("NO_COLOR") == "" && columns(w) > 0 }

// print writes a document that is no verdict: as JSON, not at all, or for a reader.
func (in *invocation) print(document any, readable func() error) error {
	switch in.format {
	case formatJSON:
		return report.WriteJSON(in.stdout, document)
	case formatQuiet:
		return nil
	}
	return readable()
}
