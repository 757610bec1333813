package workflows_test

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/workflows"
)

func TestCalibratePlaysEveryCaseOnceInFewBatches(t *testing.T) {
	for _, cases := range []int{1, 23, 100_001} {
		env := environment()
		var batches []record.Blob
		for name, fake := range map[string]any{
			"Split": func(context.Context, record.Blob) (activities.Survey, error) {
				return activities.Survey{Cases: cases}, nil
			},
			"Fit": func(_ context.Context, s activities.Survey) (activities.Survey, error) { return s, nil },
			"Play": func(_ context.Context, _ activities.Survey, from, to int) (record.Blob, error) {
				return record.Blob(fmt.Sprint(from, to)), nil
			},
			"Keep": func(_ context.Context, _ activities.Survey, b []record.Blob) (string, error) {
				batches = b
				return "id", nil
			},
		} {
			env.RegisterActivityWithOptions(fake, activity.RegisterOptions{Name: name})
		}
		env.ExecuteWorkflow(workflows.Calibrate, workflows.Study{})
		played := 0
		for _, batch := range batches {
			var from, to int
			if _, err := fmt.Sscan(string(batch), &from, &to); err != nil || from != played || to <= from {
				t.Fatalf("after %d cases came the batch %q", played, batch)
			}
			played = to
		}
		if played != cases || len(batches) > 200 {
			t.Errorf("%d of %d cases were played, in %d batches: %v", played, cases, len(batches), env.GetWorkflowError())
		}
	}
}

// TestRecordedHistoriesReplay keeps runs that are under way resumable by a new version.
// "go test ./internal/app/service -run Histories -record" writes them again.
func TestRecordedHistoriesReplay(t *testing.T) {
	histories, _ := filepath.Glob("testdata/*.json")
	if len(histories) < 4 {
		t.Fatalf("found only %q", histories)
	}
	for _, history := range histories {
		replayer := worker.NewWorkflowReplayer()
		workflows.Register(replayer)
		if err := replayer.ReplayWorkflowHistoryFromJSONFile(quiet, history); err != nil {
			t.Errorf("%s: %v", history, err)
		}
	}
}
