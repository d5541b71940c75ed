// Package gotool tells which paths the go command passes over, as "go help packages" describes.
package gotool

import (
	"slices"
	"strings"
)

// Foreign reports whether a path is or lies in a folder of test data or of vendored code.
func Foreign(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool { return name == "testdata" || name == "vendor" })
}

// Hidden reports whether a name in a path starts with a dot or an underscore.
func Hidden(path string) bool {
	return strings.Contains("/"+path, "/.") || strings.Contains("/"+path, "/_")
}

// PassesOver reports whether the pattern "./..." leaves a path out.
func PassesOver(path string) bool { return Foreign(path) || Hidden(path) }
