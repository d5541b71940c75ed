package java

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

// inSuite reports whether the pom of a file's module has Surefire run a TestNG suite that takes in its whole class.
func inSuite(fsys fs.FS, file string) bool {
	module, _, rest := sourceSet(file)
	read := func(name string) *value.Value {
		name = path.Join(module, name[strings.LastIndexByte(name, '}')+1:]) // less ${basedir}
		root, _ := value.XML(name, []byte(eval.TextOf(fsys, name)))
		return root
	}
	class := strings.ReplaceAll(strings.TrimSuffix(rest, path.Ext(rest)), "/", ".")
	for _, plugin := range read("pom.xml").At("build.plugins").All("plugin") {
		if plugin.Get("artifactId").Str() != "maven-surefire-plugin" {
			continue
		}
		for _, suite := range plugin.At("configuration.suiteXmlFiles").All("suiteXmlFile") {
			if slices.ContainsFunc(read(suite.Str()).All("test"), func(test *value.Value) bool { return takesIn(test, class) }) {
				return true
			}
		}
	}
	return false
}

// takesIn reports whether a suite's test names a class or its package, with no filter on that entry.
func takesIn(test *value.Value, class string) bool {
	entries := slices.Concat(test.Get("classes").All("class"), test.Get("packages").All("package"))
	return test.Get("@enabled").Str() != "false" && slices.ContainsFunc(entries, func(entry *value.Value) bool {
		name := entry.Get("@name").Str()
		outer, nested := strings.CutSuffix(name, ".*")
		named := name == class || name+path.Ext(class) == class || nested && strings.HasPrefix(class, outer+".")
		return named && len(entry.Fields) == 1
	})
}
