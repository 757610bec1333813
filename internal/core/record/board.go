package record

import (
	"slices"
	"sync"
)

// A Board passes a run's history from its writers to its readers within one process, which then need not wait for
// their next look at the store. Nothing depends on it: readers in other processes get the same from the store.
type Board struct {
	mutex     sync.Mutex
	listeners map[string][]chan History // by token
}

// Post shows the history to those who listen in this process.
func (h *History) Post() { h.post(*h) }

// Nudge makes those who listen in this process look at the store now.
func (h *History) Nudge() { h.post(History{}) }

func (h *History) post(news History) {
	b := h.Run.Board
	if b == nil {
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, listener := range b.listeners[h.Request.Token] {
		select {
		case <-listener: // the newer one takes its place
		default:
		}
		listener <- news
	}
}

// Listen gives the histories that are posted for this run, until stop is called.
func (h *History) Listen() (posts <-chan History, stop func()) {
	b, token := h.Run.Board, h.Request.Token
	if b == nil {
		return nil, func() {}
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.listeners == nil {
		b.listeners = map[string][]chan History{}
	}
	listener := make(chan History, 1)
	b.listeners[token] = append(b.listeners[token], listener)
	return listener, func() {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		b.listeners[token] = slices.DeleteFunc(b.listeners[token], func(c chan History) bool { return c == listener })
		if len(b.listeners[token]) == 0 {
			delete(b.listeners, token)
		}
	}
}
