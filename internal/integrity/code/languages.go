package code

import (
	"path"

	"github.com/vanmarkic/agent-verifier/internal/integrity/eval"
	"github.com/vanmarkic/agent-verifier/internal/integrity/language/golang"
	"github.com/vanmarkic/agent-verifier/internal/integrity/language/java"
	"github.com/vanmarkic/agent-verifier/internal/integrity/language/javascript"
	"github.com/vanmarkic/agent-verifier/internal/integrity/language/python"
	"github.com/vanmarkic/agent-verifier/internal/integrity/language/rust"
)

// LanguageOf returns the language of a file, or nil.
func LanguageOf(file string) *eval.Language {
	switch extension := path.Ext(file); {
	case eval.Among(extension, javascript.Extensions), extension == ".json" && javascript.Language().Role(file, "") == eval.Support:
		return javascript.Language()
	case extension == golang.Extensions:
		return golang.Language()
	case extension == rust.Extensions:
		return rust.Language()
	case extension == python.Extensions:
		return python.Language()
	case extension == java.Extensions:
		return java.Language()
	}
	return nil
}
