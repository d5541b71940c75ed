package config

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path"

	"github.com/vanmarkic/agent-verifier/internal/integrity/jsvalue"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// Dir is the folder that holds a project's config.
const Dir = ".agent-verify"

var forms = []string{"config.json", "config.mjs", "config.js", "config.ts"}

// Find returns the config files of the nearest project at or above a folder.
// More than one is an error that Load reports. A link in the place of the folder
// or a file is Invalid: what it leads to could change unseen.
func Find(fsys fs.FS, folder string) ([]string, error) {
	for ; ; folder = path.Dir(folder) {
		var files []string
		for _, form := range append([]string{""}, forms...) {
			file := path.Join(folder, Dir, form)
			switch info, err := fs.Lstat(fsys, file); {
			case errors.Is(err, fs.ErrNotExist):
			case err != nil:
				return nil, err
			case info.Mode()&fs.ModeSymlink != 0:
				var faults Invalid
				faults.add(value.Place{File: file, Line: 1}, "The config is behind a symbolic link, which is never followed; put it here")
				return nil, faults
			case form != "":
				files = append(files, file)
			}
		}
		if len(files) > 0 || folder == "." {
			return files, nil
		}
	}
}

// FolderOf returns the project's folder of a config file.
func FolderOf(file string) string { return path.Dir(path.Dir(file)) }

// Load reads the config that Find found and lays it over its preset, which
// presets supplies by name: "" asks for the detected one. A fault in the config
// is an Invalid error, which holds every fault.
func Load(fsys fs.FS, files []string, presets func(name string) (Preset, error)) (*Config, error) {
	var faults Invalid
	for _, extra := range files[1:] {
		faults.add(value.Place{File: extra, Line: 1}, "%s is a config too; keep one", files[0])
	}
	// Imports stay inside the project's folder, where the integrity gate watches them.
	folder := FolderOf(files[0])
	project, err := fs.Sub(fsys, folder)
	if err != nil {
		return nil, err
	}
	cfg, err := load(project, folder, path.Join(Dir, path.Base(files[0])), presets)
	inside, _ := errors.AsType[Invalid](err)
	for _, fault := range inside {
		fault.File = path.Join(folder, fault.File)
		faults = append(faults, fault)
	}
	if len(faults) > 0 {
		return nil, faults
	}
	return cfg, err
}

func load(project fs.FS, folder, name string, presets func(string) (Preset, error)) (*Config, error) {
	var faults Invalid
	tree, err := jsvalue.Export(project, name)
	if unreadable, ok := errors.AsType[*value.Error](err); ok {
		faults.add(unreadable.Place, "The config cannot be read: %v", unreadable.Err)
		return nil, faults
	} else if err != nil {
		return nil, err
	}
	if tree == nil {
		faults.add(value.Place{File: name, Line: 1}, "The config exports nothing; export an object as its default")
		return nil, faults
	}
	data, _ := faults.check(tree, Schema(), rootName)
	var file File
	if encoded, err := json.Marshal(data); err != nil {
		return nil, err
	} else if err := json.Unmarshal(encoded, &file); err != nil {
		return nil, err
	}
	preset, err := presets(string(file.Preset))
	if err != nil {
		return nil, err
	}
	cfg := Merge(folder, preset, file)
	faults.checkMeaning(cfg, tree)
	if len(faults) > 0 {
		return nil, faults
	}
	return cfg, nil
}
