// Package e2e tries the built command on real projects with real tools. Its
// tests need the build tag e2e, and install what they use into a cache folder:
//
//	go test -tags e2e -timeout 60m ./e2e
package e2e
