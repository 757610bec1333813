package embedded

import (
	"time"

	dc "go.temporal.io/server/common/dynamicconfig"
)

// tuning turns settings meant for a cluster into those of one small, short-lived server.
func tuning() dc.StaticClient {
	const (
		unlimited  = 1_000_000
		checkpoint = 200 * time.Millisecond
		goroutines = 16
	)
	return dc.StaticClient{
		// It must not call home.
		dc.EnableServerVersionCheck.Key(): false,

		// Hand over each task at once.
		dc.EnableActivityEagerExecution.Key():        true,
		dc.EnableEagerWorkflowStart.Key():            true,
		dc.MatchingNumTaskqueueReadPartitions.Key():  1,
		dc.MatchingNumTaskqueueWritePartitions.Key(): 1,
		dc.TransferProcessorMaxPollRPS.Key():         10_000,
		dc.TimerProcessorMaxTimeShift.Key():          100 * time.Millisecond,
		dc.WorkflowIdReuseMinimalInterval.Key():      time.Duration(0),

		// News of a workflow's end is dropped if it comes right after other news. Whoever waits then learns it only by asking again.
		dc.HistoryLongPollExpirationInterval.Key(): time.Second,

		// The only caller is the owner, who gains nothing by being throttled.
		dc.FrontendRPS.Key():                                         unlimited,
		dc.FrontendMaxNamespaceRPSPerInstance.Key():                  unlimited,
		dc.FrontendMaxConcurrentLongRunningRequestsPerInstance.Key(): unlimited,
		dc.FrontendMaxNamespaceVisibilityRPSPerInstance.Key():        unlimited,
		dc.HistoryRPS.Key():                                          unlimited,
		dc.MatchingRPS.Key():                                         unlimited,

		// A command may live for under a second, and each start does again the tasks that no checkpoint covers.
		dc.TransferProcessorUpdateAckInterval.Key():   checkpoint,
		dc.TimerProcessorUpdateAckInterval.Key():      checkpoint,
		dc.VisibilityProcessorUpdateAckInterval.Key(): checkpoint,

		// Keep memory small, and flat over any number of runs.
		dc.HistoryCacheHostLevelMaxSize.Key():                        512,
		dc.XDCCacheMaxSizeBytes.Key():                                0, // it serves replication between clusters
		dc.TransferProcessorSchedulerWorkerCount.Key():               goroutines,
		dc.TimerProcessorSchedulerWorkerCount.Key():                  goroutines,
		dc.VisibilityProcessorSchedulerWorkerCount.Key():             2,
		dc.MemoryTimerProcessorSchedulerWorkerCount.Key():            goroutines,
		dc.ReplicationProcessorSchedulerWorkerCount.Key():            1,
		dc.ReplicationLowPriorityProcessorSchedulerWorkerCount.Key(): 1,

		// There is no system worker to end the children of a closed workflow.
		dc.EnableParentClosePolicyWorker.Key(): false,
	}
}
