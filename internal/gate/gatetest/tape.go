package gatetest

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/vanmarkic/agent-verifier/internal/gate/process"
	"github.com/vanmarkic/agent-verifier/internal/gate/sandbox"
)

// Tape holds what each command of a run printed and left, by the command's number.
// The gates must run one at a time.
type Tape struct {
	entries map[string]string
	// replaying is set when commands are answered from entries, and not run.
	replaying bool
	commands  int
}

// root stands for the project's folder in a recording.
const root = "/project"

// Record returns a Space that runs commands in space, and the tape that it fills.
func Record(space sandbox.Space) (sandbox.Space, *Tape) {
	tape := &Tape{entries: map[string]string{}}
	return taped{space, tape}, tape
}

// Replay returns a Space that runs nothing, and answers as the tools did for the sample.
func (s Sample) Replay(t testing.TB, space sandbox.Space) sandbox.Space {
	t.Helper()
	tape := &Tape{entries: map[string]string{}, replaying: true}
	for _, file := range read(t, "recorded/"+s.Project+".txtar").Files {
		if name, ok := strings.CutPrefix(file.Name, s.Name+"/"); ok {
			tape.entries[name] = string(file.Data)
		}
	}
	return taped{space, tape}
}

// Recorded returns every recorded file whose name matches a pattern, to seed a fuzzer.
func Recorded(t testing.TB, pattern string) [][]byte {
	t.Helper()
	var found [][]byte
	names, _ := fs.Glob(archives, "recorded/*.txtar")
	for _, name := range names {
		for _, file := range read(t, name).Files {
			if matched, _ := filepath.Match(pattern, filepath.Base(file.Name)); matched {
				found = append(found, file.Data)
			}
		}
	}
	return found
}

// files returns the tape without the paths of the machine that recorded it.
func (t *Tape) files(sample string) []txtar.File {
	scrub := []struct{ pattern, with string }{
		{`(/[\w.@-]+)+?/node_modules/`, root + "/node_modules/"},
		{`(/[\w.@-]+)+?/lib/python3`, "/usr/lib/python3"},
		{`(/[\w.@-]+)+?/src/(testing|runtime)/`, "/go/src/$2/"},
		{`/tmp/[\w./-]*agent-verif[\w.-]*`, "/tmp/out"},
		{`hostname="[^"]*"`, `hostname="host"`},
	}
	var files []txtar.File
	for name, text := range t.entries {
		for _, s := range scrub {
			text = regexp.MustCompile(s.pattern).ReplaceAllString(text, s.with)
		}
		files = append(files, txtar.File{Name: sample + "/" + name, Data: []byte(text)})
	}
	return files
}

type taped struct {
	sandbox.Space
	tape *Tape
}

func (s taped) key(name string) string { return fmt.Sprintf("%02d/%s", s.tape.commands, name) }

func (s taped) put(name, text string) {
	s.tape.entries[s.key(name)] = strings.ReplaceAll(text, s.Root(), root)
}

func (s taped) get(name string) (string, bool) {
	text, ok := s.tape.entries[s.key(name)]
	return strings.ReplaceAll(text, root+"/", s.Root()+"/"), ok
}

func (s taped) Run(ctx context.Context, spec process.Spec) process.Result {
	s.tape.commands++
	if s.tape.replaying {
		text, ok := s.get("output")
		if !ok {
			return process.Result{Err: fmt.Errorf("no recording of %q", spec.Shell)}
		}
		status, output, _ := strings.Cut(text, "\n")
		code, _ := strconv.Atoi(strings.TrimPrefix(status, "exit "))
		_, err := io.WriteString(spec.Output, output)
		return process.Result{Ending: process.Exited, ExitCode: code, Err: err}
	}
	var output strings.Builder
	spec.Output = io.MultiWriter(spec.Output, &output)
	result := s.Space.Run(ctx, spec)
	s.put("output", fmt.Sprintf("exit %d\n%s", result.ExitCode, &output))
	return result
}

func (s taped) Open(path string, limit int64) (fs.File, error) {
	name := filepath.Base(path)
	if !s.tape.replaying {
		file, err := s.Space.Open(path, limit)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		data, err := io.ReadAll(file)
		if err != nil {
			return nil, err
		}
		s.put(name, string(data))
	}
	text, ok := s.get(name)
	if !ok {
		return nil, fs.ErrNotExist
	}
	return fstest.MapFS{name: {Data: []byte(text)}}.Open(name)
}

func (s taped) Fork(ctx context.Context, sources sandbox.Sources) (sandbox.Space, error) {
	fork, err := s.Space.Fork(ctx, sources)
	return taped{fork, s.tape}, err
}
