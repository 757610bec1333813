// Package proposal suggests a protocol for Cartesian MRI data.
package proposal

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

const pipeline = `instrument: {use: mri-replay}   # plays recorded scans back, line by line
sampler: {use: mri-sense, samples: 32}   # estimates noise and coil maps from the lines; learns its prior in calibrate
policy: {use: variance}   # the lines it is least sure of; for a scanner with a fixed order, use: learned
rounds: [%s]   # lines measured by the end of each round, of %d
`

// The shares of the lines at which rounds end. They lie closest where most scans clear the usual targets,
// which takes more lines with fewer coils.
var (
	manyCoils = []float64{0.178, 0.189, 0.2, 0.211, 0.222, 0.245, 0.278, 0.356, 0.55}
	fewCoils  = []float64{0.2, 0.25, 0.3, 0.35, 0.4, 0.47, 0.56, 0.67, 0.8}
)

// Propose returns the best built-in choices for cases like c.
func Propose(c plugin.Case) protocol.Proposal {
	shares, lines := manyCoils, len(c.Actions)
	if setup, err := cartesian.ParseSetup(c.Setup); err == nil && setup.Coils < 6 {
		shares = fewCoils
	}
	var rounds []string
	for _, share := range shares {
		rounds = append(rounds, strconv.Itoa(max(1, int(math.Round(share*float64(lines))))))
	}
	return protocol.Proposal{
		Seen:     fmt.Sprintf("%s; %d lines", c.Geometry, lines),
		Pipeline: fmt.Sprintf(pipeline, strings.Join(slices.Compact(rounds), ", "), lines),
		Targets:  []string{"psnr >= 33", "ssim >= 0.9"},
		Alpha:    0.05,
	}
}
