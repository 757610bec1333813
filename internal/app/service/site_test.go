package service_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/app/service"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/temporal/engine/embedded"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/host"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

func TestMain(m *testing.M) {
	host.ServeBuiltin(toys)
	fixture.Overlap()
	os.Exit(m.Run())
}

const toyProtocol = `name: toy
instrument: {use: meter}
sampler: {use: average}
policy: {use: order}
rounds: [4, 8, 12]
targets: [error <= 1]
alpha: 0.2
`

// A site is a home with a real Temporal server, in which the toy protocol is calibrated.
type site struct {
	*testing.T
	*service.Service
	builtins     []plugin.Definition
	data, unseen string
	calibration  *record.Calibration
}

// newSite calls its plugins in process, which costs a fraction of [newSiteWithProcesses].
func newSite(t *testing.T) *site { return newSiteOf(t, lightToys) }

// newSiteWithProcesses is for tests of what befalls a plugin's process, and of cached rollouts, which light plugins lack.
func newSiteWithProcesses(t *testing.T) *site { return newSiteOf(t, toys) }

func newSiteOf(t *testing.T, builtins []plugin.Definition) *site {
	t.Parallel()
	s := &site{T: t, builtins: builtins, data: t.TempDir(), unseen: t.TempDir()}
	s.open(t.TempDir())
	s.must(writeToys(s.data, 30, 16, 1))
	s.must(writeToys(s.unseen, 10, 16, 2))
	var err error
	s.calibration, err = s.Calibrate(t.Context(), s.protocol(), s.data, nil)
	s.must(err)
	return s
}

func (s *site) open(home string) {
	opened := fixture.Must(service.Open(s.Context(), service.Options{Home: home, Embedded: embedded.Start, Builtins: s.builtins}))
	s.Service = opened
	s.Cleanup(func() {
		if s.Service == opened {
			s.must(opened.Close())
		}
	})
}

// restart is the end of a process, and the start of another.
func (s *site) restart() {
	s.must(s.Close())
	s.open(s.Home)
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) refused(err error, want string) {
	s.Helper()
	if !input.IsError(err) || !strings.Contains(err.Error(), want) {
		s.Errorf("got %v, want an input error with %q", err, want)
	}
}

// protocol is the toy protocol, with pairs of old and new text replaced.
func (s *site) protocol(edits ...string) *protocol.Protocol {
	return fixture.Must(protocol.Parse("toy.yaml", strings.NewReader(strings.NewReplacer(edits...).Replace(toyProtocol))))
}

func adding(lines string) []string { return []string{"alpha:", lines + "\nalpha:"} }

func (s *site) start(id string, number int, edits ...string) string {
	s.Helper()
	id, err := s.Start(s.Context(), service.Start{Protocol: s.protocol(edits...), Data: s.unseen, Case: number, ID: id})
	s.must(err)
	return id
}

func (s *site) wait(id string) record.Certificate {
	s.Helper()
	certificate, err := s.Wait(s.Context(), id)
	s.must(err)
	return certificate
}

func (s *site) await(id string, state record.State) {
	s.Helper()
	s.must(s.Watch(s.Context(), id, func(run service.Run) bool { return run.State != state }))
}

// journalled is an edit that makes the meter count its requests, and a function that gives their number.
func (s *site) journalled(settings string) (edit []string, requests func() int) {
	journal := s.TempDir()
	return []string{"use: meter", "use: meter, journal: '" + journal + "'" + settings},
		func() int { return len(fixture.Must(filepath.Glob(filepath.Join(journal, "request*")))) }
}
