package server

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/suffice-acq/suffice/internal/app/report"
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

func (paths protocols) all() []*protocol.Protocol {
	byName, _ := paths.load()
	return slices.Collect(maps.Values(byName))
}

func (s *Server) listProtocols(r *http.Request) (api.ProtocolList, error) {
	list := api.ProtocolList{Protocols: []api.Protocol{}}
	for _, offer := range s.offers(r.Context()) {
		list.Protocols = append(list.Protocols, offer.Protocol)
	}
	return list, nil
}

func (s *Server) offers(ctx context.Context) (offers []report.Offer) {
	byName, unread := s.protocols.load()
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		offer, err := s.offer(ctx, byName[name])
		if err != nil {
			offer.Problem = err.Error()
		}
		offers = append(offers, offer)
	}
	for _, err := range unread {
		offers = append(offers, report.Offer{Protocol: api.Protocol{Problem: err.Error()}})
	}
	return offers
}

func (s *Server) offer(ctx context.Context, p *protocol.Protocol) (report.Offer, error) {
	offer := report.Offer{Protocol: api.Protocol{Name: p.Name, Targets: p.Spec.Targets}, Oversight: p.Oversight}
	pipeline, c, err := s.service.Calibrated(ctx, p)
	if err != nil {
		return offer, err
	}
	alarm, err := s.service.Alarm(ctx, c)
	offer.Calibration, offer.Alarm, offer.NeedsData = c.ID, alarm.Reason, needsData(pipeline)
	return offer, err
}

// needsData is known only of a built-in instrument. Another may both play recordings and measure.
func needsData(p *record.Pipeline) bool {
	return p.Instrument.Builtin && p.Instrument.Info.Replay == "" && !p.Asks
}

// Protocols gives those that callers may run, by name, as their files are now.
func (s *Server) Protocols() map[string]*protocol.Protocol {
	byName, _ := s.protocols.load() // the list of protocols shows the others
	return byName
}
