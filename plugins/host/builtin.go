package host

import (
	"fmt"
	"os"
	"strings"

	"github.com/suffice-acq/suffice/plugins/registry"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// ServeBuiltin serves one of the built-ins and exits, if a pool started this process for that. Otherwise it returns at once.
// A program that uses a pool calls it first thing in main, and a test in TestMain.
func ServeBuiltin(builtins []plugin.Definition) {
	if len(os.Args) != 5 || os.Args[1] != registry.BuiltinFlag {
		return
	}
	name, version, _ := strings.Cut(os.Args[3], "@")
	wanted := registry.Entry{Info: plugin.Info{Kind: plugin.Kind(os.Args[2]), Name: name, Version: version}, Digest: os.Args[4]}
	definition, err := registry.New(builtins, nil, "").Definition(wanted)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	plugin.Serve(definition)
}
