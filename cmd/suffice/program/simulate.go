package program

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"net"
	"time"

	"github.com/spf13/cobra"

	"github.com/suffice-acq/suffice/internal/app/cli"
	"github.com/suffice-acq/suffice/internal/app/out"
	"github.com/suffice-acq/suffice/plugins/mri/images"
	"github.com/suffice-acq/suffice/plugins/mri/live"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/plugins/mri/simulator"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A simulation is the flags of simulate.
type simulation struct {
	simulator.Scanner
	request    simulator.Request
	order, out string
}

func (a *app) simulateCommand() *cobra.Command {
	var s simulation
	cmd := &cobra.Command{
		Use:   "simulate [PROTOCOL]",
		Short: "Play a recorded scan into the MRD link, as a scanner would",
		Long: "Simulate sends a case line by line to a run whose instrument is mrd, obeys its stop, and reports the time saved.\n" +
			"A protocol gives the order of the lines, the address, the stop message and how the file is read (case: volume).\n" +
			"With neither a protocol nor --order, the lines go in ascending order.",
		Example: "  suffice run live.yaml &\n  suffice simulate live.yaml --data unseen/scan.h5 --case 2 --tr 500ms",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			recording, err := a.prepareSimulation(cmd.Context(), &s, args)
			if err != nil {
				return err
			}
			show, finish := a.Progress("lines")
			s.Progress = show
			s.Waiting = func() {
				fmt.Fprintf(a.Log(), "Waiting up to %v for `suffice run` or `suffice serve` to listen on %s.\n", s.Timeout, s.Address)
			}
			report, err := s.Play(cmd.Context(), recording)
			finish()
			if err == nil && s.out != "" {
				err = saveReplies(s.out, recording.Case, report)
			}
			if err != nil {
				return err
			}
			return a.Print(report, func(w io.Writer) { describeSimulation(w, report) })
		},
	}
	a.CaseFlags(cmd, &s.request.Path, &s.request.Case)
	flags := cmd.Flags()
	flags.DurationVar(&s.RepetitionTime, "tr", 500*time.Millisecond, "repetition time: how long one line, or one shot, of every slice takes, or one readout of a 3-D scan")
	flags.StringVar(&s.order, "order", "", "text file of the lines to take first, in place of the protocol's order")
	flags.StringVar(&s.Address, "to", "", "the server's host and port (default: the protocol's, or "+mrd.Address+")")
	flags.DurationVar(&s.Timeout, "wait", 6*time.Minute, "how long the server may take to appear, and to answer")
	flags.StringVar(&s.out, "out", "", "folder for the images and the certificate that come back")
	flags.StringVar(&s.request.Protocol, "config", "", "the protocol to ask a server for (default: the name of PROTOCOL)")
	faults := &s.request.Faults
	flags.Float64Var(&faults.Shift, "motion", 0, "millimetres by which the subject shifts")
	flags.Float64Var(&faults.Angle, "motion-angle", 45, "the direction of that shift, in degrees from the phase axis towards the readout")
	flags.Float64Var(&faults.Tilt, "motion-tilt", 0, "degrees by which that direction turns towards the partitions of a 3-D scan")
	flags.Float64Var(&faults.Spike, "spike", 0, "put a spike in one line, of this height over the greatest sample")
	flags.Lookup("spike").NoOptDefVal = "0.3"
	flags.IntSliceVar(&faults.DeadCoils, "dead-coil", nil, "coils, counted from 0, that fail and give only noise")
	flags.IntVar(&faults.After, "fault-after", 8, "how many lines are taken before the motion, the spike or the failure")
	return cmd
}

// prepareSimulation fills in what the flags left to the protocol, and reads the case.
func (a *app) prepareSimulation(ctx context.Context, s *simulation, args []string) (none simulator.Recording, err error) {
	if _, _, err := net.SplitHostPort(cmp.Or(s.Address, mrd.Address)); err != nil || s.RepetitionTime < 0 || s.Timeout <= 0 {
		return none, input.Errorf("--to needs a host and a port, such as %s, and --tr and --wait positive times, such as 500ms", mrd.Address)
	}
	faults := s.request.Faults
	if sum := faults.Shift + faults.Angle + faults.Tilt + faults.Spike; math.IsNaN(sum) || math.IsInf(sum, 0) || faults.After < 0 {
		return none, input.Errorf("--motion, --motion-angle, --motion-tilt and --spike need finite numbers, and --fault-after a count of lines")
	}
	var given map[string]any
	if len(args) > 0 {
		given, err = a.followProtocol(ctx, s, args[0])
	}
	if err == nil && s.order != "" {
		s.request.Order, err = simulator.ReadOrder(s.order)
	}
	if err != nil {
		return none, err
	}
	checked, err := live.Definition.Info.CheckSettings(given)
	s.request.Config = plugin.Config{Settings: checked}
	link, errLink := live.ReadSettings(s.request.Config)
	if err := cmp.Or(err, errLink, out.Prepare(s.out)); err != nil {
		return none, err
	}
	s.Address, s.StopID = cmp.Or(s.Address, link.Listen), link.StopID
	s.request.RepetitionTime = s.RepetitionTime
	return simulator.Load(ctx, s.request)
}

// followProtocol gives the settings of a protocol's instrument, and takes its name and order unless the flags have others.
func (a *app) followProtocol(ctx context.Context, s *simulation, path string) (settings map[string]any, err error) {
	service, p, err := a.Load(ctx, path)
	if err != nil {
		return nil, err
	}
	pipeline, err := service.Resolve(ctx, p)
	if err != nil {
		return nil, err
	}
	if info := live.Definition.Info; pipeline.Replay.Info.Name != info.Replay {
		return nil, p.At("instrument", fmt.Errorf("the simulator is an MRI scanner, and needs a protocol for %s or %s", info.Name, info.Replay))
	}
	s.request.Protocol = cmp.Or(s.request.Protocol, p.Name)
	if s.order == "" {
		s.request.Order, err = service.Order(ctx, p)
	}
	return pipeline.Instrument.Settings, err
}

func saveReplies(dir string, c plugin.Case, report simulator.Report) (err error) {
	result := out.Result{Arrays: array.Bundle{}, Certificate: report.Certificate}
	if len(report.Result) > 0 {
		maps.Copy(result.Arrays, report.Result)
		request := plugin.ExportRequest{Case: c, Estimate: report.Result["estimate"], SD: report.Result["sd"], Certificate: report.Certificate}
		if result.Exported, err = images.Files(request); err != nil {
			return err
		}
	}
	if !report.Plain.IsZero() {
		result.Arrays["plain"] = report.Plain
	}
	return result.Write(dir)
}

func describeSimulation(w io.Writer, r simulator.Report) {
	for _, message := range r.Messages {
		fmt.Fprintln(w, "The server said:", cli.Plain(message))
	}
	ending, image := "Not stopped: took", "no image came back"
	if r.Stopped {
		ending = "Stopped after"
	}
	if r.ImageSeconds > 0 {
		image = fmt.Sprintf("the image was back at %.2f s", r.ImageSeconds)
	}
	lines := fmt.Sprintf("%d of %d lines", r.Lines, r.FullLines)
	if r.Lines > r.FullLines {
		lines = fmt.Sprintf("%d lines, with repeats, for a scan of %d", r.Lines, r.FullLines)
	}
	fmt.Fprintf(w, "%s %s in %.2f s, and %s", ending, lines, r.ScanSeconds, image)
	if r.Stopped && r.SecondsSaved > 0 {
		fmt.Fprintf(w, ": %.2f of %.2f s saved.\n", r.SecondsSaved, r.FullSeconds)
	} else {
		fmt.Fprintln(w, ": no time saved.")
	}
}
