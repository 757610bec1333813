package report

import (
	"context"
	"fmt"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/sdk/api"
)

// An alarmView is an alarm that is on, or a pause that may become one.
type alarmView struct {
	api.Monitor
	Calibration, Protocol string
	Doubtful              []string
}

func (v Views) alarms(ctx context.Context) (alarms []alarmView, err error) {
	calibrations, err := v.service.Records.CurrentCalibrations(ctx)
	if err != nil {
		return nil, err
	}
	for _, c := range calibrations {
		view := alarmView{Calibration: c.ID, Protocol: c.Protocol}
		if view.Monitor, err = v.service.Monitor(ctx, &c, c.Spec); err != nil {
			return nil, err
		}
		if view.Alarm == "" {
			continue
		}
		if n := len(view.Alarms); n > 0 && view.Alarms[n-1].Ended == nil {
			if view.Doubtful, err = v.doubtful(ctx, &c, view.Alarms[n-1]); err != nil {
				return nil, err
			}
		}
		alarms = append(alarms, view)
	}
	return alarms, nil
}

// doubtful lists the runs that may have claimed wrongly before an alarm. Every page asks each second, and they never change.
func (v Views) doubtful(ctx context.Context, c *record.Calibration, alarm api.Alarm) ([]string, error) {
	key := fmt.Sprint(c.Root(), alarm.Inherited, alarm.Since.Event, alarm.Raised.Event)
	if runs, known := v.doubts.Get(key); known {
		return runs, nil
	}
	runs, err := v.service.Doubtful(ctx, c, alarm)
	if err == nil {
		v.doubts.Add(key, runs)
	}
	return runs, err
}
