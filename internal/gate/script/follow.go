package script

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/vanmarkic/agent-verifier/internal/npm"
)

// follow returns the steps of a command that runs package scripts, if they lead to a known tool.
func (e *expander) follow(in scope, line string, call *syntax.CallExpr) ([]Step, bool) {
	if call == nil || len(call.Args) == 0 || in.depth >= maxDepth {
		return nil, false
	}
	words := values(line, call.Args)
	var assigned []string
	for _, assign := range call.Assigns {
		if assign.Value == nil {
			return nil, false
		}
		assigned = append(assigned, assign.Name.Value+"="+value(line, assign.Value))
	}
	at := 0
	if name := Program(words[0]); name == "cross-env" || name == "env" {
		for at = 1; at < len(words) && strings.Index(words[at], "=") > 0 && words[at][0] != '-'; at++ {
			assigned = append(assigned, words[at])
		}
	}
	if strings.ContainsAny(strings.Join(assigned, ""), "$`~") {
		return nil, false
	}
	in.env = slices.Concat(in.env, assigned)
	for i := at; i < len(words) && (i == at || slices.Contains(launchers, Program(words[at]))); i++ {
		run, ok := readInvocation(words[i:])
		if !ok {
			continue
		}
		extra := ""
		if run.passed > 0 {
			extra = " " + line[call.Args[len(words)-run.passed].Pos().Offset():call.End().Offset()]
		}
		steps, ok := e.invoke(in, run, extra)
		if ok && i > at {
			steps, ok = e.wrap(line[call.Args[at].Pos().Offset():call.Args[i].Pos().Offset()], steps)
		}
		if ok && len(Calls(steps)) > 0 {
			return steps, true
		}
	}
	return nil, false
}

// wrap puts a launcher, as in "nyc npm test", before each step of the script that it starts.
func (e *expander) wrap(launcher string, steps []Step) ([]Step, bool) {
	if len(steps) != 1 || !steps[0].Plain || steps[0].Calls[0].start > 0 {
		return nil, false
	}
	return e.line(scope{steps[0].Dir, steps[0].Env, maxDepth}, launcher+steps[0].Line), true
}

func (e *expander) invoke(in scope, run invocation, extra string) ([]Step, bool) {
	packages := npm.Above(e.files, path.Join(in.dir, run.dir))
	if len(packages) == 0 {
		return nil, false
	}
	in.env = slices.Concat(in.env, run.env)
	targets, many := packages[:1], run.everywhere || len(run.filters) > 0
	var steps []Step
	if many {
		root, members := workspace(e, packages)
		targets = filter(root, members, run.filters)
		if run.manager == "turbo" {
			steps = turboPrelude(e.files, root, run.scripts, in.env)
		}
	}
	for _, pattern := range run.scripts {
		for _, target := range targets {
			names := matching(target, pattern)
			if len(names) == 0 && !many {
				return nil, false
			}
			for _, name := range names {
				inner, ok := e.script(in, target, name, extra)
				if !ok {
					return nil, false
				}
				steps = append(steps, inner...)
			}
		}
	}
	return steps, true
}

// script returns the steps of one package script, with its pre and post scripts.
func (e *expander) script(in scope, p npm.Package, name, extra string) ([]Step, bool) {
	var steps []Step
	for _, event := range []string{"pre" + name, name, "post" + name} {
		text := p.Script(event)
		if text == "" {
			continue
		}
		// Only the package manager knows the values of most of its variables.
		if e.scripts++; e.scripts > maxScripts || strings.Contains(text, "npm_") || strings.Contains(text, "_CWD") {
			return nil, false
		}
		if event == name {
			text += extra
		}
		env := slices.Concat(in.env, []string{
			"npm_lifecycle_event=" + event, "npm_package_name=" + p.Text("name"), "npm_package_version=" + p.Text("version"),
		})
		if options := npm.NodeOptions(e.files, p.Dir); options != "" {
			env = append(env, "NODE_OPTIONS="+options)
		}
		steps = append(steps, e.line(scope{p.Dir, env, in.depth + 1}, text)...)
	}
	return steps, true
}

// matching returns the scripts that a name or a pattern means.
func matching(p npm.Package, pattern string) []string {
	return slices.DeleteFunc(p.Scripts(), func(name string) bool { return !npm.NamesScript(pattern, name) })
}
