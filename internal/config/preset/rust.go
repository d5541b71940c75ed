package preset

import "github.com/vanmarkic/agent-verifier/internal/config"

func fillRust(d *draft) error {
	// Cargo would otherwise rewrite a lock file that the change left behind its manifest.
	locked := ""
	if d.has("Cargo.lock") {
		locked = " --locked"
	}
	d.add(config.Install, "cargo fetch"+locked)
	// A minimal toolchain has neither rustfmt nor Clippy.
	d.add(config.Format, "cargo fmt --all --check").Optional = !d.has("*rustfmt.toml") && !d.mentions("cargo fmt", automation...)
	clippy := "cargo clippy --workspace --all-targets" + locked
	if d.mentions("-D warnings", automation...) && d.mentions("clippy", automation...) {
		clippy += " -- -D warnings"
	}
	d.add(config.Lint, clippy).Optional = !d.has("*clippy.toml") && !d.mentions("clippy", append([]string{"Cargo.toml"}, automation...)...)
	d.add(config.Typecheck, "cargo check --workspace --all-targets"+locked)
	d.add(config.Unit, "cargo test --workspace"+locked)
	return nil
}
