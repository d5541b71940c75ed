package baseline

import (
	"cmp"
	"errors"
	"io/fs"
	"path"

	"github.com/vanmarkic/agent-verifier/internal/config"
	"github.com/vanmarkic/agent-verifier/internal/config/preset"
	"github.com/vanmarkic/agent-verifier/internal/finding"
)

// project is the baseline's files, seen from the working directory. Presets
// always come from here, whichever side a config is read from.
type project struct {
	tree    fs.FS
	workdir string
}

// load reads the nearest config of a side. With none, it returns neither a config nor an error.
func (p project) load(side fs.FS) (cfg *config.Config, file string, err error) {
	files, err := config.Find(side, p.workdir)
	if err != nil || len(files) == 0 {
		return nil, "", err
	}
	cfg, err = config.Load(side, files, func(name string) (config.Preset, error) {
		return p.preset(config.FolderOf(files[0]), name)
	})
	return cfg, files[0], err
}

func (p project) preset(folder, name string) (config.Preset, error) {
	files, err := fs.Sub(p.tree, folder)
	if err != nil {
		return config.Preset{}, err
	}
	if name == "" {
		name = preset.Detect(files)
	}
	found, err := preset.Load(name, files)
	if known, ok := errors.AsType[*finding.Error](err); ok && known.Code == finding.ConfigInvalid {
		return config.Preset{Name: name, Fault: err}, nil
	}
	return found, err
}

// detect returns the config that judges where none is written: that of the
// first of the folders, and then of the working directory and its parents, to hold a known stack.
func (p project) detect(folders ...string) (*config.Config, error) {
	for folder := p.workdir; folder != "."; folder = path.Dir(folder) {
		folders = append(folders, folder)
	}
	for _, folder := range append(folders, ".") {
		found, err := p.preset(folder, "")
		if err != nil || found.Name != config.Generic {
			return config.Merge(folder, found, config.File{}), err
		}
	}
	return config.Merge(".", config.Preset{Name: config.Generic}, config.File{}), nil
}

// Detect returns the config that a tree gets, from a working directory in it, where none is written.
func Detect(tree fs.FS, workdir string) (*config.Config, error) {
	return project{tree, cmp.Or(workdir, ".")}.detect()
}
