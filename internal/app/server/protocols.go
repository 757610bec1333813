package server

import (
	"errors"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// protocols are the files, and folders of files, that callers may run. They are read afresh for each request.
type protocols []string

// load gives the protocols by name, and the errors of the other files: one that is being edited must not hold up the rest.
func (paths protocols) load() (byName map[string]*protocol.Protocol, unread []error) {
	byName, files := map[string]*protocol.Protocol{}, map[string]string{}
	for _, path := range paths {
		for _, file := range filesAt(path) {
			p, err := protocol.Load(file)
			switch {
			case err != nil:
				unread = append(unread, err)
			case files[p.Name] != "":
				unread = append(unread, input.Errorf("%s and %s are both named %q; rename one", files[p.Name], file, p.Name))
				delete(byName, p.Name)
			default:
				byName[p.Name], files[p.Name] = p, file
			}
		}
	}
	return byName, unread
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
	byName, unread := paths.load()
	switch {
	case byName[name] != nil:
		return byName[name], nil
	case unread != nil:
		return nil, errors.Join(unread...)
	case len(byName) == 0:
		return nil, input.Errorf(`this server has no protocols to run; start it as "suffice serve PROTOCOL.yaml..."`)
	}
	return nil, input.Unknown("protocol", name[:min(len(name), 100)], slices.Sorted(maps.Keys(byName)))
}

func (s *Server) listProtocols(r *http.Request) (api.ProtocolList, error) {
	byName, unread := s.protocols.load()
	entries := []api.Protocol{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		e := api.Protocol{Name: name, Targets: byName[name].Spec.Targets}
		_, c, err := s.service.Calibrated(r.Context(), byName[name])
		if err == nil {
			var alarm record.Alarm
			alarm, err = s.service.Alarm(r.Context(), c)
			e.Calibration, e.Alarm = c.ID, alarm.Reason
		}
		if err != nil {
			e.Problem = err.Error()
		}
		entries = append(entries, e)
	}
	for _, err := range unread {
		entries = append(entries, api.Protocol{Problem: err.Error()})
	}
	return api.ProtocolList{Protocols: entries}, nil
}
