package service_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/protobuf/proto"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

var recordHistories = flag.Bool("record", false, "write the histories that the workflows' tests replay")

// TestHistoriesNameNoFile matters because a file's name can be a patient's, and Temporal stores histories in the clear.
func TestHistoriesNameNoFile(t *testing.T) {
	s, ctx := newSiteWithProcesses(t), t.Context()
	s.await(s.start("approved", 0, adding("approve: true\ndeadline: 1h")...), record.AwaitingApproval)
	s.must(s.Control(ctx, "approved", record.Approve, "operator"))
	s.wait("approved")
	s.wait(s.start("audited", 1, adding("shadow: true")...))
	s.must(writeToys(s.unseen, 2, 16, 7))
	fixture.Must(s.Evaluate(ctx, s.protocol(), s.unseen, nil))
	s.must(os.WriteFile(filepath.Join(s.unseen, "patient-000.npy"), nil, 0o600))
	if c := s.wait(s.start("failed", 0)); !strings.Contains(c.Reason, "patient-000.npy") {
		t.Errorf("the certificate does not name the bad file: %s", c.Reason)
	}

	e := fixture.Must(s.Engine(ctx))
	var listed *workflowservice.ListClosedWorkflowExecutionsResponse
	fixture.Eventually(t, func() (err error) {
		if listed, err = e.Client.ListClosedWorkflow(ctx, &workflowservice.ListClosedWorkflowExecutionsRequest{}); len(listed.GetExecutions()) < 5 {
			return os.ErrNotExist
		}
		return err
	})
	for _, execution := range listed.GetExecutions() {
		var events history.History
		id := execution.GetExecution().GetWorkflowId()
		for all := e.Client.GetWorkflowHistory(ctx, id, "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); all.HasNext(); {
			events.Events = append(events.Events, fixture.Must(all.Next()))
		}
		if raw := string(fixture.Must(proto.Marshal(&events))); strings.Contains(raw, "patient-") || strings.Contains(raw, os.TempDir()) {
			t.Errorf("the history of %s names a file", id)
		}
		if name := strings.ToLower(execution.GetType().GetName()); *recordHistories {
			if name == "acquire" {
				name += "-" + strings.Split(id, "/")[2]
			}
			text := fixture.Must(temporalproto.CustomJSONMarshalOptions{}.Marshal(&events))
			text = []byte(strings.ReplaceAll(string(text), "@"+fixture.Must(os.Hostname()), "@host"))
			s.must(os.WriteFile(filepath.Join(fixture.Root(), "workflows", "testdata", name+".json"), text, 0o666))
		}
	}
}
