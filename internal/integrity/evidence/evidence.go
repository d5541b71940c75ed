// Package evidence is the model of what one side of a change establishes:
// tests, assertions, doubles, suppressions and settings, with no trace of syntax.
package evidence
