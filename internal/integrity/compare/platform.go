package compare

import (
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// platforms lists the ways to ask for an operating system or an interpreter: a flag, in lower case and with no
// "is", "on" or "os" in front; or the name of a value, then "=" and what it equals or "^" and what it starts with.
var platforms = []struct{ name, flags, questions string }{
	{"Windows", "win win32 windows", `platform=win32 platform^win platform^win32 system=Windows name=nt type=Windows_NT GOOS=windows os.name^Windows os.name^windows os.name^Win os.name^win`},
	{"macOS", "mac macos macosx osx darwin", `platform=darwin platform^darwin system=Darwin type=Darwin GOOS=darwin os.name^Mac os.name^mac`},
	{"Linux", "linux", `platform=linux platform^linux system=Linux type=Linux GOOS=linux os.name^Linux os.name^linux`},
	{"PyPy", "pypy", `python_implementation=PyPy name=pypy`},
}

// platformOf returns the platform that a claim asks for, or against; or "".
func platformOf(claim evidence.Claim) string {
	asked := nameAsked(claim.Subject)
	// The name of Java's property starts with the family, so holding it is the same as starting with it.
	starts := claim.Relation == evidence.Prefix || claim.Relation == evidence.Contains && asked == "os.name"
	var flag, question string
	switch {
	case claim.Relation == evidence.Truthy:
		flag = strings.ReplaceAll(strings.ToLower(asked), "_", "")
		flag = strings.TrimPrefix(strings.TrimPrefix(flag, "is"), "on")
		flag = strings.TrimPrefix(flag, "family")
	case claim.Relation == evidence.Equal && claim.Expected.Is(evidence.String):
		question = asked + "=" + claim.Expected.Text
	case starts && claim.Expected.Is(evidence.String):
		question = asked + "^" + claim.Expected.Text
	}
	for _, p := range platforms {
		if wordlist.Has(p.flags, flag) || wordlist.Has(p.flags, strings.TrimPrefix(flag, "os")) || wordlist.Has(p.questions, question) {
			return p.name
		}
	}
	return ""
}

// isPlatform reports whether a condition only asks for a platform, or against one.
func isPlatform(condition *evidence.Term) bool {
	claims := evidence.Holds(condition).Normal()
	return len(claims) == 1 && platformOf(claims[0]) != ""
}

// asksMachine reports whether a condition reads the platform, or a variable of the environment.
func asksMachine(condition *evidence.Term) bool {
	return isPlatform(condition) || count(condition, func(t *evidence.Term) bool {
		name, _ := variableOf(evidence.Holds(t))
		return name != ""
	}) > 0
}

// variableOf returns the variable of the environment that a claim says is set, or is not; or "".
func variableOf(claim evidence.Claim) (name string, set bool) {
	environment := func(t *evidence.Term) bool { return t != nil && wordlist.Has("env environ", t.Text) }
	switch value := claim.Subject; {
	case claim.Relation == evidence.Contains && environment(value) && claim.Expected.Is(evidence.String):
		return claim.Expected.Text, !claim.Not
	case value.Is(evidence.Member) && environment(value.Args[0]):
		name = value.Text
	case value.Is(evidence.Call) && value.Arg(1).Is(evidence.String) && len(value.Args) == 2:
		if called := value.Args[0]; environment(called.Arg(0)) || strings.EqualFold(called.Text, "getenv") {
			name = value.Args[1].Text
		}
	}
	switch {
	case claim.Relation == evidence.Truthy:
		return name, !claim.Not
	case claim.Relation == evidence.Equal && (claim.Expected.Is(evidence.Null) || claim.Expected.Same(evidence.Str(""))):
		return name, claim.Not
	}
	return "", false
}

// halves lists the pairs of build flags that between them cover the platforms in use.
const halves = `unix+windows target_pointer_width="32+target_pointer_width="64 target_endian="big+target_endian="little`

// otherPlatforms reports whether two conditions ask for such a pair.
func otherPlatforms(a, b *evidence.Term) bool {
	first, firstNot := buildFlag(a)
	second, secondNot := buildFlag(b)
	return firstNot == secondNot && wordlist.Has(halves, min(first, second)+"+"+max(first, second))
}

// nameAsked returns the name of the value, function, property or family that a term reads; or "".
func nameAsked(t *evidence.Term) string {
	switch called := t.Arg(0); {
	case t.Is(evidence.Symbol), t.Is(evidence.Member):
		return t.Text
	case !t.Is(evidence.Call):
		return ""
	case called.Text == "toLowerCase":
		return nameAsked(called.Arg(0))
	case len(t.Args) == 1:
		return nameAsked(called)
	case wordlist.Has("getProperty isFamily", called.Text):
		return t.Args[1].Text
	}
	return ""
}

// outsideUnix reports whether the first condition says that a build is not for Unix, and the second that it is not for one such system.
func outsideUnix(strong, weak *evidence.Term) bool {
	family, notFamily := buildFlag(strong)
	flag, not := buildFlag(weak)
	system, isSystem := strings.CutPrefix(flag, `target_os="`)
	return family == "unix" && notFamily && not && isSystem && wordlist.Has("linux android macos ios freebsd netbsd openbsd dragonfly solaris illumos", system)
}
