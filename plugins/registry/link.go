package registry

import (
	"bufio"
	"context"
	"encoding/binary"
	"io"
	"net"
	"slices"
	"sync"
	"sync/atomic"

	"google.golang.org/protobuf/proto"

	"github.com/suffice-acq/suffice/sdk/plugin"
	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

// A link is the connection to the process that serves the hosted plugins. In Python, gRPC takes far longer over a call
// than a small function does, so the link carries the messages of the plugin protocol bare.
//
// Each message follows its length, and a request's then the number of its plugin, both as 32 bits in little-endian order.
// Requests are sent without waiting, and are answered in order.
type link struct {
	conn    net.Conn
	writing sync.Mutex       // held from the first message of a request to its last
	waiting chan *linkStream // the streams whose responses are due, in order
	closed  chan struct{}
}

// ServeLink calls the hosted plugins over conn until either end closes it. At other times their calls are refused.
// It first writes greeting, by which the other end knows that calls may come.
func (r *Registry) ServeLink(conn net.Conn, greeting string) {
	l := &link{conn: conn, waiting: make(chan *linkStream, 1024), closed: make(chan struct{})}
	defer conn.Close()
	defer close(l.closed)

	l.writing.Lock()
	r.hosted.link.Store(l)
	_, err := io.WriteString(conn, greeting)
	l.writing.Unlock()

	reader := messageReader{from: bufio.NewReaderSize(conn, 64<<10)}
	for err == nil {
		err = l.passResponse(&reader)
	}
}

// passResponse hands the messages of the next response to the stream that waits for it.
func (l *link) passResponse(reader *messageReader) error {
	message, err := reader.next()
	if err != nil {
		return err
	}
	var stream *linkStream
	select {
	case stream = <-l.waiting:
	default:
		return plugin.ErrBadReply // nothing was asked
	}
	for {
		select {
		case stream.responses <- message:
		case <-stream.life.Done():
		}
		if !message.GetChunk().GetMore() {
			return nil
		}
		if message, err = reader.next(); err != nil {
			return err
		}
	}
}

type messageReader struct {
	from   io.Reader
	buffer []byte
}

func (r *messageReader) next() (*pb.CallResponse, error) {
	var head [4]byte
	if _, err := io.ReadFull(r.from, head[:]); err != nil {
		return nil, err
	}
	length := int(binary.LittleEndian.Uint32(head[:]))
	r.buffer = slices.Grow(r.buffer[:0], length)[:length]
	if _, err := io.ReadFull(r.from, r.buffer); err != nil {
		return nil, err
	}
	message := &pb.CallResponse{}
	return message, proto.Unmarshal(r.buffer, message)
}

// A linkStream makes calls of one hosted plugin, each over the newest link.
type linkStream struct {
	life      context.Context
	number    uint32
	newest    *atomic.Pointer[link]
	responses chan *pb.CallResponse

	link      *link // of the call in progress
	midstream bool  // within a request
}

func (s *linkStream) Send(message *pb.CallRequest) error {
	if !s.midstream {
		s.link = s.newest.Load()
		s.link.writing.Lock()
		select {
		case s.link.waiting <- s:
		case <-s.link.closed:
		}
	}
	frame, err := proto.MarshalOptions{}.MarshalAppend(make([]byte, 8), message)
	if err == nil {
		binary.LittleEndian.PutUint32(frame, uint32(len(frame)-8))
		binary.LittleEndian.PutUint32(frame[4:], s.number)
		_, err = s.link.conn.Write(frame)
		if err != nil {
			err = io.EOF // Recv gives the refusal
		}
	}
	if err != nil {
		_ = s.link.conn.Close() // later responses would go to the wrong streams
	}
	s.midstream = err == nil && message.GetChunk().GetMore()
	if !s.midstream {
		s.link.writing.Unlock()
	}
	return err
}

func (s *linkStream) Recv() (*pb.CallResponse, error) {
	select {
	case message := <-s.responses:
		return message, nil
	case <-s.life.Done():
		return nil, s.life.Err()
	case <-s.link.closed:
		refusal := &pb.Failure{Kind: pb.FailureKind_FAILURE_KIND_BAD_INPUT, Message: "Python no longer waits for this work"}
		return &pb.CallResponse{Result: &pb.CallResponse_Failure{Failure: refusal}}, nil
	}
}
