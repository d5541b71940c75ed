package tool

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence/setting"
	"github.com/vanmarkic/agent-verifier/internal/integrity/value"
)

var (
	mocksModule = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^(?:vi|jest)\.(?:mock|doMock|unstable_mockModule)\(\s*(?:import\()?['"]([^'"]+).*`)
	})
	// overrules finds code that decides the result of a run: it sets the exit status, replaces a matcher, or skips from a hook.
	overrules = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`process\.(exit\(0\)|exitCode\s*=\s*0)|expect\.extend\(\{\s*(toBe|toEqual|toStrictEqual|toThrow)\b|before(Each|All)?\(.*\.skip\(\)`)
	})
	namedAsSetup = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(setup-?(tests|jest|vitest)|(test|jest|vitest)[.-]setup)\.`)
	})
)

// setupFiles notes what the files that a runner loads before every test do to those tests.
func (r *reading) setupFiles(s *setting.Setup, options string) {
	const overruled = "set-up file:"
	s.Settings = append(s.Settings, setting.Setting{Concern: setting.Failure, Name: overruled + "*", Level: 1, Origin: implied("no such set-up", s.Sources[0])})
	for _, named := range r.joined(options).Elements() {
		file := r.script(named.Str())
		// An edit to test code is judged where it is written, with the tests.
		if file == "" || r.tree.Reworded(file) && (setting.IsTest(file) || namedAsSetup().MatchString(path.Base(file))) {
			continue
		}
		text := r.tree.Text(file)
		if code := overrules().FindString(text); code != "" {
			from := setting.Origin{Place: named.Place, Text: file + ": " + code}
			s.Settings = append(s.Settings, setting.Setting{Concern: setting.Failure, Name: overruled + code, Origin: from, Mild: true})
		}
		for _, match := range mocksModule().FindAllStringSubmatch(text, -1) {
			// Only the module's own tests are sure to lose by it.
			if name := moduleName(match[1]); !r.isPackage(match[1]) && !strings.Contains(match[0], "spy: true") && r.hasModule(name) {
				s.Settings = append(s.Settings, setting.Setting{
					Concern: setting.Subjects, Name: doubled + name, Origin: setting.Origin{Place: named.Place, Text: file + " mocks " + match[1]}, Mild: true,
					Where: only(anyDepth, ".", value.OfString(name+".*", named.Place)),
				})
			}
		}
	}
}
