package service

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/core/round"
	"github.com/suffice-acq/suffice/internal/core/split"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// A lesson is where the plugins of a trial learn from.
type lesson int

const (
	fromNothing     lesson = iota
	fromOtherHalf          // of the data, so that no case is played by a plugin that has seen it
	fromCalibration        // of the protocol
)

// enoughToLearn is the number of groups from which plugins learn even if they need not.
const enoughToLearn = 10

// pupils gives each case of a trial plugins that have learned as much as the data allows.
type pupils struct {
	service    *Service
	protocol   *protocol.Protocol
	pipeline   *record.Pipeline
	recordings []plugin.Recording
	groups     int
	// The data is halved between its parts, which are its groups, or the cases of its only group.
	parts  int
	partOf map[string]int // by digest, counted in the order of the data
	share  float64        // of the groups, that a calibration would learn from
	// lessons are those still to be tried, the best first. The first that works serves every case.
	lessons []lesson
	halves  map[int]round.Player
}

func (s *Service) newPupils(p *protocol.Protocol, pipeline *record.Pipeline, recordings []plugin.Recording) *pupils {
	l := &pupils{service: s, protocol: p, pipeline: pipeline, recordings: split.Distinct(recordings), partOf: map[string]int{}, halves: map[int]round.Player{}}
	l.groups = len(split.Groups(l.recordings))
	numbers := map[string]int{}
	for _, r := range l.recordings {
		part := r.Group
		if l.groups == 1 {
			part = r.Digest
		}
		if _, known := numbers[part]; !known {
			numbers[part] = len(numbers)
		}
		l.partOf[r.Digest] = numbers[part]
	}
	l.parts = len(numbers)
	for _, fitter := range pipeline.Fitters() {
		l.share = max(l.share, fitter.Info.Training)
	}
	switch {
	case l.share == 0:
		l.lessons = []lesson{fromNothing}
	case l.groups >= enoughToLearn:
		l.lessons = []lesson{fromOtherHalf, fromNothing, fromCalibration}
	case l.parts > 1:
		l.lessons = []lesson{fromNothing, fromOtherHalf, fromCalibration}
	default:
		l.lessons = []lesson{fromNothing, fromCalibration}
	}
	return l
}

// play calls work with the player of a case. If no lesson lets the first case be played, it reports the first failure.
func (l *pupils) play(ctx context.Context, recording plugin.Recording, work func(round.Player) error) (failure error) {
	for _, taught := range l.lessons {
		player, err := l.player(ctx, taught, recording)
		if err == nil {
			err = work(player)
		}
		if err == nil {
			l.lessons = []lesson{taught}
			return nil
		}
		if failure == nil {
			failure = err
		}
	}
	if len(l.lessons) > 1 && l.parts == 1 && input.IsError(failure) {
		return fmt.Errorf("%w (in a trial, a plugin that must learn needs more cases, or a calibration)", failure)
	}
	return failure
}

func (l *pupils) player(ctx context.Context, taught lesson, recording plugin.Recording) (round.Player, error) {
	switch taught {
	case fromCalibration:
		learned, _, err := l.service.Calibrated(ctx, l.protocol)
		if err != nil {
			return round.Player{}, err
		}
		player := l.service.player(learned.Replaying())
		player.Metrics = l.service.player(l.pipeline).Metrics
		return player, nil
	case fromOtherHalf:
		half := l.half(recording)
		if _, taught := l.halves[half]; !taught {
			player, err := l.teach(ctx, 1-half)
			if err != nil {
				return player, err
			}
			l.halves[half] = player
		}
		return l.halves[half], nil
	}
	return l.service.player(l.pipeline), nil
}

// half cuts the data in the middle. Neighbours are often alike, so a random cut would flatter.
func (l *pupils) half(recording plugin.Recording) int {
	return 2 * l.partOf[recording.Digest] / l.parts
}

// teach fits the plugins on one half, or on as much of it as a calibration would give them.
func (l *pupils) teach(ctx context.Context, half int) (round.Player, error) {
	most := max(int(math.Ceil(l.share*float64(l.parts))), enoughToLearn/2)
	first := (half*l.parts + 1) / 2
	training := slices.DeleteFunc(slices.Clone(l.recordings), func(r plugin.Recording) bool {
		return l.half(r) != half || l.partOf[r.Digest] >= first+most
	})
	player := l.service.player(l.pipeline)
	for _, fitter := range l.pipeline.Fitters() {
		if fitter.Info.Training == 0 {
			continue
		}
		spec := l.service.Records.Spec(*fitter)
		unhurried := spec
		unhurried.Timeout = 0
		learned, err := l.service.plugins.Plugin(unhurried).Fit(ctx, player.Examples(ctx, training))
		if err != nil {
			return player, err
		}
		spec.Key = record.Digest([]any{spec.Key, learned.Digest()})
		spec.Config = func(ctx context.Context) (plugin.Config, error) {
			config, err := unhurried.Config(ctx)
			config.Learned = learned
			return config, err
		}
		switch taught := l.service.plugins.Plugin(spec); fitter.Info.Kind {
		case plugin.KindSampler:
			player.Sampler = taught
		case plugin.KindEstimator:
			player.Estimator = taught
		default:
			player.Policy = taught
		}
	}
	return player, nil
}

func (l *pupils) describe() string {
	switch {
	case l.share == 0:
		return ""
	case l.lessons[0] == fromOtherHalf && l.groups == 1:
		return "Each half of the data was played by plugins that had learned from the other. All of it is one group, so the figures are too good."
	case l.lessons[0] == fromOtherHalf:
		return "Each half of the data was played by plugins that had learned from the other half."
	case l.lessons[0] == fromCalibration:
		return "The plugins had learned in the protocol's calibration. If that saw these cases, the figures are too good."
	}
	return "The plugins had learned nothing. In a calibration they learn from the data, and may do better."
}
