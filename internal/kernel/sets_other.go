//go:build purego || !(amd64 || arm64)

package kernel

func vectorSets() []routines { return nil }
