package scan

import (
	"bufio"
	"errors"
	"io"
)

// maxDeflation is more than the bytes that one byte of a deflate stream can stand for.
const maxDeflation = 1100

// A rewinder gives random access to a compressed stream, by starting again whenever it must go back.
type rewinder struct {
	open     func() (io.Reader, error)
	stream   *bufio.Reader
	position int64
}

func (r *rewinder) ReadAt(into []byte, offset int64) (n int, err error) {
	if r.stream == nil || offset < r.position {
		stream, err := r.open()
		if err != nil {
			return 0, err
		}
		r.stream, r.position = bufio.NewReader(stream), 0
	}
	if _, err = r.stream.Discard(int(offset - r.position)); err == nil {
		n, err = io.ReadFull(r.stream, into)
	}
	if err == nil { // a stream compares its checksum only when asked for more than it has
		if _, err = r.stream.Peek(1); errors.Is(err, io.EOF) {
			err = nil
		}
	}
	if r.position = offset + int64(n); err != nil {
		r.stream = nil
		return 0, err
	}
	return n, nil
}

// A comb reads the same run of bytes out of every period of a stream.
type comb struct {
	stream          *bufio.Reader
	run, gap        int
	toSkip, leftRun int
}

func newComb(r io.Reader, offset, run, period int) *comb {
	return &comb{stream: bufio.NewReaderSize(r, 1<<16), run: run, gap: period - run, toSkip: offset, leftRun: run}
}

func (c *comb) Read(into []byte) (int, error) {
	if c.leftRun == 0 {
		c.toSkip, c.leftRun = c.gap, c.run
	}
	if _, err := c.stream.Discard(c.toSkip); err != nil {
		return 0, err
	}
	n, err := c.stream.Read(into[:min(len(into), c.leftRun)])
	c.toSkip, c.leftRun = 0, c.leftRun-n
	return n, err
}
