package system

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/suffice-acq/suffice/plugins/linear/dataset"
	"github.com/suffice-acq/suffice/plugins/recorded"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// journalInstrument replays linear problems, and writes down every measurement that a run asks of it.
var journalInstrument = plugin.Definition{
	Info: plugin.Info{
		Name: "journal", Version: "1", Kind: plugin.KindInstrument, Models: dataset.Instrument.Info.Models,
		Settings: []plugin.Setting{
			{Name: "file", Type: plugin.String, Required: true, Operational: true},
			{Name: "forgetful", Type: plugin.Bool, Default: false, Operational: true},
		},
	},
	New: func(ctx context.Context, config plugin.Config) (any, error) {
		replay, err := dataset.Instrument.New(ctx, plugin.Config{})
		if err != nil {
			return nil, err
		}
		j := &journal{Instrument: replay.(*recorded.Instrument)}
		return j, config.Decode(&j.settings)
	},
}

type journal struct {
	*recorded.Instrument
	settings struct {
		File string `json:"file"`
		// Forgetful makes it die during the first measurement of all, and unable to tell what it did.
		Forgetful bool `json:"forgetful"`
	}
}

type entry struct {
	plugin.MeasureRequest
	At time.Time
}

func (j *journal) Measure(ctx context.Context, request plugin.MeasureRequest) (plugin.Measurements, error) {
	if request.Source.Run == "" { // a calibration
		return j.Instrument.Measure(ctx, request)
	}
	if j.settings.Forgetful && request.Repeat {
		return plugin.Measurements{}, plugin.ErrUnsure
	}
	first := len(readJournal(j.settings.File)) == 0
	file, err := os.OpenFile(j.settings.File, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err == nil {
		err = errors.Join(json.NewEncoder(file).Encode(entry{request, time.Now()}), file.Close())
	}
	if err != nil {
		return plugin.Measurements{}, err
	}
	if j.settings.Forgetful && first {
		os.Exit(1)
	}
	time.Sleep(20 * time.Millisecond) // so that kills also fall within measurements
	return j.Instrument.Measure(ctx, request)
}

func readJournal(file string) (entries []entry) {
	text, _ := os.ReadFile(file) // there is none before the first measurement
	for line := range bytes.Lines(text) {
		if e := (entry{}); json.Unmarshal(line, &e) == nil {
			entries = append(entries, e)
		}
	}
	return entries
}

// addJournal registers the instrument, and returns the line by which a protocol uses it.
func (s site) addJournal(settings string) string {
	s.write("instrument/plugin.yaml", "command: [journal-instrument]\n")
	s.run("plugin", "add", "instrument")
	return fmt.Sprintf("instrument: {use: journal, file: %q, %s}", s.path("journal"), settings)
}
