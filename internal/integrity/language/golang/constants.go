package golang

import (
	"slices"
	"strings"

	"github.com/vanmarkic/agent-verifier/internal/integrity/evidence"
)

// statuses lists net/http's names from 100, 200, 300, 400 and 500 up. A dash is a number with none.
var statuses = []string{
	"Continue SwitchingProtocols Processing EarlyHints",
	"OK Created Accepted NonAuthoritativeInfo NoContent ResetContent PartialContent MultiStatus AlreadyReported",
	"MultipleChoices MovedPermanently Found SeeOther NotModified UseProxy - TemporaryRedirect PermanentRedirect",
	"BadRequest Unauthorized PaymentRequired Forbidden NotFound MethodNotAllowed NotAcceptable ProxyAuthRequired RequestTimeout Conflict " +
		"Gone LengthRequired PreconditionFailed RequestEntityTooLarge RequestURITooLong UnsupportedMediaType RequestedRangeNotSatisfiable " +
		"ExpectationFailed Teapot - - MisdirectedRequest UnprocessableEntity Locked FailedDependency TooEarly UpgradeRequired - " +
		"PreconditionRequired TooManyRequests - RequestHeaderFieldsTooLarge",
	"InternalServerError NotImplemented BadGateway ServiceUnavailable GatewayTimeout HTTPVersionNotSupported VariantAlsoNegotiates " +
		"InsufficientStorage LoopDetected - NotExtended NetworkAuthenticationRequired",
}

var durations = []struct {
	name        string
	nanoseconds float64
}{{"Nanosecond", 1}, {"Microsecond", 1e3}, {"Millisecond", 1e6}, {"Second", 1e9}, {"Minute", 60e9}, {"Hour", 3600e9}}

// constant returns the value of a constant that tests write as often by name as by value, or nil.
func constant(module, name string) *term {
	switch module {
	case "time":
		for _, unit := range durations {
			if unit.name == name {
				return evidence.Num(unit.nanoseconds)
			}
		}
	case "net/http":
		if method, ok := strings.CutPrefix(name, "Method"); ok {
			return evidence.Str(strings.ToUpper(method))
		}
		status, ok := strings.CutPrefix(name, "Status")
		for class := 0; ok && class < len(statuses); class++ {
			if among(status, statuses[class]) {
				return evidence.Num(float64(100*(class+1) + slices.Index(strings.Fields(statuses[class]), status)))
			}
		}
	}
	return nil
}
