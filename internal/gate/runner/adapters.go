package runner

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/gate/script"
)

// adapter is what we know of asking one tool.
type adapter struct {
	tool string
	ask  func(*request)
	// cover, if set, asks for coverage from a provider.
	cover func(r *request, provider string)
	// provider, if set, returns what would measure coverage for a call.
	provider func(files fs.FS, call script.Call) Provider
	// streams is set when results come on the output, which a pipe would take away.
	streams bool
	// fits, if set, reports whether a call is one that ask understands.
	fits func(files fs.FS, call script.Call) bool
}

func adapters() []adapter {
	return []adapter{
		{tool: "vitest", ask: askVitest, cover: coverVitest, provider: vitestProvider, fits: vitestRunsTests},
		{tool: "jest", ask: askJest, cover: coverJest, provider: builtIn},
		{tool: "react-scripts test", ask: askJest, cover: coverJest, provider: builtIn},
		{tool: "mocha", ask: askMocha, cover: coverByWrapper, provider: wrapperProvider},
		{tool: "node --test", ask: askNodeTest, cover: coverNodeTest, provider: nodeTestProvider},
		{tool: "tsx --test", ask: askNodeTest, cover: coverNodeTest, provider: wrapperProvider},
		{tool: "ng test", ask: askAngular, provider: angularProvider, fits: knownAngularRunner},
		{tool: "go test", ask: askGo, cover: coverGo, provider: builtIn, streams: true},
		{tool: "pytest", ask: askPytest, cover: coverPytest, provider: pytestProvider},
		{tool: "cargo test", ask: askCargo, cover: coverCargo, provider: cargoProvider, streams: true},
		{tool: "cargo llvm-cov", ask: askCargo, cover: coverCargo, provider: builtIn, streams: true, fits: llvmCovRunsTests},

		{tool: "prettier", ask: onlyCheck},
		{tool: "eslint", ask: onlyCheck},
		{tool: "ng lint", ask: onlyCheck},
		{tool: "biome", ask: onlyCheck},
		{tool: "biome format", ask: onlyCheck},
		{tool: "oxlint", ask: onlyCheck},
		{tool: "ng build", ask: buildAngularElsewhere},
		{tool: "cargo clippy", ask: leaveNoCargoFiles},
		{tool: "cargo check", ask: leaveNoCargoFiles},
		{tool: "cargo fmt", ask: leaveNoCargoFiles},
	}
}

func adapterFor(files fs.FS, step script.Step, call script.Call) (adapter, bool) {
	for _, a := range adapters() {
		if a.tool != call.Name {
			continue
		}
		diverted := strings.ContainsAny(strings.NewReplacer("||", "", "2>&1", "").Replace(step.Line), "|>")
		// Two runners on one stream could not be told apart.
		shared := slices.ContainsFunc(step.Calls, func(c script.Call) bool { return c.Role == script.Tests && c.Name != call.Name })
		return a, (!a.streams || step.Plain || !diverted && !shared) && (a.fits == nil || a.fits(files, call))
	}
	return adapter{}, false
}

// Runners returns the calls among the steps that give per-test results.
func Runners(files fs.FS, steps []script.Step) []script.Call {
	var calls []script.Call
	for _, step := range perAngularProject(files, steps) {
		for _, call := range step.Calls {
			if _, ok := adapterFor(files, step, call); ok && call.Role == script.Tests {
				calls = append(calls, call)
			}
		}
	}
	return calls
}
