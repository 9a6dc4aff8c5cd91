//go:build tools

package main

// The generator reads this package's types, so it must stay in go.mod.
import _ "github.com/numlens/numlens/internal/kernel"
