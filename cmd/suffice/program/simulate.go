package program

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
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
	data, order, out string
	number           int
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
				fmt.Fprintf(a.Log(), "Waiting up to %v for `suffice run` to listen on %s.\n", s.Patience, s.Address)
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
	a.CaseFlags(cmd, &s.data, &s.number)
	flags := cmd.Flags()
	flags.DurationVar(&s.RepetitionTime, "tr", 500*time.Millisecond, "repetition time: how long one line of every slice takes")
	flags.StringVar(&s.order, "order", "", "text file of the lines to take first, in place of the protocol's order")
	flags.StringVar(&s.Address, "to", "", "the server's host and port (default: the protocol's, or "+mrd.Address+")")
	flags.DurationVar(&s.Patience, "wait", 6*time.Minute, "how long the server may take to appear, and to answer")
	flags.StringVar(&s.out, "out", "", "folder for the images and the certificate that come back")
	return cmd
}

// prepareSimulation fills in what the flags left to the protocol, and reads the case.
func (a *app) prepareSimulation(ctx context.Context, s *simulation, args []string) (none simulator.Recording, err error) {
	if _, _, err := net.SplitHostPort(cmp.Or(s.Address, mrd.Address)); err != nil || s.RepetitionTime < 0 || s.Patience <= 0 {
		return none, input.Errorf("--to needs a host and a port, such as %s, and --tr and --wait positive times, such as 500ms", mrd.Address)
	}
	var (
		given map[string]any
		order []int
	)
	if len(args) > 0 {
		given, order, err = a.scannerOf(ctx, args[0], s.order == "")
	}
	if err == nil && s.order != "" {
		order, err = simulator.ReadOrder(s.order)
	}
	if err != nil {
		return none, err
	}
	checked, err := live.Definition.Info.CheckSettings(given)
	config := plugin.Config{Settings: checked}
	link, errLink := live.ReadSettings(config)
	if err := cmp.Or(err, errLink, out.Prepare(s.out)); err != nil {
		return none, err
	}
	s.Address, s.StopID = cmp.Or(s.Address, link.Listen), link.StopID
	return simulator.Load(ctx, config, s.data, s.number, order)
}

// scannerOf gives the settings of a protocol's instrument and, if that is wanted, its order of lines.
func (a *app) scannerOf(ctx context.Context, path string, ordered bool) (settings map[string]any, order []int, err error) {
	s, p, err := a.Load(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	pipeline, err := s.Resolve(ctx, p)
	if err != nil {
		return nil, nil, err
	}
	if info := live.Definition.Info; pipeline.Replay.Info.Name != info.Replay {
		return nil, nil, p.At("instrument", fmt.Errorf("the simulator is an MRI scanner, and needs a protocol for %s or %s", info.Name, info.Replay))
	}
	if ordered {
		order, err = s.Order(ctx, p)
	}
	return pipeline.Instrument.Settings, order, err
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
	fmt.Fprintf(w, "%s %d of %d lines in %.2f s, and %s", ending, r.Lines, r.FullLines, r.ScanSeconds, image)
	if r.Stopped && r.SecondsSaved > 0 {
		fmt.Fprintf(w, ": %.2f of %.2f s saved.\n", r.SecondsSaved, r.FullSeconds)
	} else {
		fmt.Fprintln(w, ": no time saved.")
	}
}
