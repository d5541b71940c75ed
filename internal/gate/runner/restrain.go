package runner

import (
	"slices"

	"github.com/vanmarkic/agent-verifier/internal/gate/script"
)

// Once keeps a test runner from watching for edits.
func Once(call script.Call) script.Call {
	switch call.Name {
	case "vitest":
		call = call.Without("--watch", "-w", "--ui", "--run")
		if len(call.Args) > 0 && (call.Args[0] == "watch" || call.Args[0] == "dev") {
			call.Args = call.Args[1:]
		}
		switch {
		case slices.Contains(call.Args, "run"):
			return call
		case slices.Contains(call.Args, "related"):
			return call.Append("--run")
		}
		return call.Prepend("run")
	case "ng test":
		return call.Without("--watch", "--no-watch").Append("--watch=false")
	case "mocha":
		return call.Without("--watch", "-w")
	case "jest", "react-scripts test", "node --test", "tsx --test":
		call.Program = script.Call{Args: call.Program}.Without("--watch").Args
		return call.Without("--watch", "--watchAll")
	}
	return call
}

func onlyCheck(r *request) { r.call = OnlyChecking(r.call) }

// OnlyChecking keeps a project's "lint" or "format" script from rewriting the files that are judged.
func OnlyChecking(call script.Call) script.Call {
	if call.Role != script.Lints && call.Role != script.Formats {
		return call
	}
	call = call.Without("--fix", "--write", "--apply", "--cache")
	if call.Name == "prettier" {
		if call = call.Without("-w"); !call.Has("--check", "-c", "--list-different", "-l") {
			call = call.Prepend("--check")
		}
	}
	return call
}
