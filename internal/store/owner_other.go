//go:build !unix

package store

// OwnedLike changes nothing: only on Unix does root write for another user.
func OwnedLike(string) Option { return func(*Store) {} }
