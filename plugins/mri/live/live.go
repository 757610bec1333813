// Package live is the instrument "mrd": a server of the MRD streaming protocol that takes a scanner's lines as they
// arrive, and tells it to stop once a run has cleared.
//
// The scanner sets the pace. Its connection is read without pause whatever the run does, and is always answered
// and closed, with or without a run's result. Of the header only the geometry is kept.
// Lines are journalled as they arrive, and a process that takes over a run finds them there.
package live

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"net"
	"os"
	"slices"
	"time"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/plugins/mri/repeat"
	"github.com/suffice-acq/suffice/plugins/mri/replay"
	"github.com/suffice-acq/suffice/plugins/mri/scan"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Definition is the plugin. It has all of mri-replay's settings, so that a calibration by replay serves it.
var Definition = plugin.Definition{
	Info: plugin.Info{
		Name: "mrd", Version: replay.Definition.Info.Version, Kind: plugin.KindInstrument,
		Models: replay.Definition.Info.Models, Replay: replay.Definition.Info.Name, Streams: true,
		Summary:  "Takes a live scan over the MRD streaming protocol, and stops the scanner",
		Settings: slices.Concat(replay.Definition.Info.Settings, linkSettings),
	},
	New: func(_ context.Context, config plugin.Config) (any, error) {
		s, err := ReadSettings(config)
		return &instrument{newListener(s, log.New(os.Stderr, "", 0))}, err
	},
}

const floatImages = "float32"

var linkSettings = []plugin.Setting{
	{Name: "listen", Type: plugin.String, Default: mrd.Address, Operational: true, Summary: "the host and port that the scanner connects to"},
	{
		Name: "stop_id", Type: plugin.Int, Min: new(1.0), Max: new(65535.0), Operational: true,
		Summary: "the id of a stop message that the client knows; without one the stop is a text",
	},
	{Name: "stop_name", Type: plugin.String, Default: "stop", Operational: true, Summary: "the name in the stop message"},
	{
		Name: "stop_payload", Type: plugin.Ints, Default: []int{1}, Min: new(0.0), Max: new(255.0), Operational: true,
		Summary: "the bytes of data in the stop message",
	},
	{
		Name: "images", Type: plugin.String, Default: "uint16", Choices: []string{"uint16", floatImages}, Operational: true,
		Summary: "the type of the pixels that the scanner gets",
	},
	{Name: "repeats", Type: plugin.Bool, Default: true, Operational: true, Summary: "whether the order takes one line again now and then, to show motion"},
	{Name: "elliptical", Type: plugin.Bool, Default: false, Operational: true, Summary: "whether a 3-D scan leaves out the corners of k-space, which no header says"},
	{
		Name: "stall_seconds", Type: plugin.Float, Default: 60, Min: new(0.01), Max: new(86400.0), Operational: true,
		Summary: "how long a connected scanner may be silent",
	},
	{
		Name: "result_seconds", Type: plugin.Float, Default: 300, Min: new(0.01), Max: new(86400.0), Operational: true,
		Summary: "how long a scanner that has finished is kept waiting for the run's result",
	},
}

// Settings are those of the instrument that a live scan depends on.
type Settings struct {
	Case string `json:"case"`
	Peak string `json:"peak"`
	scan.Options
	Listen        string  `json:"listen"`
	StopID        uint16  `json:"stop_id"`
	StopName      string  `json:"stop_name"`
	StopPayload   []byte  `json:"stop_payload"`
	Images        string  `json:"images"`
	Repeats       bool    `json:"repeats"`
	Elliptical    bool    `json:"elliptical"`
	StallSeconds  float64 `json:"stall_seconds"`
	ResultSeconds float64 `json:"result_seconds"`
}

// ReadSettings checks what the declared types and ranges cannot. An address with no host is on loopback.
func ReadSettings(config plugin.Config) (s Settings, err error) {
	if err := config.Decode(&s); err != nil {
		return s, err
	}
	host, port, err := net.SplitHostPort(s.Listen)
	if err != nil || port == "" {
		return s, input.Errorf("listen must be a host and a port, such as %s, not %q", mrd.Address, s.Listen)
	}
	s.Listen = net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port)
	if mrd.IsStandard(s.StopID) {
		return s, input.Errorf("stop_id cannot be %d, which MRD uses for another message; the usual one is %d", s.StopID, mrd.StopID)
	}
	return s, nil
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

type instrument struct{ *listener }

// Open waits for a scanner, and returns at the first line of its last slice, which completes the description of the case.
func (i *instrument) Open(ctx context.Context, source plugin.Source) (plugin.Case, error) {
	if source.Path != "" {
		return plugin.Case{}, input.Errorf("mrd takes its scan from a scanner, not from --data; play a file into it with `suffice simulate`")
	}
	s, err := i.await(ctx, source)
	if err != nil {
		return plugin.Case{}, err
	}
	return s.lines.describe(ctx)
}

// Measure waits for a round's lines, or for the end of the scan if it is completing.
func (i *instrument) Measure(ctx context.Context, request plugin.MeasureRequest) (plugin.Measurements, error) {
	s := i.find(request.Source)
	switch {
	case s == nil && request.Completing:
		return plugin.Measurements{}, nil
	case s == nil:
		return plugin.Measurements{}, fmt.Errorf("%w: %w", plugin.ErrWithheld, errLost)
	case request.Completing:
		return s.lines.rest(ctx, request.Actions)
	}
	return s.lines.round(ctx, request.Actions)
}

// Truth is the image of a scan that ran to its end.
func (i *instrument) Truth(ctx context.Context, source plugin.Source) (plugin.Truth, error) {
	s := i.find(source)
	if s == nil {
		return plugin.Truth{}, input.Errorf("the scan is no longer held, so its truth is unknown")
	}
	return s.lines.truth(ctx)
}

// Finish answers the scanner. Without a certificate it returns once the last line is in, so that the run can count
// what was taken. With one it returns once the scanner has had it.
func (i *instrument) Finish(ctx context.Context, request plugin.FinishRequest) error {
	s, isLast := i.find(request.Source), len(request.Certificate) > 0
	switch gone := s == nil || s.conn == nil; {
	case gone && isLast:
		i.log.Print("the link to the scanner is gone, so it was not sent the result")
	case gone:
		return errLost
	case request.Source.Run == "": // a scan that arrived, and got no run
		s.decline()
	case isLast:
		s.conclude(request)
		if err := wait(ctx, s.closed); err != nil {
			return err
		}
	default:
		s.conclude(request)
		return s.lines.awaitEnd(ctx)
	}
	i.release(request.Source)
	return nil
}

// Receive waits for a scan whose configuration names the protocol.
func (i *instrument) Receive(ctx context.Context, request plugin.ReceiveRequest) (string, error) {
	return i.receive(ctx, request.Names)
}

// Sequence gives the scanner's numbers of the lines, with those that it takes again to show motion.
func (i *instrument) Sequence(_ context.Context, request plugin.SequenceRequest) ([]int, error) {
	setup, err := cartesian.SetupOf(request.Case)
	breaksTrain := setup.Echoes != nil && setup.Train == 0
	if err != nil || !i.Repeats || breaksTrain || setup.Averages > 0 { // averages are repeats already
		return setup.Steps(request.Order), err
	}
	var rounds [][]int
	start := 0
	for _, end := range request.RoundEnds {
		rounds, start = append(rounds, request.Order[start:end]), end
	}
	return setup.Steps(append(repeat.Order(rounds, setup), request.Order[start:]...)), nil
}

func wait(ctx context.Context, event <-chan struct{}) error {
	select {
	case <-event:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
