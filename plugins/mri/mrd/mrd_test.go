package mrd_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/sdk/array"
)

func sample(t testing.TB) ([]mrd.Message, []byte) {
	head := ismrmrd.Head{Samples: 2, Channels: 1}
	image, err := mrd.NewImage([2]int{2, 3}, [3]float64{1, 2, 3}, head, mrd.SeriesSD, mrd.Attributes{"ImageComments": {"a < b"}})
	messages := []mrd.Message{
		mrd.Config("c"), mrd.Header("<h/>"), mrd.Text("é"), image.WithFloats([]float32{1, 4, 2, 5, 3, 6}),
		mrd.Acquisition{Acquisition: ismrmrd.Acquisition{Head: head, Data: []complex64{1i, 2}}},
		mrd.Stop{ID: mrd.StopID, Name: "stop", Payload: []byte{1, 0}}, mrd.Close{},
	}
	var stream bytes.Buffer
	if err := errors.Join(err, mrd.Write(&stream, messages...)); err != nil {
		t.Fatal(err)
	}
	return messages, stream.Bytes()
}

func readAll(stream []byte) (messages []mrd.Message, err error) {
	for r := mrd.NewReader(bytes.NewReader(stream), mrd.StopID); ; {
		m, err := r.Next()
		if err != nil {
			return messages, err
		}
		if messages = append(messages, m); m == (mrd.Close{}) {
			return messages, nil
		}
	}
}

func pack(fields ...any) (packed []byte) {
	for _, field := range fields {
		packed, _ = binary.Append(packed, binary.LittleEndian, field)
	}
	return packed
}

func TestMessagesSurviveTheWireAndEveryTruncationIsNoticed(t *testing.T) {
	want, stream := sample(t)
	if got, err := readAll(stream); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	for n := range stream {
		if _, err := readAll(stream[:n]); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Fatalf("cut at %d: %v", n, err)
		}
	}
}

func TestLayouts(t *testing.T) {
	messages, _ := sample(t)
	if image := messages[3].(mrd.Image); binary.Size(image.Head) != 198 || !reflect.DeepEqual(image.Slice(), array.New([]float32{1, 2, 3, 4, 5, 6}, 2, 3)) {
		t.Errorf("a head of %d bytes, and pixels %v", binary.Size(image.Head), image.Pixels)
	}
	var stop bytes.Buffer
	if err := mrd.Write(&stop, messages[5]); err != nil || stop.String() != "\x04\x04\x05\x00\x00\x00stop\x00\x02\x00\x00\x00\x01\x00" {
		t.Errorf("the stop is %q, %v", &stop, err)
	}
}

func TestAbsurdClaimsAreRefusedWithoutAllocating(t *testing.T) {
	const most = 1<<16 - 1
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for name, stream := range map[string][]byte{
		"header":      pack(uint16(3), uint32(1<<32-1)),
		"acquisition": pack(uint16(1008), ismrmrd.Head{Samples: most, Channels: most}),
		"compressed":  pack(uint16(1008), ismrmrd.Head{Flags: 1 << 53}),
		"trajectory":  pack(uint16(1008), ismrmrd.Head{Samples: most, TrajectoryDimensions: most}),
		"attributes":  pack(uint16(1022), mrd.ImageHead{}, uint64(1<<40)),
		"image":       pack(uint16(1022), mrd.ImageHead{DataType: 5, Matrix: [3]uint16{most, most, most}, Channels: most}, uint64(0)),
		"data type":   pack(uint16(1022), mrd.ImageHead{DataType: 9}, uint64(0)),
		"array":       pack([]uint16{1030, 5, 0, 2}, []uint64{1 << 32, 1 << 32}),
		"HTTP":        []byte("GET / HTTP/1.1\r\n"),
	} {
		if _, err := readAll(stream); !errors.Is(err, mrd.ErrMalformed) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 4<<20 {
		t.Errorf("%d bytes were allocated", after.TotalAlloc-before.TotalAlloc)
	}
}

func FuzzReader(f *testing.F) {
	_, stream := sample(f)
	stream = slices.Concat(pack([]uint16{1030, 1, 0, 1}, uint64(1), uint16(7), uint16(1026), [40]byte{}), stream)
	fixture.Fuzz(f, [][]byte{stream}, 500, 512<<20, func(t *testing.T, stream []byte) {
		messages, err := readAll(stream)
		if err != nil && !errors.Is(err, mrd.ErrMalformed) && !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Fatal(err)
		}
		for _, m := range messages {
			switch m := m.(type) {
			case mrd.Image:
				m.Slice()
			case mrd.Acquisition:
				if len(m.Data) != int(m.Head.Samples)*int(m.Head.Channels) {
					t.Fatalf("%d samples under %+v", len(m.Data), m.Head)
				}
			}
		}
	})
}
