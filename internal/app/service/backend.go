package service

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/interceptor"
	"go.temporal.io/sdk/worker"

	"github.com/suffice-acq/suffice/activities"
	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/pause"
	"github.com/suffice-acq/suffice/internal/temporal/engine"
	"github.com/suffice-acq/suffice/internal/temporal/lease"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/workflows"
)

// A backend is the connection to Temporal, and this process's workers.
type backend struct {
	engine     *engine.Engine
	records    record.Records
	prefix     string // of task queues and workflow IDs; it names the store
	home       string // the identity of this home
	outside    bool   // the server is not the home's own
	lender     *lease.Lender
	activities *activities.Activities
	supervisor *activities.Supervisor
	standing   atomic.Bool // this process serves the shared queue for as long as it lives

	alive context.Context // ends when the service closes
	end   context.CancelFunc
	tasks sync.WaitGroup
}

func (s *Service) connect(ctx context.Context) (*backend, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.backend != nil {
		return s.backend, nil
	}
	identity, err := s.Records.Identity(ctx)
	if err != nil {
		return nil, err
	}
	home, err := s.homeIdentity()
	if err != nil {
		return nil, err
	}
	e, err := engine.Connect(ctx, engine.Options{
		Home: s.Home, Address: s.options.Temporal, Embedded: s.options.Embedded, Logger: s.options.Logger, Notices: s.options.Log,
	})
	if err != nil {
		return nil, err
	}
	b := &backend{engine: e, records: s.Records, prefix: "suffice-" + identity, home: home, outside: s.options.Temporal != "", lender: lease.NewLender(e)}
	if b.outside {
		home = "" // workers of any home may serve a run
	}
	b.activities = activities.New(s.Records, s.plugins, b.lender, s.Registry, home)
	b.supervisor = &activities.Supervisor{Records: s.Records}
	b.alive, b.end = context.WithCancel(context.Background())
	s.backend = b
	return b, nil
}

// warm launches plugins while this process starts the home's engine, since it is then the one that will call them.
func (s *Service) warm(plugins ...record.Plugin) {
	if s.isConnected() || s.options.Temporal != "" {
		return
	}
	for _, p := range plugins {
		if p.Queue == "" {
			go s.plugins.Warm(s.lifetime, s.Records.Spec(p))
		}
	}
}

func (s *Service) isConnected() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.backend != nil
}

// Engine connects to Temporal, if that has not been done.
func (s *Service) Engine(ctx context.Context) (*engine.Engine, error) {
	b, err := s.connect(ctx)
	if err != nil {
		return nil, err
	}
	return b.engine, nil
}

// Work makes this process a worker, until the service closes. The queue "" has all work that names no other.
func (s *Service) Work(ctx context.Context, queues ...string) error {
	b, err := s.connect(ctx)
	if err != nil {
		return err
	}
	for _, name := range queues {
		if err := b.serve(b.alive, b.queue(name), true); err != nil {
			return err
		}
		if name == "" {
			b.standing.Store(true)
		}
	}
	return nil
}

func (b *backend) stopWork() {
	b.end()
	b.tasks.Wait()
	b.supervisor.Drain()
	b.lender.Close()
}

// queue is the task queue that standing workers serve under a name.
func (b *backend) queue(name string) string {
	if name == "" {
		return b.prefix
	}
	return b.prefix + "/queue/" + name
}

// serve runs workers for a task queue until ctx ends.
func (b *backend) serve(ctx context.Context, queue string, rollouts bool) error {
	options := worker.Options{
		Interceptors:                 []interceptor.WorkerInterceptor{&activities.Heartbeats{}, b.supervisor},
		StickyScheduleToStartTimeout: time.Second,
		DeadlockDetectionTimeout:     workflowTaskTimeout,
	}
	workers := []worker.Worker{worker.New(b.engine.Client, queue, options)}
	workflows.Register(workers[0])
	if rollouts {
		options.MaxConcurrentActivityExecutionSize, options.DisableWorkflowWorker = runtime.GOMAXPROCS(0), true
		workers = append(workers, worker.New(b.engine.Client, workflows.RolloutQueue(queue), options))
	}
	for _, w := range workers {
		w.RegisterActivity(b.activities)
		if err := w.Start(); err != nil {
			return fmt.Errorf("starting a worker: %w", err)
		}
		b.tasks.Go(func() {
			select {
			case <-ctx.Done():
			case <-b.alive.Done():
			}
			w.Stop()
		})
	}
	return nil
}

// workflowTaskTimeout is how long a decision that died with its worker holds up a run.
const workflowTaskTimeout = 5 * time.Second

func startOptions(id, queue string, conflict enums.WorkflowIdConflictPolicy) client.StartWorkflowOptions {
	return client.StartWorkflowOptions{
		ID: id, TaskQueue: queue, WorkflowIDConflictPolicy: conflict, WorkflowTaskTimeout: workflowTaskTimeout, EnableEagerStart: true,
	}
}

// served reports whether a worker has lately asked a task queue for work. An idle one asks every minute.
func (b *backend) served(ctx context.Context, queue string) (bool, error) {
	description, err := b.engine.Client.DescribeTaskQueue(ctx, queue, enums.TASK_QUEUE_TYPE_ACTIVITY)
	if err != nil {
		return false, fmt.Errorf("asking Temporal for its workers: %w", err)
	}
	for _, poller := range description.GetPollers() {
		if time.Since(poller.GetLastAccessTime().AsTime()) < 75*time.Second {
			return true, nil
		}
	}
	return false, nil
}

// shares reports whether new work goes to standing workers. Otherwise the process that starts it serves it,
// on a queue of its own, so that it never takes on other commands' work.
func (b *backend) shares(ctx context.Context) (bool, error) {
	if b.standing.Load() || !b.outside {
		return b.standing.Load(), nil
	}
	return b.served(ctx, b.queue(""))
}

// ownQueue is the task queue that a plugin names, which some worker must be serving.
func (b *backend) ownQueue(ctx context.Context, p record.Plugin) (string, error) {
	if p.Queue == "" {
		return "", nil
	}
	served, err := b.served(ctx, b.queue(p.Queue))
	if err == nil && !served {
		err = input.Errorf(`no worker serves the queue %q of %s; start "suffice worker --queue %s" with the same store and Temporal`, p.Queue, p.Info.Name, p.Queue)
	}
	return b.queue(p.Queue), err
}

// standBy serves the shared queue if its workers are gone, so that a command never waits on nobody.
func (b *backend) standBy(ctx context.Context) {
	for !b.standing.Load() {
		if served, err := b.served(ctx, b.queue("")); err == nil && !served && b.serve(ctx, b.queue(""), true) == nil {
			return
		}
		if pause.For(ctx, 5*time.Second) != nil {
			return
		}
	}
}
