package code

import (
	"path"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/language/javascript"
)

// LanguageOf returns the language of a file, or nil.
func LanguageOf(file string) *eval.Language {
	switch extension := path.Ext(file); {
	case eval.Among(extension, javascript.Extensions), extension == ".json" && javascript.Language().Role(file, "") == eval.Support:
		return javascript.Language()
	}
	return nil
}
