package subject

import (
	"path"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// unparsedCode lists the kinds of file that hold behaviour, in no known language.
const unparsedCode = ".vue .svelte .astro .html .c .h .kt .sql .template .tmpl .hbs .ejs .j2 .jinja .mustache" +
	" .g4 .jj .jjt .jflex .lalrpop .pest .peggy .pegjs .jison" // grammars, from which a build writes code

// reads reports whether the test, or code that it reaches, may read a file that is not code.
func (w *walk) reads(file string) bool {
	name, test := path.Base(file), w.test
	if picksLibraries(file) || strings.Contains("/"+file, "/src/main/resources/") { // a framework reads these
		return w.library
	}
	if w.languageOf(file) != nil && importsByName(test.Place, name) { // its content is already part of the test
		return false
	}
	stem, _, _ := strings.Cut(name, ".")
	mentions := func(text string) bool {
		return strings.Contains(text, stem) || path.Dir(file) != "." && strings.Contains(text, path.Base(path.Dir(file))+"/") && path.Base(path.Dir(file)) != "src"
	}
	if w.lost && eval.Among(path.Ext(file), unparsedCode) || test.Place.Source != nil && mentions(test.Place.Source.Text) {
		return true
	}
	for _, o := range w.files {
		if o.unit != nil && mentions(o.unit.Text) {
			return true
		}
	}
	return false
}

func importsByName(test evidence.Place, name string) bool {
	at := strings.Index(test.Source.Text, name)
	if at < 0 {
		return false
	}
	line := test.Source.Span(at, at).WholeLines().Text()
	return strings.HasPrefix(line, "import ") || strings.Contains(line, "require(") || strings.Contains(line, "JSON.parse(")
}
