package launch

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
)

// output reads the one pipe that both of a plugin's streams go to. It picks out the handshake, and logs the rest.
type output struct {
	log       func(string)
	handshake *io.PipeReader
	greet     *io.PipeWriter
	greeted   atomic.Bool

	reader, writer *os.File
	flushing       sync.Mutex
	flushed        chan struct{}
	done           chan struct{}
	tail           []string // the reader's own until done
	outOfMemory    bool     // likewise
}

const (
	// mark is written into the pipe by the host. When it comes out, so has everything that the plugin printed earlier.
	mark = "\x00flush\x00\n"
	// A Go panic opens with its cause, and a Python traceback closes with it, so the tail must hold a whole one.
	tailLines = 60
	maxLine   = 64 << 10
)

var handshakeLine = regexp.MustCompile(`\d\|\d+\|(unix|tcp)\|.*`)

// outOfMemoryLine is how a Go program begins to die of that. The stacks that follow it tell nothing more.
var outOfMemoryLine = regexp.MustCompile(`^(fatal error|runtime): .*(out of memory|cannot allocate memory)`)

func newOutput(log func(string)) *output {
	o := &output{log: log, flushed: make(chan struct{}, 1), done: make(chan struct{})}
	o.handshake, o.greet = io.Pipe()
	return o
}

func (o *output) open() (writer *os.File, err error) {
	if o.reader, o.writer, err = os.Pipe(); err == nil {
		go o.read()
	}
	return o.writer, err
}

func (o *output) read() {
	defer close(o.done)
	defer o.greet.Close()
	lines, carried := bufio.NewReaderSize(o.reader, maxLine), ""
	for {
		raw, err := lines.ReadSlice('\n')
		line := carried + string(raw)
		if errors.Is(err, bufio.ErrBufferFull) { // a mark may straddle the cut
			carried = line[len(line)-len(mark):]
			o.line(line[:len(line)-len(mark)])
			continue
		}
		carried = ""
		line, marked := strings.CutSuffix(line, mark)
		o.line(line)
		if marked && len(o.flushed) == 0 {
			o.flushed <- struct{}{}
		}
		if err != nil {
			return
		}
	}
}

func (o *output) line(line string) {
	line = strings.TrimRight(line, "\r\n")
	if !o.greeted.Load() {
		if at := handshakeLine.FindStringIndex(line); at != nil {
			o.greeted.Store(true)
			_, _ = fmt.Fprintln(o.greet, line[at[0]:])
			line = line[:at[0]]
		}
	}
	line = line[strings.LastIndexByte(line, '\r')+1:] // of a progress bar, what a terminal would show last
	o.outOfMemory = o.outOfMemory || outOfMemoryLine.MatchString(line)
	if line != "" && !o.outOfMemory {
		o.tail = append(o.tail[max(0, len(o.tail)-tailLines+1):], line[:min(len(line), 500)])
		o.log(line)
	}
}

func (o *output) flush() {
	o.flushing.Lock()
	defer o.flushing.Unlock()
	if _, err := o.writer.WriteString(mark); err != nil {
		<-o.done
		return
	}
	select {
	case <-o.flushed:
	case <-o.done:
	}
}

// close reads what is left. A descendant that escaped its plugin may hold the pipe open, and is not waited for.
func (o *output) close() {
	o.flush()
	_ = o.writer.Close()
	_ = o.reader.Close()
	<-o.done
}

// lastWords is the end of the output, to follow a sentence. It is for after close.
func (o *output) lastWords() string {
	if len(o.tail) == 0 {
		return ""
	}
	return ". It last printed:\n  " + strings.Join(o.tail, "\n  ")
}
