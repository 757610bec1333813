package live

import (
	"errors"
	"log"
	"os"
	"strings"
	"sync"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

var errLost = errors.New("the link to the scanner was lost when its process ended")

// A journal is a scan as an MRD stream in a file, written as it arrives, so that its lines outlive this process.
// It never fails a scan, which is still in memory. A nil journal keeps nothing.
type journal struct {
	log *log.Logger

	mu      sync.Mutex
	backlog []mrd.Message // until the scan has a run
	hasRun  bool
	file    *os.File // nil unless it is being written
	ended   bool
}

func newJournal(o opening, log *log.Logger) *journal {
	header, _ := o.header.XML() // it was read from XML
	j := &journal{log: log, backlog: []mrd.Message{mrd.Header(header)}}
	for _, a := range append(o.noise, *o.first) {
		j.add(a)
	}
	return j
}

// keepFor starts the file of a run with all that has arrived.
func (j *journal) keepFor(source plugin.Source) {
	if j == nil {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.hasRun {
		return
	}
	backlog := j.backlog
	j.hasRun, j.backlog = true, nil
	path, err := source.Journal()
	if err == nil && path != "" {
		j.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	}
	j.check(err)
	j.write(backlog...)
}

func (j *journal) add(a ismrmrd.Acquisition) {
	if j == nil {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.hasRun {
		j.write(anonymous(a))
	} else {
		j.backlog = append(j.backlog, anonymous(a))
	}
}

// anonymous leaves out what could tie an acquisition to a visit.
func anonymous(a ismrmrd.Acquisition) mrd.Acquisition {
	h := &a.Head
	h.MeasurementUID, h.TimeStamp, h.PhysiologyTimeStamps = 0, 0, [3]uint32{}
	h.UserInts, h.UserFloats = [8]int32{}, [8]float32{}
	return mrd.Acquisition{Acquisition: a}
}

func (j *journal) end() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.ended = true
	j.write()
}

// write closes the file once the scan has ended, or a write has failed.
func (j *journal) write(messages ...mrd.Message) {
	if j.file == nil {
		return
	}
	err := mrd.Write(j.file, messages...)
	j.check(err)
	if err != nil || j.ended {
		j.file.Close()
		j.file = nil
	}
}

func (j *journal) check(err error) {
	if err != nil {
		j.log.Printf("until the run stores them, this scan's lines are only in memory: %v", err)
	}
}

// recoverLines reads a run's journal as far as it goes. No round is given from it: the scanner is gone.
// It is nil if there is no line.
func recoverLines(source plugin.Source, settings Settings) *lines {
	path, _ := source.Journal() // without the folder there is none
	file, err := os.Open(path)
	if err != nil && path != "" { // as version 1 named it
		file, err = os.Open(strings.TrimSuffix(path, plugin.JournalSuffix) + ".mrd")
	}
	if err != nil {
		return nil
	}
	defer file.Close()
	stream := mrd.NewReader(file, 0)
	next := func() (mrd.Message, bool) {
		message, err := stream.Next()
		return message, err == nil
	}
	o := opening{selection: settings.Selection}
	if o.read(next) != nil || o.first == nil {
		return nil
	}
	l, err := newLines(settings, o)
	if err != nil {
		return nil
	}
	l.fault = errLost
	l.receive(next, nil)
	l.end(errLost)
	return l
}
