// Package mrd reads and writes the MRD streaming protocol, which Gadgetron and scanners' research interfaces speak.
//
// A stream is a series of little-endian messages, each of which starts with a 16-bit id. No message gives its whole
// length, so a reader cannot go on after an id that it does not know.
package mrd

import (
	"encoding/json"
	"strings"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
)

// Address is where an MRD server listens unless told otherwise.
const Address = "127.0.0.1:9002"

// The ids of the standard messages.
const (
	idConfigFile  = 1
	idConfigText  = 2
	idHeader      = 3
	idClose       = 4
	idText        = 5
	idQuery       = 6 // this and the next two are Gadgetron's
	idResponse    = 7
	idError       = 8
	idAcquisition = 1008
	idImage       = 1022
	idWaveform    = 1026
	idArray       = 1030
)

// StopID is the usual id of a [Stop].
const StopID = 1028

// StopText asks a sequence to end with a standard message, which a client that does not know it only logs.
const StopText Text = "suffice: stop"

// IsStandard reports whether the protocol itself gives a meaning to an id.
func IsStandard(id uint16) bool {
	switch id {
	case idConfigFile, idConfigText, idHeader, idClose, idText, idQuery, idResponse, idError, idAcquisition, idImage, idWaveform, idArray:
		return true
	}
	return false
}

// A Message is one of this package's types that have a message id.
type Message interface{ id() uint16 }

type (
	// Config names or spells out the processing that a client asks for.
	Config string
	// Header is the XML header of a measurement. It may identify the patient.
	Header string
	// Text is a line for the other side's log.
	Text string
	// Close says that its sender has no more to send.
	Close struct{}
	// Query is a question about the server, by the number that its answer must carry.
	Query uint64
	// Response answers a [Query].
	Response struct {
		To   Query
		Text string
	}
	// Acquisition is one readout.
	Acquisition struct{ ismrmrd.Acquisition }
)

// Name is the text of a configuration, or its parameters.config if it is JSON, as Siemens' clients send it.
func (c Config) Name() string {
	var spelt struct{ Parameters struct{ Config string } }
	if json.Unmarshal([]byte(c), &spelt) == nil && spelt.Parameters.Config != "" {
		return spelt.Parameters.Config
	}
	return strings.TrimSpace(string(c))
}

// A Stop asks a sequence to end. On the wire its id is followed by the name and the payload, each after its 32-bit
// length. The name ends in a zero byte, which is counted.
type Stop struct {
	ID      uint16
	Name    string
	Payload []byte
}

func (Config) id() uint16      { return idConfigText }
func (Header) id() uint16      { return idHeader }
func (Text) id() uint16        { return idText }
func (Close) id() uint16       { return idClose }
func (Query) id() uint16       { return idQuery }
func (Response) id() uint16    { return idResponse }
func (Acquisition) id() uint16 { return idAcquisition }
func (Image) id() uint16       { return idImage }
func (s Stop) id() uint16      { return s.ID }
