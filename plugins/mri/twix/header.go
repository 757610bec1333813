package twix

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
)

// noiseBandwidth is that of Siemens' receivers, as their converter states it.
const noiseBandwidth = 0.793

var (
	trajectories = map[float64]string{0: "cartesian", 1: "cartesian", 2: "radial", 4: "spiral", 8: "BLADE"}
	// referenceModes has those that say whether reference lines come from the scan's own sequence.
	referenceModes = map[float64]string{2: "embedded", 4: "separate", 8: "separate"}
)

func (m measurement) lines() []readout {
	return slices.DeleteFunc(slices.Clone(m.readouts), func(r readout) bool { return !r.isLine() })
}

// check refuses what ISMRMRD's heads cannot say.
func (m measurement) check() error {
	lines := m.lines()
	for _, line := range lines {
		for _, flag := range unsupported {
			if line.Mask&flag.bit != 0 {
				return fmt.Errorf("line %d has the flag %s, which is not supported", line.Line, flag.name)
			}
		}
		if line.CoilSelect != lines[0].CoilSelect {
			return errors.New("its lines come from several selections of coils (CoilSelect), which is not supported")
		}
	}
	counted := slices.ContainsFunc(lines, func(r readout) bool { return r.Line != lines[0].Line })
	if len(lines) > 0 && !counted {
		return errors.New("its line counter never changes, so it is no image, or its readouts cannot be placed; in Pulseq, label them with LIN")
	}
	return nil
}

func (m measurement) header() ismrmrd.Header {
	p := m.protocol
	e := ismrmrd.Encoding{
		Trajectory:  cmp.Or(trajectories[p.number("sKSpace.ucTrajectory")], "unknown"),
		Calibration: new(referenceModes[p.number("sPat.ucRefScanMode")]),
		Multiband:   new(int(p.number("sSliceAcceleration.lMultiBandFactor"))),
		TrainLength: new(int(p.number("sFastImaging.lTurboFactor"))),
	}
	if p.number("sFastImaging.lEPIFactor") > 1 || p.number("alRegridMode") > 1 {
		e.Trajectory = "epi"
	}
	if lines := m.lines(); len(lines) > 0 {
		e.Limits = limitsOf(lines)
		e.Encoded, e.Recon = p.spaces(lines[0], *e.Limits.Line)
		if e.Limits.Partition.Count() > 1 {
			p.addSlab(&e)
		}
	}
	return ismrmrd.Header{
		Patient: new(p.text("PatientID")), Vendor: new(ismrmrd.Siemens), NoiseBandwidth: new(noiseBandwidth),
		Measurement: &ismrmrd.Information{Protocol: m.name, FrameOfReference: p.text("FrameOfReference")},
		Encodings:   []ismrmrd.Encoding{e},
	}
}

func limitsOf(lines []readout) ismrmrd.Limits {
	limit := func(counter func(readout) uint16) *ismrmrd.Limit {
		l := &ismrmrd.Limit{Minimum: math.MaxUint16}
		for _, line := range lines {
			l.Minimum, l.Maximum = min(l.Minimum, counter(line)), max(l.Maximum, counter(line))
		}
		return l
	}
	return ismrmrd.Limits{
		Line:      limit(func(r readout) uint16 { return r.Line }),
		Partition: limit(func(r readout) uint16 { return r.Partition }),
		Average:   limit(func(r readout) uint16 { return r.Average }),
		Slice:     limit(func(r readout) uint16 { return r.Slice }),
	}
}

func (p protocol) isPulseq() bool {
	return strings.Contains(strings.ToLower(p.text("tSequenceFileName")), "pulseq") || p.number("iNoOfFourierLines") == 1
}

// addSlab gives the spaces of a 3-D scan their third axis. The slab's thickness is that of its images, and the
// partitions cover that and the slice oversampling.
func (p protocol) addSlab(e *ismrmrd.Encoding) {
	images, partitions := int(p.number("sKSpace.lImagesPerSlab")), int(p.number("sKSpace.lPartitions"))
	if p.isPulseq() || images < 2 || partitions < 2 {
		e.Encoded.Matrix.Z = int(e.Limits.Partition.Maximum) + 1
		e.Recon.Matrix.Z = e.Encoded.Matrix.Z
		return
	}
	e.Encoded.Matrix.Z, e.Recon.Matrix.Z = partitions, images
	e.Encoded.FieldOfView.Z *= 1 + p.number("sKSpace.dSliceOversamplingForDialog")
}

// spaces gives what was encoded, and the image, which has square pixels and no oversampling.
//
// A Pulseq sequence leaves the protocol's matrix as the operator had it. There the readouts give the matrix, and nothing is cropped.
func (p protocol) spaces(first readout, lines ismrmrd.Limit) (encoded, recon ismrmrd.Space) {
	recon.FieldOfView = ismrmrd.XYZ[float64]{
		X: p.number("sSliceArray.asSlice[0].dReadoutFOV"), Y: p.number("sSliceArray.asSlice[0].dPhaseFOV"), Z: p.number("sSliceArray.asSlice[0].dThickness"),
	}
	view, base, steps := recon.FieldOfView, p.number("sKSpace.lBaseResolution"), p.number("sKSpace.lPhaseEncodingLines")
	if p.isPulseq() || min(view.X, view.Y, base, steps) <= 0 {
		recon.Matrix = ismrmrd.XYZ[int]{X: int(first.Samples) - int(first.CutPre) - int(first.CutPost), Y: int(lines.Maximum) + 1, Z: 1}
		return recon, recon
	}
	alongReadout := cmp.Or(p.number("flReadoutOSFactor"), 2)
	alongPhase := 1 + cmp.Or(p.number("sKSpace.dPhaseOversamplingForDialog"), p.number("phaseOversampling"))
	recon.Matrix = ismrmrd.XYZ[int]{X: int(base), Y: int(min(math.Round(base*view.Y/view.X), math.MaxInt32)), Z: 1}
	encoded.Matrix = ismrmrd.XYZ[int]{X: int(math.Round(base * alongReadout)), Y: int(steps), Z: 1}
	encoded.FieldOfView = ismrmrd.XYZ[float64]{X: view.X * alongReadout, Y: view.Y * alongPhase, Z: view.Z}
	return encoded, recon
}
