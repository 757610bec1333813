package record

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/suffice-acq/suffice/internal/core/monitor"
	"github.com/suffice-acq/suffice/storage"
)

// A MonitorLog is the events of one [monitor.State], each with the state that it left. An event is added by creating
// the next key, so workers agree on their order with no lock, and nobody can overwrite a reset. A copy of the latest
// keeps the cost of reading the same however many there are.
type MonitorLog struct {
	Records
	root string
}

// Monitor is the log of a calibration and its renewals. See [Calibration.Root].
func (r Records) Monitor(root string) MonitorLog { return MonitorLog{r, root} }

// A MonitorEvent is one entry of a log.
type MonitorEvent struct {
	// Run and Decision are set if it is the end of a run. The token tells the run from a later one with its ID.
	Run      string            `json:"run,omitempty"`
	Token    string            `json:"token,omitempty"`
	Decision *monitor.Decision `json:"decision,omitempty"`

	State monitor.State `json:"state"`
	// Recent names this event and those before it, latest first, so that a step that is tried again counts once.
	Recent []string `json:"recent"`
}

const recentEvents = 64

func (l MonitorLog) key(name string) string { return monitorPrefix + l.root + "/" + name }

// Event is the place of an event, counted from 1.
func (l MonitorLog) Event(number int) Document[MonitorEvent] {
	return Document[MonitorEvent]{l.Store, l.key(fmt.Sprintf("events/%012d.json", number))}
}

func (l MonitorLog) copyOfLatest() Document[MonitorEvent] {
	return Document[MonitorEvent]{l.Store, l.key("latest.json")}
}

// State reads the state as it is now. It writes nothing.
func (l MonitorLog) State(ctx context.Context) (*monitor.State, error) {
	latest, err := l.latest(ctx)
	return &latest.State, err
}

func (l MonitorLog) latest(ctx context.Context) (MonitorEvent, error) {
	known, err := l.copyOfLatest().Get(ctx)
	if IsLost(err) {
		known, err = l.search(ctx)
	}
	if err != nil {
		return known, err
	}
	return l.readOn(ctx, known)
}

// readOn passes over a damaged event. The evidence from before it is kept, so an alarm that it raised soon comes again.
func (l MonitorLog) readOn(ctx context.Context, known MonitorEvent) (MonitorEvent, error) {
	for {
		next, err := l.Event(known.State.Events + 1).Get(ctx)
		switch {
		case IsMissing(err):
			return known, nil
		case errors.Is(err, ErrDamaged):
			known.State.Events++
			known.Recent = append([]string{""}, known.Recent...)
		case err != nil:
			return known, err
		default:
			known = next
		}
	}
}

// search finds the last event that can be read.
func (l MonitorLog) search(ctx context.Context) (MonitorEvent, error) {
	var numbers []int
	for entry, err := range l.Store.List(ctx, l.key("events/"), "") {
		if err != nil {
			return MonitorEvent{}, err
		}
		if number, err := strconv.Atoi(strings.TrimSuffix(path.Base(entry.Key), ".json")); err == nil {
			numbers = append(numbers, number)
		}
	}
	for _, number := range slices.Backward(numbers) {
		if event, err := l.Event(number).Get(ctx); !errors.Is(err, ErrDamaged) {
			return event, err
		}
	}
	state, err := l.format1State(ctx)
	return MonitorEvent{State: state}, err
}

// appending has a lock for each log in this process. They only spare its runs from racing each other for a key.
var appending sync.Map

// Append adds the event that apply makes by one step of the state. If another writer comes first, apply is called
// again on the state that it left. An event of the same name that was added lately stands, and is returned.
func (l MonitorLog) Append(ctx context.Context, name string, apply func(*MonitorEvent) error) (MonitorEvent, error) {
	lock, _ := appending.LoadOrStore(l.root, new(sync.Mutex))
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()
	for {
		latest, err := l.latest(ctx)
		if err != nil {
			return latest, err
		}
		if ago := slices.Index(latest.Recent, name); ago >= 0 {
			return l.Event(latest.State.Events - ago).Get(ctx)
		}
		number := latest.State.Events + 1
		event := MonitorEvent{State: latest.State, Recent: append([]string{name}, latest.Recent[:min(len(latest.Recent), recentEvents)]...)}
		if err := apply(&event); err != nil {
			return event, err
		}
		err = l.Event(number).write(ctx, event, l.Store.Create)
		if errors.Is(err, storage.ErrExists) {
			continue
		}
		if err == nil {
			_ = l.copyOfLatest().Put(ctx, event) // without it, readers only have further to read
		}
		return event, err
	}
}

// IsRepeat reports whether a run other than the one with the token has shown the same thing before.
func (l MonitorLog) IsRepeat(ctx context.Context, token string, thing ...any) (bool, error) {
	first, err := Document[string]{l.Store, l.key("seen/" + Digest(thing)[:32] + ".json")}.PutIfAbsent(ctx, token)
	if errors.Is(err, ErrDamaged) {
		return true, nil
	}
	return first != token, err
}

// Runs reads the ends of runs among some events, in their order. It passes over what is damaged.
func (l MonitorLog) Runs(ctx context.Context, numbers []int) ([]MonitorEvent, error) {
	events, err := ReadAll(ctx, len(numbers), func(ctx context.Context, i int) (MonitorEvent, error) {
		event, err := l.Event(numbers[i]).Get(ctx)
		if IsLost(err) {
			return MonitorEvent{}, nil
		}
		return MonitorEvent{Run: event.Run, Token: event.Token, Decision: event.Decision}, err
	})
	return slices.DeleteFunc(events, func(e MonitorEvent) bool { return e.Decision == nil }), err
}

// Between lists the numbers of the events from one to another.
func Between(first, last int) (numbers []int) {
	for number := max(first, 1); number <= last; number++ {
		numbers = append(numbers, number)
	}
	return numbers
}
