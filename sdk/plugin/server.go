package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"

	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

// A server answers the calls of a host.
type server struct {
	definitions []Definition
	token       string
	onStream    func()

	count     atomic.Uint32
	instances sync.Map // of local, by number
}

func (s *server) register(on *grpc.Server) {
	on.RegisterService(&grpc.ServiceDesc{
		ServiceName: pb.ServiceName,
		Streams:     []grpc.StreamDesc{{StreamName: pb.CallName, Handler: s.serve, ClientStreams: true, ServerStreams: true}},
	}, nil)
}

func (s *server) serve(_ any, stream grpc.ServerStream) error {
	s.onStream()
	host := hostStream{&grpc.GenericServerStream[pb.CallRequest, pb.CallResponse]{ServerStream: stream}}
	for {
		request, d, err := receive(host.Recv)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		e := &encoder{}
		response, err := s.answer(host, request, d, e)
		if err != nil {
			response, e = &pb.CallResponse{Result: &pb.CallResponse_Failure{Failure: encodeFailure(err)}}, &encoder{}
		}
		if err := host.respond(response, e); err != nil {
			return err
		}
	}
}

func (s *server) answer(host hostStream, request *pb.CallRequest, d *decoder, e *encoder) (*pb.CallResponse, error) {
	switch m := request.Method.(type) {
	case *pb.CallRequest_Describe:
		described, err := s.describe(m.Describe)
		return &pb.CallResponse{Result: &pb.CallResponse_Describe{Describe: described}}, err
	case *pb.CallRequest_Configure:
		made, err := s.configure(host.Context(), m.Configure, d)
		return &pb.CallResponse{Result: &pb.CallResponse_Configure{Configure: made}}, err
	}
	instance, ok := s.instances.Load(request.Instance)
	if !ok {
		return nil, fmt.Errorf("there is no instance %d; configure one first", request.Instance)
	}
	return dispatch(host, instance.(local), request, d, e)
}

func (s *server) describe(m *pb.DescribeRequest) (*pb.DescribeResponse, error) {
	var infos []string
	for _, definition := range s.definitions {
		info, err := json.Marshal(definition.Info)
		if err != nil {
			return nil, err
		}
		infos = append(infos, string(info))
	}
	return &pb.DescribeResponse{InfoJson: infos[0], MoreInfoJson: infos[1:], Concurrent: true, OpensFiles: canOpen(m.GetTrial())}, nil
}

func (s *server) configure(ctx context.Context, m *pb.ConfigureRequest, d *decoder) (*pb.ConfigureResponse, error) {
	which := slices.IndexFunc(s.definitions, func(d Definition) bool { return m.Name == "" || d.Info.Name == m.Name })
	if which < 0 {
		return nil, fmt.Errorf("this process serves no plugin called %q", m.Name)
	}
	config := Config{Arrays: d.bundle(m.Arrays), Learned: d.bundle(m.Learned)}
	if err := errors.Join(d.err, json.Unmarshal([]byte(m.SettingsJson), &config.Settings)); err != nil {
		return nil, err
	}
	// What New starts, such as a listener, may be tied to its context, and must outlive the stream that asked for it.
	instance, err := s.definitions[which].make(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, err
	}
	number := s.count.Add(1)
	s.instances.Store(number, instance)
	return &pb.ConfigureResponse{Instance: number, Methods: instance.methods()}, nil
}

// A hostStream is the plugin's end of a stream of calls.
type hostStream struct {
	grpc.BidiStreamingServer[pb.CallRequest, pb.CallResponse]
}

func (h hostStream) respond(response *pb.CallResponse, e *encoder) error {
	return e.send(func(chunk *pb.Chunk) error {
		message := response
		message.Chunk, response = chunk, &pb.CallResponse{}
		return h.Send(message)
	})
}

// examples asks the host for training cases, one at a time.
func (h hostStream) examples(yield func(Example, error) bool) {
	for {
		if err := h.respond(&pb.CallResponse{Result: &pb.CallResponse_NextExample{NextExample: &pb.NextExampleRequest{}}}, &encoder{}); err != nil {
			yield(Example{}, err)
			return
		}
		request, d, err := receive(h.Recv)
		if err != nil {
			yield(Example{}, err)
			return
		}
		message := request.GetNextExample().GetExample()
		if message == nil {
			return
		}
		if example := d.example(message); !yield(example, d.err) {
			return
		}
	}
}
