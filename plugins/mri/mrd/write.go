package mrd

import (
	"encoding/binary"
	"io"

	"github.com/suffice-acq/suffice/sdk/array"
)

// Write sends each message with one call of w.Write. An acquisition goes without a trajectory.
func Write(w io.Writer, messages ...Message) error {
	for _, m := range messages {
		encoded, err := encode(m)
		if err == nil {
			_, err = w.Write(encoded)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func encode(message Message) (encoded []byte, err error) {
	encoded = binary.LittleEndian.AppendUint16(nil, message.id())
	switch m := message.(type) {
	case Config:
		encoded = appendCounted(encoded, string(m))
	case Header:
		encoded = appendCounted(encoded, string(m))
	case Text:
		encoded = appendCounted(encoded, string(m))
	case Response:
		encoded, err = binary.Append(encoded, binary.LittleEndian, []uint64{uint64(m.To), uint64(len(m.Text))})
		encoded = append(encoded, m.Text...)
	case Stop:
		encoded = appendCounted(appendCounted(encoded, m.Name+"\x00"), string(m.Payload))
	case Acquisition:
		m.Head.TrajectoryDimensions = 0
		encoded, err = binary.Append(encoded, binary.LittleEndian, m.Head)
		encoded = append(encoded, array.New(m.Data).Bytes()...)
	case Image:
		encoded, err = binary.Append(encoded, binary.LittleEndian, m.Head)
		encoded = append(binary.LittleEndian.AppendUint64(encoded, uint64(len(m.Attributes))), m.Attributes...)
		encoded = append(encoded, array.New(m.Pixels).Bytes()...)
		encoded, _ = binary.Append(encoded, binary.LittleEndian, m.Levels) // their size is fixed
	}
	return encoded, err
}

func appendCounted(encoded []byte, text string) []byte {
	return append(binary.LittleEndian.AppendUint32(encoded, uint32(len(text))), text...)
}
