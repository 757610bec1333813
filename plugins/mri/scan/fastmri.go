package scan

import (
	"errors"
	"fmt"
	"strings"

	"github.com/suffice-acq/suffice/plugins/mri/hdf5"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/sdk/array"
)

func openFastMRI(h *hdf5.File) (*Scan, error) {
	layout := arrays{slicesFirst: true, find: func(name string) (*stored, error) { return findDataset(h, name) }}
	var header ismrmrd.Header
	text, err := readText(h, "ismrmrd_header")
	if err != nil && !errors.Is(err, hdf5.ErrNotFound) {
		return nil, err
	}
	if strings.TrimSpace(text) != "" {
		if header, err = ismrmrd.ParseHeader(text); err != nil {
			return nil, err
		}
		layout.encoding = &header.Encodings[0]
		if err := layout.encoding.Check(); err != nil {
			return nil, err
		}
	}
	s, err := layout.open()
	if err != nil {
		return nil, err
	}
	if layout.encoding != nil {
		s.Setup.SecondsPerCost = header.SecondsPerLine()
	}
	patient, err := readPatient(h)
	if err != nil && !errors.Is(err, hdf5.ErrNotFound) {
		return nil, fmt.Errorf("its attribute patient_id: %w", err)
	}
	declared, visit := header.Identifiers()
	s.Subject, s.Visit = subject(patient, declared), subject(visit...)
	return s, nil
}

func readPatient(h *hdf5.File) (string, error) {
	root, err := h.Get("")
	if err != nil {
		return "", err
	}
	id, err := root.Attribute("patient_id")
	if err != nil {
		return "", err
	}
	return id.Text()
}

func readText(h *hdf5.File, path string) (string, error) {
	d, err := h.Dataset(path)
	if err != nil {
		return "", err
	}
	text, err := d.Rows(0, min(1, d.Len()))
	if err != nil {
		return "", err
	}
	return text.Text()
}

func findDataset(h *hdf5.File, name string) (*stored, error) {
	d, err := h.Dataset(name)
	if errors.Is(err, hdf5.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &stored{shape: d.Shape, isComplex: d.IsComplex(), span: d.Span, rows: func(from, count int) (array.Array, error) {
		rows, err := d.Rows(from, count)
		if err != nil {
			return array.Array{}, err
		}
		if d.IsComplex() {
			values, err := rows.Complex64s()
			return array.New(values), err
		}
		values, err := rows.Float32s()
		return array.New(values), err
	}}, nil
}
