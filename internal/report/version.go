package report

import "runtime/debug"

// Version is set by the linker in a release.
var Version string

// OwnVersion returns the verifier's version: a release's, else the one that go install recorded.
func OwnVersion() string {
	const module = "github.com/vanmarkic/agent-verifier"
	if Version != "" {
		return Version
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" && m.Version != "(devel)" {
				return m.Version
			}
		}
	}
	return "dev"
}
