package tool

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/settings/shell"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// mavenValued lists the flags that take the next word.
const mavenValued = "-P --activate-profiles -D --define -f --file -s --settings -gs --global-settings -T --threads -pl --projects" +
	" -t --toolchains -rf --resume-from -l --log-file -b --builder"

// defaultGoals returns what Maven runs when its arguments name no goal, or nil.
func (r *Reader) defaultGoals(p program, dir string, args []string) *value.Value {
	if p.tool != "maven" {
		return nil
	}
	for i, arg := range args {
		if !strings.HasPrefix(arg, "-") && shell.Known(arg) && (i == 0 || !wordlist.Has(mavenValued, args[i-1])) {
			return nil
		}
	}
	return r.tree.Value(r.tree.First(dir, "pom.xml")).At("build.defaultGoal")
}

// mavenLine is what a command line says of properties and profiles.
type mavenLine struct {
	given *value.Value
	// profiles is true for one that is asked for, and false for one that is turned off.
	profiles map[string]bool
}

// mavenLineOf reads the command and the options that the project adds to it, as if it also asked for a profile.
func mavenLineOf(r *reading, profile string) mavenLine {
	options := r.tree.Nearest(r.Dir, ".mvn/maven.config")
	args := slices.Concat(value.OfString(r.tree.Script(options), value.Place{File: options, Line: 1}).Split(" "),
		value.OfString(r.Env["MAVEN_ARGS"]+" "+strings.Join(r.Args, " "), r.At).Split(" "))
	line := mavenLine{given: &value.Value{Kind: value.Map}, profiles: map[string]bool{}}
	if profile != "" {
		line.profiles[profile] = true
	}
	// operand is the value that the argument at i gives to a flag, or "".
	operand := func(i int, short, long string) string {
		if i > 0 && (args[i-1].Text == short || args[i-1].Text == long) {
			return args[i].Text
		} else if rest, ok := strings.CutPrefix(args[i].Text, long+"="); ok {
			return rest
		} else if rest, ok := strings.CutPrefix(args[i].Text, short); ok {
			return rest
		}
		return ""
	}
	for i, arg := range args {
		if key, content, valued := strings.Cut(operand(i, "-D", "--define"), "="); key != "" && (content != "" || !valued) {
			line.given.Fields = append(line.given.Fields, value.Field{Key: key, Value: value.OfString(cmp.Or(content, "true"), arg.Place)})
		}
		for id := range strings.SplitSeq(operand(i, "-P", "--activate-profiles"), ",") {
			if id != "" {
				line.profiles[strings.TrimLeft(id, "!-+?")] = id[0] != '!' && id[0] != '-'
			}
		}
	}
	return line
}

// activeProfiles lists a project's active profiles. Those that are so by default give way to any other.
func (line mavenLine) activeProfiles(project *value.Value) []*value.Value {
	var active, byDefault []*value.Value
	for _, profile := range project.Get("profiles").All("profile") {
		switch asked, named := line.profiles[profile.Get("id").Str()]; {
		case named && !asked:
		case asked || line.meets(profile.At("activation.property")):
			active = append(active, profile)
		case profile.At("activation.activeByDefault").True():
			byDefault = append(byDefault, profile)
		}
	}
	if len(active) == 0 {
		return byDefault
	}
	return active
}

// meets reports whether the property that activates a profile is as it should be, in CI.
func (line mavenLine) meets(property *value.Value) bool {
	name, unset := strings.CutPrefix(property.Get("name").Str(), "!")
	wanted, other := strings.CutPrefix(property.Get("value").Str(), "!")
	given := line.given.Get(name).Str()
	switch {
	case name == "":
		return false
	case name == "env.CI":
		return true // or its absence: the checks run in both places
	case wanted != "":
		return (given == wanted) != other
	}
	return (given == "") == unset
}
