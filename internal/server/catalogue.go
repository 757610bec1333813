package server

import (
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/internal/record"
	"github.com/suffice-acq/suffice/internal/service"
	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// protocols are the files, and folders of files, that callers may run. They are read afresh for each request.
type protocols []string

func (paths protocols) load() (map[string]*protocol.Protocol, error) {
	byName := map[string]*protocol.Protocol{}
	for _, path := range paths {
		for _, file := range filesAt(path) {
			p, err := protocol.Load(file)
			if err != nil {
				return nil, err
			}
			if other, taken := byName[p.Name]; taken {
				return nil, input.Errorf("%s and %s are both named %q; rename one", other.File(), file, p.Name)
			}
			byName[p.Name] = p
		}
	}
	return byName, nil
}

// filesAt lists the YAML files of a folder. Anything else is taken for a file, and reading it will tell.
func filesAt(path string) (files []string) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return []string{path}
	}
	for _, entry := range entries {
		if ext := filepath.Ext(entry.Name()); (ext == ".yaml" || ext == ".yml") && !strings.HasPrefix(entry.Name(), ".") {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	return files
}

func (paths protocols) find(name string) (*protocol.Protocol, error) {
	byName, err := paths.load()
	switch {
	case err != nil:
		return nil, err
	case len(byName) == 0:
		return nil, input.Errorf(`this server has no protocols to run; start it as "suffice serve PROTOCOL.yaml..."`)
	case byName[name] == nil:
		return nil, input.Unknown("protocol", name[:min(len(name), 100)], slices.Sorted(maps.Keys(byName)))
	}
	return byName[name], nil
}

func (s *Server) listProtocols(r *http.Request) (any, error) {
	type entry struct {
		Name        string             `json:"name"`
		Targets     []conformal.Target `json:"targets"`
		Calibration string             `json:"calibration,omitempty"`
		Problem     string             `json:"problem,omitempty"` // why it cannot run
	}
	byName, err := s.protocols.load()
	entries := []entry{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		e := entry{Name: name, Targets: byName[name].Spec.Targets}
		if _, calibration, err := s.service.Calibrated(r.Context(), byName[name]); err != nil {
			e.Problem = err.Error()
		} else {
			e.Calibration = calibration.ID
		}
		entries = append(entries, e)
	}
	return map[string]any{"protocols": entries}, err
}

func (s *Server) listCalibrations(r *http.Request) (any, error) {
	calibrations, err := s.service.Records.CurrentCalibrations(r.Context())
	return map[string]any{"calibrations": calibrations}, err
}

func (s *Server) showCalibration(r *http.Request) (any, error) {
	calibration, err := s.service.Calibration(r.Context(), r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	uses, err := s.service.Uses(r.Context(), calibration)
	return struct {
		*record.Calibration
		Uses []service.Use `json:"uses"`
	}{calibration, uses}, err
}

func (s *Server) listPlugins(r *http.Request) (any, error) {
	plugins, err := s.service.Registry.List(r.Context())
	return map[string]any{"plugins": plugins}, err
}
