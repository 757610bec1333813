package plugin

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/suffice-acq/suffice/sdk/array"
)

// The instrument that replays a domain's recordings may also speak for the domain, by the optional methods in this
// file. None of them can change a bound.

// A Proposer suggests a protocol for some data, which is what "suffice init" prints.
type Proposer interface {
	Propose(ctx context.Context, request ProposeRequest) (Proposal, error)
}

// An Exporter puts a result into the domain's own formats, for --out.
type Exporter interface {
	Export(ctx context.Context, request ExportRequest) (Files, error)
}

// A Drawer says what one round of a case looks like, for "runs map", reports and the dashboard.
type Drawer interface {
	Draw(ctx context.Context, request DrawRequest) (Scene, error)
}

// A Simulator writes cases that it can replay, for "suffice demo" and "plugin verify".
type Simulator interface {
	Simulate(ctx context.Context, request SimulateRequest) (Simulation, error)
}

// A Practitioner knows how its field measures less without suffice, which "suffice trial" compares with.
type Practitioner interface {
	Baselines(ctx context.Context, request BaselinesRequest) ([]Baseline, error)
}

// A BaselinesRequest is a case that has been measured completely.
type BaselinesRequest struct {
	Case     Case
	Measured Measurements
}

// A Baseline is a usual way to measure less, such as twofold parallel imaging.
type Baseline struct {
	Name     string
	Actions  []int
	Estimate array.Array // from those actions alone
}

// A ProposeRequest is what the user has said of the protocol.
type ProposeRequest struct {
	Data string // an absolute path, of a file or folder
	// Settings are those given with --set, without defaults. The instrument was made with them, and suffice adds
	// any that the proposal leaves out of its instrument.
	Settings map[string]any
	Targets  []string // such as "psnr>=33"; none for the usual ones
	Alpha    float64  // zero for the usual one
	Live     bool     // runs will measure with a device
}

// A Proposal is a protocol in parts.
type Proposal struct {
	// Seen describes the data in a line or two, for the comment at the top.
	Seen string
	// Pipeline is commented YAML with the keys instrument, sampler, policy and rounds, and any others that it needs.
	// Cases whose truth shaped it belong under "split: {pilots: [DIGEST, ...]}", so that they never calibrate.
	Pipeline string
	// Targets and Alpha are used unless the user gives their own.
	Targets []string
	Alpha   float64
}

// An ExportRequest is the result of a run or of a reconstruction.
type ExportRequest struct {
	Source       Source // its file may have gone since
	Case         Case
	Measured     Measurements // those that the estimate rests on
	Estimate, SD array.Array
	Certificate  []byte // JSON; empty for a reconstruction
}

// Files holds the content of files, by relative paths with slashes, such as "dicom/0001.dcm".
type Files map[string][]byte

func (f Files) check() error {
	for name := range f {
		portable := fs.ValidPath(name) && !strings.ContainsAny(name, `\:`)
		if !portable || strings.HasPrefix(name, ".") {
			return fmt.Errorf("%q cannot name an exported file; give a relative path with slashes that does not start with a dot", name)
		}
	}
	return nil
}

// Landmark begins the names of learned arrays that a sampler shares with pictures and exports, such as the surveyed ground.
// Where the truth is a place of up to three numbers, Draw and Export find them in the case's setup.
const Landmark = "landmark."

// A DrawRequest is one round of a case.
type DrawRequest struct {
	Source   Source // its file may have gone since
	Case     Case
	Measured Measurements // up to this round
	Estimate array.Array
	// SD, Samples and Truth may each be missing.
	SD, Samples, Truth array.Array
	// Bounds has the finite bounds by metric. They are provisional unless Certified is set.
	Bounds    map[string]float64
	Certified bool
}

// A Purpose says what simulated cases are for.
type Purpose string

// The purposes. Cases for the first two come from one population, and may be asked for in one folder.
const (
	ToCalibrate Purpose = "calibrate" // enough groups for a calibration
	ToEvaluate  Purpose = "evaluate"  // a few dozen more
	ToVerify    Purpose = "verify"    // small ones, each a group of its own
)

// A SimulateRequest asks for recorded cases.
type SimulateRequest struct {
	Dir     string // an absolute path, of a folder that exists
	Purpose Purpose
	Cases   int // for ToVerify, how many are wanted
	Seed    uint64
}

// A Simulation says where simulated cases are.
type Simulation struct {
	Path    string   // a file or folder within the request's, which List accepts
	Targets []string // that suit the cases; none for those that Propose gives
}

// The host names the folder of journals in the variable SpoolVariable. A journal is a run's token and JournalSuffix.
const (
	SpoolVariable = "SUFFICE_SPOOL"
	JournalSuffix = ".journal"
)

// Journal is the path of a file or folder in which an instrument may keep what it has measured for this run, so that
// it outlives a crash. Only its parent is made. Suffice removes it once the run's measurements are stored.
// It is empty outside a run.
func (s Source) Journal() (string, error) {
	spool := os.Getenv(SpoolVariable)
	if spool == "" || s.Run == "" {
		return "", nil
	}
	return filepath.Join(spool, filepath.Base(s.Run)+JournalSuffix), os.MkdirAll(spool, 0o700)
}
