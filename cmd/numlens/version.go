package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is set by the linker in packaged builds.
var release string

func version() string {
	if release != "" {
		return release
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "(devel)" && build.Main.Version != "" {
		return build.Main.Version
	}
	return "development"
}

func versionCommand(shared *sharedFlags) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version and the platform it was built for",
		Example: "  numlens version",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			platform := runtime.GOOS + "/" + runtime.GOARCH
			if shared.json {
				return printJSON(map[string]string{"version": version(), "go": runtime.Version(), "platform": platform})
			}
			_, err := fmt.Printf("numlens %s (%s, %s)\n", version(), runtime.Version(), platform)
			return err
		},
	}
}
