package service

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/suffice-acq/suffice/internal/pause"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// standingInterval is how soon a change to the served protocols takes effect, and a failed instrument is tried again.
const standingInterval = 2 * time.Second

// Stand starts a run for each case that arrives unasked at the instrument of a served protocol, until ctx ends.
// Served gives the protocols by name, as they are now.
func (s *Service) Stand(ctx context.Context, served func() map[string]*protocol.Protocol, log *slog.Logger) {
	type post struct {
		instrument protocol.Use
		stop       context.CancelFunc
	}
	var receivers sync.WaitGroup
	defer receivers.Wait()
	for posts := map[string]post{}; ; {
		now := served()
		for name, p := range posts {
			if now[name] == nil || !reflect.DeepEqual(now[name].Instrument, p.instrument) {
				p.stop()
				delete(posts, name)
			}
		}
		for name, p := range now {
			if _, known := posts[name]; !known {
				receiving, stop := context.WithCancel(ctx)
				posts[name] = post{p.Instrument, stop}
				receivers.Go(func() { s.receiveAll(receiving, name, served, log.With("protocol", name)) })
			}
		}
		if pause.For(ctx, standingInterval) != nil {
			return
		}
	}
}

// receiveAll returns at once if the protocol's instrument receives nothing.
func (s *Service) receiveAll(ctx context.Context, name string, served func() map[string]*protocol.Protocol, log *slog.Logger) {
	for reported := ""; ; {
		id, err := s.receive(ctx, func() *protocol.Protocol { return served()[name] })
		switch {
		case ctx.Err() != nil || errors.Is(err, errors.ErrUnsupported):
			return
		case err == nil:
			log.Info("a case arrived", "run", id)
			reported = ""
			continue
		case err.Error() != reported:
			log.Error("cases that arrive get no run", "error", err)
			reported = err.Error()
		}
		if !errors.Is(err, errDeclined) {
			_ = pause.For(ctx, standingInterval) // the next call sees that ctx has ended
		}
	}
}

var (
	errDeclined   = errors.New("one was turned away")
	errUnreadable = errors.New("the protocol's file cannot be read")
)

// receive waits for one case, and starts its run under the protocol as it is by then.
func (s *Service) receive(ctx context.Context, current func() *protocol.Protocol) (id string, err error) {
	p := current()
	if p == nil {
		return "", errUnreadable
	}
	pipeline, err := s.Resolve(ctx, p)
	if err != nil {
		return "", err
	}
	// An instrument with a queue is attached to another machine.
	if live := pipeline.Instrument; live.Info.Replay == "" || live.Queue != "" || pipeline.Asks {
		return "", errors.ErrUnsupported
	}
	instrument, file := s.plugins.Plugin(s.Records.Spec(pipeline.Instrument)), filepath.Base(p.File())
	names := slices.Compact([]string{p.Name, strings.TrimSuffix(file, filepath.Ext(file))})
	ticket, err := instrument.Receive(ctx, plugin.ReceiveRequest{Names: names})
	if err != nil {
		return "", err
	}
	if edited := current(); edited != nil && reflect.DeepEqual(edited.Instrument, p.Instrument) {
		p = edited
	}
	ctx = context.WithoutCancel(ctx) // the case is under way, whatever happens to the protocol
	id, err = s.Start(ctx, Start{Protocol: p, Ticket: ticket, By: "serve", Unattended: true})
	if err != nil {
		return "", errors.Join(errDeclined, err, instrument.Finish(ctx, plugin.FinishRequest{Source: plugin.Source{Ticket: ticket}}))
	}
	return id, nil
}
