package live

import (
	"cmp"
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
)

// spoolVariable names the folder of journals. The host sets it.
const spoolVariable = "SUFFICE_SPOOL"

var errLost = errors.New("the link to the scanner was lost when its process ended")

// A journal is a scan as an MRD stream in a file, written as it arrives, so that its lines outlive this process.
// A nil journal keeps nothing.
type journal struct {
	file *os.File
	log  *log.Logger
	err  error // once it is set, nothing more is written
}

// journalPath is empty if there is no spool.
func journalPath(spool, run string) string {
	if spool == "" {
		return ""
	}
	return filepath.Join(spool, filepath.Base(run)+".mrd")
}

// startJournal never fails a scan, which is still in memory.
func startJournal(path string, o opening, log *log.Logger) *journal {
	if path == "" {
		return nil
	}
	header, err := o.header.XML()
	j := &journal{log: log}
	if err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o700)); err == nil {
		j.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	}
	if err == nil {
		err = mrd.Write(j.file, mrd.Header(header))
	}
	j.fail(err)
	for _, a := range append(o.noise, *o.first) {
		j.add(a)
	}
	return j
}

// add leaves out what could tie an acquisition to a visit.
func (j *journal) add(a ismrmrd.Acquisition) {
	if j == nil || j.err != nil {
		return
	}
	h := &a.Head
	h.MeasurementUID, h.TimeStamp, h.PhysiologyTimeStamps = 0, 0, [3]uint32{}
	h.UserInts, h.UserFloats, h.Index.User = [8]int32{}, [8]float32{}, [8]uint16{}
	j.fail(mrd.Write(j.file, mrd.Acquisition{Acquisition: a}))
}

func (j *journal) fail(err error) {
	if j.err = err; err != nil {
		j.log.Printf("until the run stores them, this scan's lines are only in memory: %v", err)
	}
}

func (j *journal) close() {
	if j != nil && j.file != nil {
		j.file.Close()
	}
}

// recoverLines reads a journal as far as it goes. No round is given from it: the scanner is gone. It is nil if there is no line.
func recoverLines(r io.Reader, settings Settings) *lines {
	stream := mrd.NewReader(r, settings.StopID)
	next := func() (mrd.Message, bool) {
		message, err := stream.Next()
		return message, err == nil
	}
	var o opening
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
