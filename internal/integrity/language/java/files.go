package java

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
	"github.com/vanmarkic/agent-verifier/internal/integrity/wordlist"
)

// Extensions lists the endings of source files.
const Extensions = ".java"

// testAnnotations make a method a test.
const testAnnotations = "Test ParameterizedTest RepeatedTest TestFactory TestTemplate Theory Property RetryingTest RepeatedIfExceptionsTest CartesianTest"

// sourceSet splits module/src/test/java/a/B.java into "module/", "test" and "a/B.java". The set is "" in any other layout.
func sourceSet(file string) (module, set, rest string) {
	if i := strings.Index("/"+file, "/src/"); i >= 0 {
		if parts := strings.SplitN(file[i+len("src/"):], "/", 3); len(parts) == 3 && (strings.HasPrefix(parts[1], "java") || parts[1] == "resources") {
			return file[:i], parts[0], parts[2]
		}
	}
	return "", "", file
}

func inTestSet(file string) bool {
	if _, set, _ := sourceSet(file); set != "" {
		return strings.Contains(strings.ToLower(set), "test") || set == "it" || set == "e2e"
	}
	return eval.InFolder(file, "test tests javatests")
}

func namedAsTest(file string) bool {
	class := strings.TrimSuffix(path.Base(file), Extensions)
	return strings.HasPrefix(class, "Test") || strings.HasPrefix(class, "IT") ||
		slices.ContainsFunc([]string{"Test", "Tests", "TestCase", "IT", "ITCase"}, func(ending string) bool { return strings.HasSuffix(class, ending) })
}

func role(file, text string) eval.Role {
	_, set, _ := sourceSet(file)
	named := namedAsTest(file)
	switch {
	case set != "" && strings.Contains(file, "/resources/") && inTestSet(file):
		return eval.Support
	case inTestSet(file) && (named && !strings.HasPrefix(path.Base(file), "Test") || declaresTests(text) || inheritsTests(file, text)):
		return eval.Tests
	case inTestSet(file):
		return eval.Support
	case named && declaresTests(text) && (strings.Contains(text, "import org.junit") || strings.Contains(text, "import org.testng")):
		return eval.Tests
	}
	return eval.Production
}

// inheritsTests reports whether a class and its base are both named for tests, wherever in their names.
func inheritsTests(file, text string) bool {
	class := strings.TrimSuffix(path.Base(file), Extensions)
	if !strings.Contains(class, "Test") {
		return false
	}
	_, rest, _ := strings.Cut(text, "public class "+class+" extends ")
	base := eval.LeadingName(rest)
	return strings.Contains(base, "Test") && base != "TestCase"
}

func declaresTests(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimLeft(line, " \t")
		if strings.HasPrefix(line, "public void test") || strings.HasPrefix(line, "@") && isTestAnnotation(line) {
			return true
		}
	}
	return false
}

// isTestAnnotation reports whether code starts with one of the testAnnotations.
func isTestAnnotation(code string) bool {
	title := code[1:]
	if end := strings.IndexAny(title, " \t\n(/@"); end >= 0 {
		title = title[:end]
	}
	return eval.Among(title[strings.LastIndexByte(title, '.')+1:], testAnnotations)
}

// buildFiles returns the text of each Maven or Gradle build above a file, and whether the nearest is Maven's.
func buildFiles(fsys fs.FS, file string) (text string, maven bool) {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		for _, build := range []string{"build.gradle", "build.gradle.kts", "pom.xml"} {
			content, _ := fs.ReadFile(fsys, path.Join(dir, build))
			maven = maven || text == "" && len(content) > 0 && build == "pom.xml"
			text += string(content)
		}
		if dir == "." {
			return text, maven
		}
	}
}

// collected goes by Surefire's and Failsafe's default names, and by TestNG's suites. Gradle runs a class of any name.
func collected(fsys fs.FS, file string) bool {
	if _, set, _ := sourceSet(file); set == "main" {
		return false
	}
	if namedAsTest(file) {
		return true
	}
	build, maven := buildFiles(fsys, file)
	return !maven && build != "" || setsIncludes(build) || strings.Contains(build, "<suiteXmlFile>") && inSuite(fsys, file)
}

// setsIncludes reports whether a Maven build has patterns of its own for tests. Those are judged as settings.
func setsIncludes(build string) bool {
	return strings.Contains(build, ".java</include>") || slices.ContainsFunc(strings.Split(build, "</plugin>"), func(plugin string) bool {
		_, options, _ := strings.Cut(plugin, "maven-surefire-plugin")
		return strings.Contains(options, "<include>")
	})
}

// exclusions are the options of a build that leave out the tests which have a tag or a category.
const exclusions = "excludedGroups excludeTags excludeCategories excludeGroups"

// namesTag reports whether a build gives a tag or a category to one of some options.
func namesTag(build, tag, options string) bool {
	for line := range strings.Lines(build) {
		if strings.Contains(line, tag) && slices.ContainsFunc(strings.Fields(options), func(option string) bool { return wordlist.Spells(line, option) }) {
			return true
		}
	}
	return false
}

// roots returns the folders, each with its slash, in which the packages that a file sees begin; and the file's own package folder.
func roots(file string) (all []string, own string) {
	module, set, rest := sourceSet(file)
	if set == "" {
		for _, folder := range []string{"test/", "tests/", "javatests/", "src/"} {
			if i := strings.Index("/"+file, "/"+folder); i >= 0 {
				top := file[:i]
				return []string{top + folder, top + "src/", top + "java/", top + "main/"}, path.Dir(file[i+len(folder):])
			}
		}
		return []string{""}, path.Dir(file)
	}
	all = []string{strings.TrimSuffix(file, rest)}
	for _, other := range []string{"main", "test", "testFixtures"} {
		if other != set && set != "main" {
			all = append(all, module+"src/"+other+"/java/")
		}
	}
	return all, path.Dir(rest)
}

// resolve finds the file of a class, or one of a package's. A name with no dot is a class in the importer's own package.
func resolve(fsys fs.FS, from, module string) (file string, own bool) {
	first, _, _ := strings.Cut(module, ".")
	if eval.Among(first, "java javax jakarta") {
		return "", false
	}
	folders, home := roots(from)
	target := strings.ReplaceAll(module, ".", "/")
	if first == module && capitalised(module) {
		target = path.Join(home, module)
	}
	if file := sourceIn(fsys, folders, target); file != "" {
		return file, true
	}
	if !sameProject(home, target) {
		return "", false
	}
	// Another module of the same build may hold it.
	for _, pattern := range []string{"*/src/main/java", "*/*/src/main/java", "*/src/test/java"} {
		others, _ := fs.Glob(fsys, pattern)
		if file := sourceIn(fsys, others, target); file != "" {
			return file, true
		}
	}
	return "", !slices.ContainsFunc(testLibraries, func(library string) bool { return strings.HasPrefix(module, library) })
}

var testLibraries = []string{"com.google.common.truth", "org.junit", "org.assertj", "org.hamcrest", "org.mockito", "org.springframework.test"}

// sameProject reports whether two package folders share their organisation: com/acme, or a first name that is no domain.
func sameProject(home, target string) bool {
	a, b := strings.Split(home, "/"), strings.Split(target, "/")
	if len(a) < 2 || len(b) < 2 || !eval.Among(a[0], topPackages) {
		return a[0] == b[0] || home == "."
	}
	return a[0] == b[0] && a[1] == b[1]
}

func sourceIn(fsys fs.FS, folders []string, target string) string {
	for _, folder := range folders {
		whole := path.Join(folder, target)
		if !capitalised(path.Base(target)) {
			if files := sourcesIn(fsys, whole); len(files) > 0 {
				return files[0]
			}
		} else if info, err := fs.Stat(fsys, whole+Extensions); err == nil && info.Mode().IsRegular() {
			return whole + Extensions
		}
	}
	return ""
}

func sourcesIn(fsys fs.FS, dir string) (files []string) {
	entries, _ := fs.ReadDir(fsys, dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), Extensions) && entry.Type().IsRegular() {
			files = append(files, path.Join(dir, entry.Name()))
		}
	}
	return files
}

// neighbours lists the other files of a package.
func neighbours(fsys fs.FS, file string) (files []string) {
	folders, home := roots(file)
	for _, folder := range folders {
		files = append(files, sourcesIn(fsys, path.Join(folder, home))...)
	}
	return slices.DeleteFunc(files, func(other string) bool { return other == file })
}

// platform are the classes that need no import, or that tests often import with a wildcard.
const platform = "Object String StringBuilder Boolean Byte Character Short Integer Long Float Double Number Math System Class Enum Thread Runnable Iterable Comparable CharSequence Void " +
	"Throwable Error Exception RuntimeException AssertionError IllegalArgumentException IllegalStateException NullPointerException UnsupportedOperationException " +
	"IndexOutOfBoundsException ArithmeticException NumberFormatException ClassCastException IOException " +
	"List ArrayList LinkedList Set HashSet Map HashMap Arrays Collections Objects Optional Stream Duration BigDecimal Assert Assertions Assume Assumptions Mockito"

// global finds a class in the file's own package or in one that it imports whole, and a member of a class that it imports whole.
func global(m *eval.Machine, name string, wild []*term) *term {
	if capitalised(name) && !eval.Among(name, platform) {
		packages := []string{""}
		for _, module := range wild {
			if prefix, ok := module.Ref.(string); ok {
				packages = append(packages, prefix+".")
			}
		}
		for _, prefix := range packages {
			if module := m.Import(prefix + name); strings.HasSuffix(module.Origin, Extensions) {
				return m.Select(module, name)
			}
		}
	}
	for _, class := range wild {
		if class.Is(evidence.Code) {
			if value := m.Select(class, name); !value.Is(evidence.Member) {
				return value
			}
		} else if class.Is(evidence.Symbol) && provides(m, class, name) {
			return evidence.Select(class, name)
		}
	}
	own := capitalised(name) && !eval.Among(name, platform) && !slices.ContainsFunc(wild, isPlatformPackage)
	return evidence.Named(evidence.Symbol, name, "", own)
}

func isPlatformPackage(module *term) bool { return strings.HasPrefix(module.Origin, "java.") }

// provides reports whether a class whose members are all imported has one of a name.
func provides(m *eval.Machine, class *term, name string) bool {
	switch {
	case strings.HasSuffix(class.Origin, Extensions):
		unit := m.Side().Unit(m.File().Language, class.Origin)
		isMember := !capitalised(name) || strings.ToUpper(name) == name
		return unit != nil && isMember && !eval.SoundsLikeAssertion(name) && unit.Spells(name) && (capitalised(name) || declaresStatic(unit.Text, name))
	case name == "assertThat":
		return strings.Contains(class.Origin, "truth")
	case strings.Contains(class.Origin, "junit") || strings.Contains(class.Origin, "testng"):
		return strings.HasPrefix(class.Text, "Assert") && strings.HasPrefix(name, "assert") || strings.HasPrefix(class.Text, "Assum") && strings.HasPrefix(name, "assum")
	}
	return false
}

// declaresStatic reports whether a class declares a static member of a name, and does not just use or mention one.
func declaresStatic(text, name string) bool {
	for _, declaration := range strings.Split(text, "static ")[1:] {
		head := declaration[:max(0, strings.IndexAny(declaration, "(=;{"))]
		if words := strings.Fields(head); len(words) > 1 && words[len(words)-1] == name {
			return true
		}
	}
	return false
}

// declared lists the classes of a file, which is all that its neighbours see by name.
func declared(text string) (names []string) {
	previous := ""
	for word := range wordlist.Names(text) {
		if capitalised(word) && eval.Among(previous, "class interface enum record") {
			names = append(names, word)
		}
		previous = word
	}
	return names
}
