package plugin_test

import (
	"context"
	"fmt"

	"github.com/suffice-acq/suffice/sdk/plugin"
)

type greedy struct{}

func (greedy) Choose(_ context.Context, request plugin.ChooseRequest) ([]int, error) {
	return request.Case.Untaken(request.Measured.Actions), nil
}

var definition = plugin.Definition{
	Info: plugin.Info{Name: "greedy", Version: "1", Kind: plugin.KindPolicy},
	New:  func(context.Context, plugin.Config) (any, error) { return greedy{}, nil },
}

// This is the whole of a plugin's main function.
func ExampleServe() {
	plugin.Serve(definition)
}

func ExampleChecked() {
	ctx := context.Background()
	p, _ := definition.Make(ctx, plugin.Config{})
	c := plugin.Case{Actions: []plugin.Action{{ID: 0, Cost: 1}, {ID: 1, Cost: 2}}}
	_, err := plugin.Checked(definition.Info, p).Choose(ctx, plugin.ChooseRequest{Case: c, Budget: 2})
	fmt.Println(err)
	// Output: bad reply from the policy greedy: the chosen actions cost 3, which is over the budget of 2
}

func ExampleInfo_CheckSettings() {
	info := plugin.Info{Name: "mine", Settings: []plugin.Setting{{Name: "samples", Type: plugin.Int, Default: 32}, {Name: "step", Type: plugin.Float}}}
	fmt.Println(info.CheckSettings(map[string]any{"step": "1e-3"}))
	fmt.Println(info.CheckSettings(map[string]any{"samples": 2.5}))
	// Output:
	// map[samples:32 step:0.001] <nil>
	// map[] samples must be a whole number, not 2.5
}
