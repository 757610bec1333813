package registry

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/suffice-acq/suffice/sdk/input"
)

// A Lock is what a Python had installed when a plugin was added. The plugin starts only with all of it unchanged.
type Lock struct {
	Python   string            `json:"python"`          // major.minor
	Packages map[string]string `json:"packages"`        // versions by name
	Loose    string            `json:"loose,omitempty"` // a hash of the code on its path that belongs to no distribution
}

func readLock(ctx context.Context, python string, p Package, dir string) (*Lock, error) {
	var lock Lock
	output, err := lastLine(ctx, p.pythonCommand(dir, python, "lock.py"))
	if err == nil {
		err = json.Unmarshal(output, &lock)
	}
	if err != nil && ctx.Err() == nil {
		err = input.Errorf("the plugin's Python cannot list its packages; it must be 3.10 or later: %w", err)
	}
	return &lock, err
}

func checkLock(ctx context.Context, python string, p Package, dir string) error {
	found, err := readLock(ctx, python, p, dir)
	if err != nil {
		return err
	}
	var changes []error
	if found.Python != p.Lock.Python {
		changes = append(changes, fmt.Errorf("  Python is %s, not %s", found.Python, p.Lock.Python))
	}
	if found.Loose != p.Lock.Loose {
		changes = append(changes, errors.New("  the code that PYTHONPATH or a .pth file leads to has changed"))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Lock.Packages)) {
		if have, want := found.Packages[name], p.Lock.Packages[name]; have == "" {
			changes = append(changes, fmt.Errorf("  %s %s is missing", name, want))
		} else if have != want {
			changes = append(changes, fmt.Errorf("  %s is %s, not %s", name, have, want))
		}
	}
	if len(changes) == 0 {
		return nil
	}
	return input.Errorf("%s no longer has what %s@%s was added with; restore that, or add a new version and calibrate again:\n%w",
		python, p.Info.Name, p.Info.Version, errors.Join(changes[:min(len(changes), 10)]...))
}
