package scan

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/cartesian"
	"github.com/suffice-acq/suffice/plugins/mri/hdf5"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
)

// maxAcquisitions limits an ISMRMRD file.
const maxAcquisitions = 1 << 22

// An acquisitions table is the data set in which an ISMRMRD file keeps its readouts, in the order they were taken.
type acquisitions struct {
	*hdf5.Dataset
	layout ismrmrd.Layout
	// rows lists the readouts by frame, slice and line.
	rows map[ismrmrd.Frame]map[uint16]map[int][]int
	// places has the first head of each slice.
	places map[uint16]ismrmrd.Head
}

func openISMRMRD(h *hdf5.File, options Options) (*Scan, error) {
	group, err := findGroup(h)
	if err != nil {
		return nil, err
	}
	text, err := readText(h, group+"/xml")
	if err != nil {
		return nil, err
	}
	header, err := ismrmrd.ParseHeader(text)
	if err != nil {
		return nil, err
	}
	t := acquisitions{rows: map[ismrmrd.Frame]map[uint16]map[int][]int{}, places: map[uint16]ismrmrd.Head{}}
	if t.Dataset, err = h.Dataset(group + "/data"); err != nil {
		return nil, err
	}
	if err := t.index(header); err != nil {
		return nil, err
	}
	frames := slices.SortedFunc(maps.Keys(t.rows), func(a, b ismrmrd.Frame) int {
		return cmp.Or(cmp.Compare(a.Repetition, b.Repetition), cmp.Compare(a.Contrast, b.Contrast), cmp.Compare(a.Phase, b.Phase), cmp.Compare(a.Set, b.Set))
	})
	frames = slices.DeleteFunc(frames, func(f ismrmrd.Frame) bool { return !options.wants(int(f.Repetition), int(f.Contrast)) })
	stack := t.stack(frames)
	patient, visit := header.Identifiers()
	s := &Scan{Subject: subject(patient), Visit: subject(visit...)}
	s.Description = Description{Setup: t.layout.Setup, Lines: t.layout.Lines, Volumes: len(frames)}
	s.Setup.Slices = max(1, len(stack))
	s.kspace = func(i int) ([]complex64, error) {
		return t.slice(t.rows[frames[i/len(stack)]][stack[i%len(stack)].Index.Slice])
	}
	return s, nil
}

// stack has a head of each slice that any of the frames has, in the order of a volume.
func (t *acquisitions) stack(frames []ismrmrd.Frame) []ismrmrd.Head {
	places := maps.Clone(t.places)
	maps.DeleteFunc(places, func(slice uint16, _ ismrmrd.Head) bool {
		return !slices.ContainsFunc(frames, func(f ismrmrd.Frame) bool { return t.rows[f][slice] != nil })
	})
	return ismrmrd.Stack(places)
}

// findGroup gives the name of the group that has a header and acquisitions, which is usually "dataset".
func findGroup(h *hdf5.File) (string, error) {
	root, err := h.Get("")
	if err != nil {
		return "", err
	}
	names, err := root.Names()
	if err != nil {
		return "", err
	}
	var groups []string
	for _, name := range names[:min(len(names), 256)] {
		_, errHeader := h.Get(name + "/xml")
		_, errData := h.Get(name + "/data")
		if err := cmp.Or(errHeader, errData); err == nil {
			groups = append(groups, name)
		} else if !errors.Is(err, hdf5.ErrNotFound) {
			return "", err
		}
	}
	switch {
	case len(groups) == 0:
		return "", fmt.Errorf("%w: it has neither fastMRI's data set kspace, nor ISMRMRD's dataset/xml and dataset/data", ErrNotScan)
	case slices.Contains(groups, "dataset"):
		return "dataset", nil
	case len(groups) > 1:
		return "", fmt.Errorf("it holds several ISMRMRD data sets, %q; save each in a file of its own", groups)
	}
	return groups[0], nil
}

// index goes through the headers of all acquisitions. Of their samples it reads only the noise scans'.
func (t *acquisitions) index(header ismrmrd.Header) error {
	if len(t.Shape) != 1 || t.Len() > maxAcquisitions {
		return fmt.Errorf("its acquisitions have shape %v, where a list of at most %d is needed", t.Shape, maxAcquisitions)
	}
	var noise []ismrmrd.Acquisition
	const batch = 4096
	for from := 0; from < t.Len(); from += batch {
		records, err := t.Rows(from, min(batch, t.Len()-from))
		for i := 0; err == nil && i < records.Len(); i++ {
			if noise, err = t.add(header, records.At(i), from+i, noise); err != nil {
				err = fmt.Errorf("acquisition %d: %w", from+i, err)
			}
		}
		if err != nil {
			return err
		}
	}
	if len(t.rows) == 0 {
		return fmt.Errorf("%w: none of its %d acquisitions is a line of an image", ErrNotScan, t.Len())
	}
	return nil
}

// add files one acquisition, and returns the noise scans so far.
func (t *acquisitions) add(header ismrmrd.Header, record hdf5.Values, row int, noise []ismrmrd.Acquisition) ([]ismrmrd.Acquisition, error) {
	head, err := readHead(record)
	started := len(t.rows) > 0
	switch {
	case err != nil:
		return nil, err
	case head.Flags.Has(ismrmrd.Noise) && !started && len(noise) < ismrmrd.MaxNoiseScans:
		scan, err := readAcquisition(record)
		return append(noise, scan), err
	case !header.IsLine(head):
		return noise, nil
	case !started:
		if t.layout, err = ismrmrd.NewLayout(header, head, noise); err != nil {
			return nil, err
		}
	}
	frame, slice, line := head.Index.Frame(), head.Index.Slice, int(head.Index.Line)
	if _, seen := t.places[slice]; !seen {
		t.places[slice] = head
	}
	if t.rows[frame] == nil {
		t.rows[frame] = map[uint16]map[int][]int{}
	}
	if t.rows[frame][slice] == nil {
		t.rows[frame][slice] = map[int][]int{}
	}
	t.rows[frame][slice][line] = append(t.rows[frame][slice][line], row)
	return nil, t.layout.Check(head)
}

func (t *acquisitions) slice(lines map[int][]int) ([]complex64, error) {
	s := t.layout.Setup
	kspace := make([]complex64, s.Coils*s.Grid[0]*s.Grid[1])
	for _, line := range slices.Sorted(maps.Keys(lines)) {
		values, err := t.line(lines[line])
		if err != nil {
			return nil, err
		}
		for i, v := range values {
			kspace[i*s.Grid[1]+line] = v
		}
	}
	return kspace, nil
}

func (t *acquisitions) line(rows []int) ([]complex64, error) {
	averages, bytes := make([]ismrmrd.Acquisition, len(rows)), 0
	for i, row := range rows {
		record, err := t.Rows(row, 1)
		if err == nil {
			averages[i], err = readAcquisition(record)
		}
		if err != nil {
			return nil, err
		}
		if bytes += 8 * len(averages[i].Data); bytes > cartesian.MaxSliceBytes {
			return nil, fmt.Errorf("the %d averages of one line are over the limit of %d MiB", len(rows), cartesian.MaxSliceBytes>>20)
		}
	}
	return t.layout.Line(averages)
}

func readHead(record hdf5.Values) (ismrmrd.Head, error) {
	head, err := record.Field("head")
	if err != nil {
		return ismrmrd.Head{}, err
	}
	return ismrmrd.ParseHead(head.Packed())
}

func readAcquisition(record hdf5.Values) (a ismrmrd.Acquisition, err error) {
	if a.Head, err = readHead(record); err != nil {
		return a, err
	}
	samples, err := record.Field("data")
	if err == nil {
		samples, err = samples.Sequence(0)
	}
	if err != nil {
		return a, err
	}
	parts, err := samples.Float32s()
	a.Data = pairs(parts)
	return a, err
}
