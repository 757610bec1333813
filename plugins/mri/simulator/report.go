package simulator

import (
	"encoding/json"
	"strings"
	"sync/atomic"
	"time"

	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/sdk/array"
)

// A Report says what the scanner did and got back. Times are in seconds from the start of the scan.
type Report struct {
	Stopped   bool `json:"stopped"` // the server said stop in time to leave lines out
	Lines     int  `json:"lines"`   // those taken while the server was computing included, and those taken again
	FullLines int  `json:"full_lines"`

	FullSeconds  float64 `json:"full_seconds"` // what the whole scan takes, with no reconstruction
	ScanSeconds  float64 `json:"scan_seconds"`
	ImageSeconds float64 `json:"image_seconds"` // when the last image arrived; 0 if none did
	// SecondsSaved is what is left of FullSeconds once the scan has ended and its images are in. It can be negative.
	SecondsSaved float64 `json:"seconds_saved"`

	Messages    []string        `json:"messages"` // the server's log
	Certificate json.RawMessage `json:"certificate"`
	// Result has "estimate" and "sd", as far as they arrived. Plain is the image that a server sends unless the run cleared.
	Result array.Bundle `json:"-"`
	Plain  array.Array  `json:"-"`
}

// replies are what the server has sent. Only stopped may be read before done is closed.
type replies struct {
	stopped atomic.Bool
	done    chan struct{}
	err     error

	texts     []string
	series    map[uint16][]array.Array
	lastImage time.Duration
}

func listen(stream *mrd.Reader, start time.Time) *replies {
	r := &replies{done: make(chan struct{}), series: map[uint16][]array.Array{}}
	go func() {
		defer close(r.done)
		for r.err == nil {
			var message mrd.Message
			message, r.err = stream.Next()
			switch m := message.(type) {
			case mrd.Stop:
				r.stopped.Store(true)
			case mrd.Text:
				if m == mrd.StopText {
					r.stopped.Store(true)
				} else {
					r.texts = append(r.texts, string(m))
				}
			case mrd.Image:
				r.series[m.Head.Series], r.lastImage = append(r.series[m.Head.Series], m.Slice()), time.Since(start)
			case mrd.Close:
				return
			}
		}
	}()
	return r
}

func (r *replies) report(played Recording, taken int, scanned, repetitionTime time.Duration) Report {
	full := time.Duration(played.full) * repetitionTime
	report := Report{
		Stopped: taken < len(played.Lines), Lines: taken, FullLines: played.distinct, Messages: []string{}, Plain: r.images(mrd.SeriesPlain, played.Case.Shape),
		Result: array.Bundle{}, FullSeconds: full.Seconds(), ScanSeconds: scanned.Seconds(), ImageSeconds: r.lastImage.Seconds(),
		SecondsSaved: (full - max(scanned, r.lastImage)).Seconds(),
	}
	for _, text := range r.texts {
		if strings.HasPrefix(text, "{") && json.Valid([]byte(text)) {
			report.Certificate = json.RawMessage(text)
		} else {
			report.Messages = append(report.Messages, text)
		}
	}
	for series, name := range map[uint16]string{mrd.SeriesEstimate: "estimate", mrd.SeriesSD: "sd"} {
		if images := r.images(series, played.Case.Shape); !images.IsZero() {
			report.Result[name] = images
		}
	}
	return report
}

// images joins the slices of a series. It is the zero Array unless they make up the shape.
func (r *replies) images(series uint16, shape []int) array.Array {
	images, err := array.Concat(r.series[series]...)
	if err == nil {
		images, err = images.Reshape(shape...)
	}
	if err != nil {
		return array.Array{}
	}
	return images
}
