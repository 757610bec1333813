package scan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/plugins/mri/hdf5"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/plugins/mri/twix"
)

// openContainer tells fastMRI's layout from ISMRMRD's two forms, which share their extensions.
func openContainer(f file) (*Scan, error) {
	if !mrd.IsStream(f) {
		h, err := hdf5.Open(f, f.size)
		if err != nil {
			return nil, err
		}
		if _, err := h.Get("kspace"); !errors.Is(err, hdf5.ErrNotFound) {
			return openFastMRI(h)
		}
	}
	all, err := readMeasurements(f)
	if err != nil {
		return nil, err
	}
	return openMeasurements(f, all)
}

func openTwix(f file) (*Scan, error) {
	m, noise, err := twix.Read(f, f.size)
	switch {
	case errors.Is(err, twix.ErrNotTwix):
		return nil, fmt.Errorf("%w: %w", ErrNotScan, err)
	case err != nil:
		return nil, err
	case !m.HasLines():
		return nil, errNoLines
	}
	return openMeasurement(m, f.Selection, func() ([]ismrmrd.Acquisition, error) { return noise, nil })
}

// readMeasurements reads the headers and heads of an ISMRMRD file.
func readMeasurements(f file) (all []ismrmrd.Measurement, err error) {
	if mrd.IsStream(f) {
		return mrd.ReadFile(f, f.size)
	}
	h, err := hdf5.Open(f, f.size)
	if err != nil {
		return nil, err
	}
	groups, err := findGroups(h)
	if err != nil {
		return nil, err
	}
	for _, group := range groups {
		m, err := readGroup(h, group)
		if err != nil {
			return nil, err
		}
		all = append(all, m)
	}
	return all, nil
}

// findGroups names the groups that have a header and acquisitions. Most files have one, "dataset". Siemens' converter
// writes dataset_1, dataset_2 and so on.
func findGroups(h *hdf5.File) (groups []string, err error) {
	root, err := h.Get("")
	if err != nil {
		return nil, err
	}
	names, err := root.Names()
	if err != nil {
		return nil, err
	}
	for _, name := range names[:min(len(names), 256)] {
		_, errHeader := h.Get(name + "/xml")
		_, errData := h.Get(name + "/data")
		if err := cmp.Or(errHeader, errData); err == nil {
			groups = append(groups, name)
		} else if !errors.Is(err, hdf5.ErrNotFound) {
			return nil, err
		}
	}
	if len(groups) == 0 {
		return nil, fmt.Errorf("%w: it has neither fastMRI's data set kspace, nor ISMRMRD's dataset/xml and dataset/data", ErrNotScan)
	}
	slices.SortFunc(groups, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	return groups, nil
}

func readGroup(h *hdf5.File, group string) (m ismrmrd.Measurement, err error) {
	text, err := readText(h, group+"/xml")
	if err != nil {
		return m, err
	}
	m.Header, err = ismrmrd.ParseHeader(text)
	if err != nil {
		return m, err
	}
	table, err := h.Dataset(group + "/data")
	if err != nil {
		return m, err
	}
	m.Read = func(i int) (ismrmrd.Acquisition, error) {
		record, err := table.Rows(i, 1)
		if err != nil {
			return ismrmrd.Acquisition{}, err
		}
		return readAcquisition(record)
	}
	m.Heads, err = readHeads(table)
	return m, err
}

func readHeads(table *hdf5.Dataset) (heads []ismrmrd.Head, err error) {
	if len(table.Shape) != 1 || table.Len() > ismrmrd.MaxAcquisitions {
		return nil, fmt.Errorf("its acquisitions have shape %v, where a list of at most %d is needed", table.Shape, ismrmrd.MaxAcquisitions)
	}
	const batch = 4096
	for from := 0; from < table.Len(); from += batch {
		records, err := table.Rows(from, min(batch, table.Len()-from))
		if err != nil {
			return nil, err
		}
		for i := range records.Len() {
			head, err := readHead(records.At(i))
			if err == nil && head == (ismrmrd.Head{}) { // HDF5 gives zeros for rows that were never written
				err = errors.New("it is empty")
			}
			if err != nil {
				return nil, fmt.Errorf("acquisition %d: %w", from+i, err)
			}
			heads = append(heads, head)
		}
	}
	return heads, nil
}

func readHead(record hdf5.Values) (ismrmrd.Head, error) {
	head, err := record.Field("head")
	if err != nil {
		return ismrmrd.Head{}, err
	}
	return ismrmrd.ParseHead(head.Packed())
}

func readAcquisition(record hdf5.Values) (ismrmrd.Acquisition, error) {
	head, errHead := readHead(record)
	parts, errData := readFloats(record, "data")
	a, err := ismrmrd.Acquisition{Head: head, Data: pairs(parts)}, cmp.Or(errHead, errData)
	if err == nil && head.TrajectoryDimensions > 0 {
		a.Trajectory, err = readFloats(record, "traj")
	}
	return a, err
}

func readFloats(record hdf5.Values, name string) ([]float32, error) {
	field, err := record.Field(name)
	if err != nil {
		return nil, err
	}
	values, err := field.Sequence(0)
	if err != nil {
		return nil, err
	}
	return values.Float32s()
}
