package dataset

import (
	"context"
	"fmt"

	"github.com/suffice-acq/suffice/plugins/linear/model"
	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

const manySetups = 12

// Propose suggests a protocol for a .npz file, or a folder of them.
func Propose(_ context.Context, data string) (protocol.Proposal, error) {
	files, err := recorded.ReadAll(data, extensions, recorded.NPZ(settings{}.parse))
	if err != nil {
		return protocol.Proposal{}, err
	}
	first := files[0].Case
	var count int
	var unjudged bool
	setups := map[string]bool{}
	for _, file := range files {
		_, noTruth := file.Truth(0)
		count, setups[file.Case.Geometry], unjudged = count+len(file.Digests), true, unjudged || noTruth != nil
	}
	setup, err := model.ParseSetup(first.Setup)
	if err != nil {
		return protocol.Proposal{}, err
	}
	seen := fmt.Sprintf("%d cases: %s.", count, setup.Geometry()) + doubts(setup, files[0])
	if len(first.Caveats) > 0 {
		seen += "\nThere is no y, so measurements are simulated from x."
	}
	if unjudged {
		seen += "\nThere is no x: calibrating needs the truths."
	}
	instrument := "{use: linear-replay}"
	// A few setups are no sample of what others will be like, so the calibration serves only them.
	if len(setups) >= manySetups {
		instrument = "{use: linear-replay, varying: true}  # A, noise or prior differ between the files"
	}
	quarter := min(setup.Unknowns()/setup.Rows(), len(first.Actions)) / 4 // of the actions that could determine the unknowns
	pipeline := fmt.Sprintf(`instrument: %s
sampler: {use: linear}  # exact draws under the file's Gaussian prior, which is standard normal if it gives none
policy: {use: variance}  # A-optimal design; or information, order, random
rounds: %s  # total cost spent by the end of each round
# outages: 0.3  # if the actions are sensors that may be down, so that runs go on without them
otherwise: report  # a run that cannot reach the target gives the bound that it did reach
`, instrument, recorded.List(recorded.Budgets(first, quarter)))
	return protocol.Proposal{Seen: seen, Pipeline: pipeline, Targets: []string{"nmse <= 0.1"}, Alpha: 0.1}, nil
}
