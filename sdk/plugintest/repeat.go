package plugintest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"sync"
	"time"

	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// A call makes one fixed request, with extra arrays in the case's setup, and returns all of the reply as arrays.
type call func(ctx context.Context, p plugin.Any, extra array.Bundle) (array.Bundle, error)

// A probe is a call that has been answered well, for the later checks to repeat.
type probe struct {
	call    call
	reply   array.Bundle
	took    time.Duration
	skipped error // why there is no call
	rounded bool  // a repeat differed, but only by round-off
	// other asks about something else, which would disturb a plugin that remembers its last case.
	other func(ctx context.Context, p plugin.Any) error
}

func (s *suite) setProbe(ctx context.Context, c call, other func(context.Context, plugin.Any) error) (err error) {
	start := time.Now()
	s.probe.reply, err = c(ctx, s.checked(), nil)
	s.probe.call, s.probe.other, s.probe.took = c, other, time.Since(start)
	return err
}

// again repeats the probe. The circumstance, with its remedy, goes into the error.
func (s *suite) again(ctx context.Context, p plugin.Any, circumstance string) error {
	reply, err := s.probe.call(ctx, p, nil)
	if err != nil {
		return err
	}
	return s.compare(reply, circumstance)
}

func (s *suite) compare(reply array.Bundle, circumstance string) error {
	all := array.Bundle{}
	maps.Copy(all, reply)
	maps.Copy(all, s.probe.reply)
	for _, name := range all.Names() {
		now, then := reply[name], s.probe.reply[name]
		if (array.Bundle{name: now}).Digest() == (array.Bundle{name: then}).Digest() {
			continue
		}
		if now.DType() == array.Int64 || s.Info.Kind == plugin.KindInstrument || !(relativeError(now, then) < roundOff) {
			return fmt.Errorf("the same request gave other %s %s", name, circumstance)
		}
		s.probe.rounded = true
	}
	return nil
}

// roundOff allows for sums in single precision whose order varies, as it does on a GPU.
const roundOff = 1e-5

// relativeError is ‖a − reference‖ / ‖reference‖, or NaN if they cannot be compared.
func relativeError(a, reference array.Array) float64 {
	x, y := reals(a), reals(reference)
	if len(x) != len(y) {
		return math.NaN()
	}
	var difference, size float64
	for i := range x {
		difference, size = math.Hypot(difference, x[i]-y[i]), math.Hypot(size, y[i])
	}
	return difference / size
}

func (s *suite) repeatable(ctx context.Context) (string, error) {
	if s.probe.call == nil {
		return "", s.probe.skipped
	}
	const remedy = "; take all randomness from the request's seed, and keep nothing between calls"
	if err := s.again(ctx, s.checked(), "a second time"+remedy); err != nil {
		return "", err
	}
	if err := s.probe.other(ctx, s.checked()); err != nil {
		return "", err
	}
	if err := s.again(ctx, s.checked(), "after another case"+remedy); err != nil {
		return "", err
	}
	if err := s.together(ctx); err != nil || !s.remote.Has("list") && s.Info.Kind == plugin.KindInstrument {
		return "", err
	}
	fresh, err := s.start(ctx)
	if err != nil {
		return "", err
	}
	defer fresh.Kill()
	remote, err := fresh.ConfigureNamed(ctx, s.Info.Name, s.config)
	if err == nil {
		err = s.again(ctx, plugin.Checked(s.Info, remote), "in a new process; load or seed everything that starts out random, such as a network's weights")
	}
	if err == nil && s.probe.rounded {
		err = remark{Warn, "only up to round-off, as is usual on a GPU. Bounds stay valid, but a run cannot be repeated exactly"}
	}
	return "", fresh.Explain(err)
}

// together overlaps calls, if the plugin says that it can take that.
func (s *suite) together(ctx context.Context) error {
	if !s.concurrent {
		return nil
	}
	var errs [3]error
	var calls sync.WaitGroup
	calls.Go(func() { errs[0] = s.probe.other(ctx, s.checked()) })
	for i := range 2 {
		calls.Go(func() {
			errs[i+1] = s.again(ctx, s.checked(), "while other calls ran; share no buffer or generator between calls, or do not declare it thread-safe")
		})
	}
	calls.Wait()
	return errors.Join(errs[:]...)
}

// largeArrays sends more than gRPC takes in one message.
func (s *suite) largeArrays(ctx context.Context) (string, error) {
	const size = 9<<20 + 3
	ballast := array.Bundle{"ballast": array.New(make([]uint8, size))}
	detail := fmt.Sprintf("%d MB", size/1_000_000)
	if s.Info.Kind == plugin.KindInstrument { // which is sent no case
		config := s.config
		config.Learned = ballast
		if !s.remote.Has("list") && s.Live {
			return "", remark{Skip, "a second instance might contend for the hardware"}
		}
		_, err := s.process.ConfigureNamed(ctx, s.Info.Name, config)
		return detail, err
	}
	reply, err := s.probe.call(ctx, s.checked(), ballast)
	if err != nil {
		return "", fmt.Errorf("with a large extra array in the setup; join the chunks, and ignore arrays that you do not know: %w", err)
	}
	return detail, s.compare(reply, "with a large extra array in the setup; join the chunks, and read each array at its offset")
}

func withSetup(c plugin.Case, extra array.Bundle) plugin.Case {
	setup := array.Bundle{}
	maps.Copy(setup, c.Setup)
	maps.Copy(setup, extra)
	c.Setup = setup
	return c
}
