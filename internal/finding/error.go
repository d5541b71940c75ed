package finding

import (
	"errors"
	"fmt"
)

// Error is a failure of the verifier that knows its code and its remedy.
type Error struct {
	Code Code
	Help string
	Err  error
}

// Errorf makes an Error. Help says what to do next.
func Errorf(code Code, help, format string, args ...any) error {
	return &Error{Code: code, Help: help, Err: fmt.Errorf(format, args...)}
}

func (e *Error) Error() string { return e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

// FromError turns an error into a finding. One that names no code is put down to the machine.
func FromError(err error) Finding {
	f := Finding{Code: InfrastructureFailed, Summary: err.Error()}
	if known, ok := errors.AsType[*Error](err); ok {
		f.Code, f.Help = known.Code, known.Help
	}
	f.Fingerprint = Fingerprint(f.Code, "", f.Summary)
	return f
}

// AllFromError is FromError for an error that may be joined from several, or hold findings of its own.
func AllFromError(err error) []Finding {
	var holder interface{ Findings() []Finding }
	// Only at the top: below a wrapper, the wrapper's code and words stand.
	joined, isJoined := err.(interface{ Unwrap() []error })
	switch {
	case err == nil:
		return nil
	case isJoined:
		var all []Finding
		for _, each := range joined.Unwrap() {
			all = append(all, AllFromError(each)...)
		}
		return all
	case errors.As(err, &holder):
		return holder.Findings()
	}
	return []Finding{FromError(err)}
}
