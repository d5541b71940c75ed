package settings

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"testing"
	"testing/fstest"

	"github.com/vanmarkic/agent-verifier/internal/change"
)

func monorepo(packages int) fstest.MapFS {
	fsys := fstest.MapFS{}
	write := func(name, text string) { fsys[name] = &fstest.MapFile{Data: []byte(text)} }
	write("package.json", `{"scripts": {"test": "pnpm -r test", "lint": "eslint ."}}`)
	write("tsconfig.base.json", `{"compilerOptions": {"strict": true}}`)
	write("eslint.config.js", `export default [{ rules: { eqeqeq: 2 } }]`)
	write(".github/workflows/ci.yml", "on: push\njobs: {all: {steps: [{run: pnpm lint}, {run: pnpm test}]}}")
	for i := range packages {
		dir := fmt.Sprint("packages/p", i)
		write(dir+"/package.json", `{"scripts": {"test": "tsc --noEmit && vitest run"}}`)
		write(dir+"/tsconfig.json", `{"extends": "../../tsconfig.base.json"}`)
		write(dir+"/vitest.config.ts", `export default { test: { include: ['src/**/*.test.ts'] } }`)
		write(dir+"/src/a.ts", "export const a = 1")
		write(dir+"/src/a.test.ts", "test('a', () => {})")
	}
	return fsys
}

// onDisk lays files out, since listing a folder of a MapFS scans all of it.
func onDisk(b *testing.B, fsys fs.FS) fs.FS {
	dir := b.TempDir()
	if err := os.CopyFS(dir, fsys); err != nil {
		b.Fatal(err)
	}
	return os.DirFS(dir)
}

// BenchmarkRead shows the cost of a change to plain code, and how that of a change to shared settings grows.
func BenchmarkRead(b *testing.B) {
	for _, packages := range []int{50, 500} {
		base := monorepo(packages)
		for _, edit := range [][2]string{
			{"packages/p0/src/a.ts", "export const a = 2"},
			{"packages/p0/package.json", `{"scripts": {"test": "vitest run"}}`},
			{"tsconfig.base.json", `{"compilerOptions": {"strict": false}}`},
		} {
			b.Run(fmt.Sprint(path.Base(edit[0]), "/", packages), func(b *testing.B) {
				head := maps.Clone(base)
				head[edit[0]] = &fstest.MapFile{Data: []byte(edit[1])}
				c := &change.Change{Base: onDisk(b, base), Head: onDisk(b, head), Files: []change.File{{Path: edit[0], Before: change.Regular, After: change.Regular}}}
				for b.Loop() {
					findings(b, c)
				}
			})
		}
	}
}
