//go:build !linux

package watch

// isBeingWritten reports whether some program is known to have a file open for writing.
func isBeingWritten(string) bool { return false }
