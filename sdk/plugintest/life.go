package plugintest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/suffice-acq/suffice/sdk/launch"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func (s *suite) start(ctx context.Context) (*launch.Process, error) {
	if s.Log == nil {
		return s.Start(ctx, func(string) {})
	}
	return s.Start(ctx, s.Log)
}

func (s *suite) handshake(ctx context.Context) (_ string, err error) {
	if s.process, err = s.start(ctx); err != nil {
		return "", fmt.Errorf("the program must call the SDK's serve function, but %w", err)
	}
	if err := s.process.Ping(); err != nil {
		return "", fmt.Errorf(`serve grpc.health.v1.Health, with the service "plugin" SERVING: %w`, err)
	}
	var infos []plugin.Info
	if infos, s.concurrent, err = s.process.DescribeAll(ctx); err != nil {
		return "", err
	}
	if s.Described != nil {
		s.Described(infos)
	}
	s.Info = infos[max(0, slices.IndexFunc(infos, func(info plugin.Info) bool { return info.Name == s.Name }))]
	if _, _, err := s.process.WithToken("wrong").Describe(ctx); err == nil {
		return "", errors.New("it answered a caller with the wrong token; compare the header suffice-token with $SUFFICE_PLUGIN_TOKEN")
	}
	return fmt.Sprintf("the %s %s@%s", s.Info.Kind, s.Info.Name, s.Info.Version), plugin.ValidateAll(infos)
}

var required = map[plugin.Kind][]string{
	plugin.KindInstrument: {"open", "measure"}, plugin.KindSampler: {"sample"}, plugin.KindEstimator: {"estimate"},
	plugin.KindMetric: {"score"}, plugin.KindPolicy: {"choose"},
}

func (s *suite) configure(ctx context.Context) (_ string, err error) {
	if s.Config != nil {
		s.config, err = s.Config(s.Info)
	} else {
		s.config.Settings, err = s.Info.CheckSettings(nil)
	}
	if err != nil {
		return "", err
	}
	if s.remote, err = s.process.ConfigureNamed(ctx, s.Info.Name, s.config); err != nil {
		return "", err
	}
	for _, method := range required[s.Info.Kind] {
		if !s.remote.Has(method) {
			return "", fmt.Errorf("its kind is %s, but it has no method %s with the SDK's signature", s.Info.Kind, method)
		}
	}
	if s.Info.Task && !s.remote.Has("value") {
		return "", errors.New("it declares a task, but has no method value")
	}
	if s.remote.Has("fit") != (s.Info.Training > 0) {
		return "", errors.New("a plugin that learns needs both a method fit and a training share above 0; add the one that is missing")
	}
	if s.Info.Kind == plugin.KindInstrument {
		return "", nil
	}
	return s.findExamples(ctx)
}

func (s *suite) findExamples(ctx context.Context) (_ string, err error) {
	if s.Examples != nil {
		if s.examples, err = s.Examples(ctx, s.Info); err != nil {
			return "", err
		}
	}
	if s.known = len(s.examples) == 0; s.known {
		s.examples = LinearExamples(linearCases)
	}
	model := s.examples[0].Case.Model
	if !s.Info.Accepts(model) {
		return "", fmt.Errorf("there are no cases of %q to try it on; check the spelling of its models, or give data and an instrument", s.Info.Models)
	}
	return fmt.Sprintf("%d cases of %s", len(s.examples), model), nil
}

// fit learns from all examples but the last, on which the later checks are made.
func (s *suite) fit(ctx context.Context) (_ string, err error) {
	if !s.remote.Has("fit") {
		return "", errInapplicable
	}
	examples := func(yield func(plugin.Example, error) bool) {
		for _, example := range s.examples[:max(1, len(s.examples)-1)] {
			if !yield(example, nil) {
				return
			}
		}
	}
	if s.config.Learned, err = s.remote.Fit(ctx, examples); err != nil {
		return "", err
	}
	s.remote, err = s.process.ConfigureNamed(ctx, s.Info.Name, s.config)
	return fmt.Sprintf("learned %d arrays", len(s.config.Learned)), err
}

func (s *suite) cancellation(ctx context.Context) (string, error) {
	if s.probe.call == nil {
		return "", s.probe.skipped
	}
	hasty, cancel := context.WithTimeout(ctx, s.probe.took/3)
	defer cancel()
	_, _ = s.probe.call(hasty, s.checked(), nil) // it may be quick enough to finish
	patient, cancel := context.WithTimeout(ctx, launch.WindDown)
	defer cancel()
	if _, _, err := s.process.Describe(patient); errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return "", remark{Warn, fmt.Sprintf("it was still busy %v after a cancellation, so a worker would restart it; work in shorter steps", launch.WindDown)}
	}
	return "", s.again(ctx, s.checked(), "after a cancelled call; leave nothing half changed between calls")
}

func (s *suite) cleanExit(context.Context) (string, error) {
	if s.process.PID() == 0 {
		return "", remark{Skip, "it runs under a debugger"}
	}
	if err := s.process.CloseWithin(launch.WindDown); err != nil {
		return "", fmt.Errorf("asked to shut down, it must exit with status 0 promptly, but ended with %w; "+
			"make its threads daemons, and serve plugin.GRPCController", err)
	}
	return "", nil
}

func (s *suite) checked() plugin.Any { return plugin.Checked(s.Info, s.remote) }
