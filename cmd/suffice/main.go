// Command suffice measures until it is enough. See the README.
package main

import (
	"os"

	"github.com/suffice-acq/suffice/internal/app/cli"
	"github.com/suffice-acq/suffice/internal/temporal/engine/embedded"
)

func main() {
	os.Exit(cli.Main(embedded.Start))
}
