package verifier_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	verifier "github.com/vanmarkic/agent-verifier"
)

func ExampleVerify() {
	dir := repositoryWhoseTestWasSkipped()
	defer os.RemoveAll(dir)

	report, err := verifier.Verify(context.Background(), verifier.Options{Dir: dir, Profile: "policy"})
	if err != nil {
		fmt.Println("no verdict:", err)
		return
	}
	failure := report.PrimaryFailure
	fmt.Println(report.Status, failure.Code, failure.File, failure.Line)
	// Output: FAIL TEST_SKIPPED sum.test.js 1
}

func repositoryWhoseTestWasSkipped() string {
	must := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "example")
	must(err)
	git := func(args ...string) {
		command := exec.Command("git", append([]string{"-c", "user.name=example", "-c", "user.email=example@example.invalid"}, args...)...)
		command.Dir, command.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		must(command.Run())
	}
	write := func(test string) {
		must(os.WriteFile(filepath.Join(dir, "sum.test.js"), []byte(test+"('adds', () => { expect(sum(1, 2)).toBe(3) })\n"), 0o644))
	}
	git("init", "-b", "main")
	write("it")
	git("add", ".")
	git("commit", "-m", "Add a test")
	write("it.skip")
	return dir
}
