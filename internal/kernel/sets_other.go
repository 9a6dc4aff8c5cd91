//go:build purego || !amd64

package kernel

func vectorSets() []routines { return nil }
