package registry

import (
	"context"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/launch"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// attachedPrefix starts the digest of a plugin under a debugger. Its code is whatever its author is editing, so it has a
// digest of its own each time it is started, and never runs under the calibration of an added version.
const attachedPrefix = "attached-"

func attachedDigest(a launch.Attachment) string { return attachedPrefix + hash([]byte(a.Token)) }

func attachedEntry(ctx context.Context, a launch.Attachment) (Entry, error) {
	process, err := a.Connect()
	if err != nil {
		return Entry{}, err
	}
	defer process.Close()
	infos, _, err := process.DescribeAll(ctx)
	if err != nil {
		return Entry{}, input.Errorf("%s does not answer at %s; start it with --debug again, or unset SUFFICE_ATTACH: %w", a.Name, a.Address, err)
	}
	info := infos[max(0, slices.IndexFunc(infos, func(info plugin.Info) bool { return info.Name == a.Name }))]
	return Entry{Info: info, Digest: attachedDigest(a)}, info.Validate()
}

func attachedProgram(entry Entry) (Program, error) {
	a, err := launch.Attached()
	if err == nil && attachedDigest(a) != entry.Digest {
		err = input.Errorf("%s ran under a debugger that this process is not attached to; add the plugin and calibrate again", entry)
	}
	return Program{1, math.MaxInt64, func(context.Context, func(string)) (*launch.Process, error) { return a.Connect() }}, err
}
