// Command suffice measures until it is enough. See the README.
package main

import (
	"os"

	"github.com/suffice-acq/suffice/cmd/suffice/program"
	"github.com/suffice-acq/suffice/internal/temporal/engine/embedded"
)

func main() {
	os.Exit(program.New(embedded.Start).Main())
}
