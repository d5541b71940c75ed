//go:build !linux

package sandbox

import (
	"context"
	"runtime"
)

// Isolate refuses: isolation needs Linux.
func Isolate(context.Context, IsolateOptions) (Space, error) {
	return nil, unavailable("Run the image, or leave out --isolate.", "isolation needs Linux, and this is %s", runtime.GOOS)
}
