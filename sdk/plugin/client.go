package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

// ErrBroken says that a call got no answer, because the plugin's process ended or the channel to it failed.
var ErrBroken = errors.New("the channel to the plugin broke")

// A Client calls a plugin in another process. Package launch starts one.
type Client struct {
	open  func(ctx context.Context, token string) (Stream, error)
	token string
	idle  chan *stream
	// opensFiles is what the plugin said when it was last described.
	opensFiles atomic.Bool
}

// A Stream carries the messages of calls, one call after another. If it has ended, Send returns [io.EOF] and Recv says why.
type Stream interface {
	Send(*pb.CallRequest) error
	Recv() (*pb.CallResponse, error)
}

// NewClient returns a client that presents token on conn. It lasts until conn is closed.
func NewClient(conn grpc.ClientConnInterface, token string) *Client {
	return newClient(token, func(ctx context.Context, token string) (Stream, error) {
		ctx = metadata.AppendToOutgoingContext(ctx, pb.TokenHeader, token)
		opened, err := conn.NewStream(ctx, &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, "/"+pb.ServiceName+"/"+pb.CallName)
		return &grpc.GenericClientStream[pb.CallRequest, pb.CallResponse]{ClientStream: opened}, err
	})
}

// NewStreamClient returns a client that calls over something other than gRPC. A stream lasts until its context ends.
func NewStreamClient(open func(context.Context) (Stream, error)) *Client {
	return newClient("", func(ctx context.Context, _ string) (Stream, error) { return open(ctx) })
}

func newClient(token string, open func(context.Context, string) (Stream, error)) *Client {
	return &Client{open: open, token: token, idle: make(chan *stream, 128)}
}

// WithToken returns a client that presents another token, to check that the plugin refuses it.
func (c *Client) WithToken(token string) *Client { return newClient(token, c.open) }

// Describe asks what the process's first plugin declares, and whether it takes several calls at once.
func (c *Client) Describe(ctx context.Context) (info Info, concurrent bool, err error) {
	infos, concurrent, err := c.DescribeAll(ctx)
	if err != nil {
		return info, false, err
	}
	return infos[0], concurrent, nil
}

// DescribeAll is like Describe, for every plugin that the process serves. There is at least one.
func (c *Client) DescribeAll(ctx context.Context) (infos []Info, concurrent bool, err error) {
	request := &pb.DescribeRequest{Trial: hostFile("exe")}
	response, _, err := c.call(ctx, &pb.CallRequest{Method: &pb.CallRequest_Describe{Describe: request}}, &encoder{}, nil)
	if err != nil {
		return nil, false, err
	}
	described := response.GetDescribe()
	c.opensFiles.Store(described.GetOpensFiles())
	for _, text := range append([]string{described.GetInfoJson()}, described.GetMoreInfoJson()...) {
		var info Info
		if err := json.Unmarshal([]byte(text), &info); err != nil {
			return nil, false, fmt.Errorf("%w: the plugin's description of itself: %w", ErrBadReply, err)
		}
		infos = append(infos, info)
	}
	return infos, described.GetConcurrent(), nil
}

// Configure makes an instance of the process's first plugin.
func (c *Client) Configure(ctx context.Context, config Config) (*Remote, error) {
	return c.ConfigureNamed(ctx, "", config)
}

// ConfigureNamed makes an instance of one of the plugins that the process serves.
func (c *Client) ConfigureNamed(ctx context.Context, name string, config Config) (*Remote, error) {
	if config.Settings == nil {
		config.Settings = map[string]any{}
	}
	settings, err := json.Marshal(config.Settings)
	if err != nil {
		return nil, err
	}
	e := &encoder{}
	request := &pb.ConfigureRequest{Name: name, SettingsJson: string(settings), Arrays: e.bundle(config.Arrays), Learned: e.bundle(config.Learned)}
	response, _, err := c.call(ctx, &pb.CallRequest{Method: &pb.CallRequest_Configure{Configure: request}}, e, nil)
	if err != nil {
		return nil, err
	}
	return &Remote{c, response.GetConfigure().GetInstance(), response.GetConfigure().GetMethods()}, nil
}

// A followUp answers a plugin that asks for a training case.
type followUp func() (*pb.CallRequest, *encoder, error)

func (c *Client) call(ctx context.Context, request *pb.CallRequest, e *encoder, next followUp) (*pb.CallResponse, *decoder, error) {
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	s := c.stream()
	detach := context.AfterFunc(ctx, s.cancel)
	response, d, err := s.exchange(request, e)
	for err == nil && next != nil && response.GetNextExample() != nil {
		if request, e, err = next(); err == nil {
			response, d, err = s.exchange(request, e)
		}
	}
	c.release(s, detach() && err == nil)
	switch {
	case err == nil && response.GetFailure() == nil:
		return response, d, nil
	case ctx.Err() != nil:
		return nil, nil, ctx.Err()
	case err != nil:
		return nil, nil, err
	}
	return nil, nil, decodeFailure(response.GetFailure())
}

func (c *Client) stream() *stream {
	select {
	case s := <-c.idle:
		return s
	default:
		ctx, cancel := context.WithCancel(context.Background())
		return &stream{client: c, life: ctx, cancel: cancel}
	}
}

func (c *Client) release(s *stream, reusable bool) {
	if reusable {
		select {
		case c.idle <- s:
			return
		default:
		}
	}
	s.cancel()
}

// A stream carries one call at a time. It is opened by the first, so that the call's context can interrupt that too.
type stream struct {
	client *Client
	life   context.Context
	cancel context.CancelFunc
	open   Stream
}

func (s *stream) exchange(request *pb.CallRequest, e *encoder) (*pb.CallResponse, *decoder, error) {
	if s.open == nil {
		opened, err := s.client.open(s.life, s.client.token)
		if err != nil {
			return nil, nil, fmt.Errorf("%w: %w", ErrBroken, err)
		}
		s.open = opened
	}
	err := e.send(func(chunk *pb.Chunk) error {
		message := request
		message.Chunk, request = chunk, &pb.CallRequest{}
		return s.open.Send(message)
	})
	if err != nil && !errors.Is(err, io.EOF) { // after EOF, receiving gives the reason
		return nil, nil, fmt.Errorf("sending to the plugin: %w", err)
	}
	response, d, err := receive(s.open.Recv)
	runtime.KeepAlive(e.files)
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", ErrBroken, err)
	}
	return response, d, nil
}
