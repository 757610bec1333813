package embedded_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/suffice-acq/suffice/internal/temporal/engine"
	"github.com/suffice-acq/suffice/internal/temporal/engine/embedded"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

const hostVariable = "ENGINE_TEST_HOME"

// TestMain makes the test binary a second command on a home, which lasts until its standard input ends.
func TestMain(m *testing.M) {
	home := os.Getenv(hostVariable)
	if home == "" {
		os.Exit(m.Run())
	}
	e, err := engine.Connect(context.Background(), engine.Options{Home: home, Embedded: embedded.Start})
	fmt.Println(err)
	_, _ = io.Copy(io.Discard, os.Stdin)
	if err == nil {
		e.Close()
	}
}

// command returns when another process has connected to home.
func command(t *testing.T, home string) (exit, kill func() error) {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	var stderr strings.Builder
	cmd.Env, cmd.Stderr = append(os.Environ(), hostVariable+"="+home), &stderr
	stdin, stdout := fixture.Must(cmd.StdinPipe()), fixture.Must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		panic(err)
	}
	t.Cleanup(func() {
		if _ = cmd.Wait(); stderr.Len() > 0 {
			t.Errorf("the engine wrote to standard error: %s", &stderr)
		}
	})
	if line, _ := bufio.NewReader(stdout).ReadString('\n'); line != "<nil>\n" {
		t.Errorf("connecting: %s", line)
	}
	return stdin.Close, cmd.Process.Kill
}

func next(n int) (int, error) { return n + 1, nil }

// count takes steps activities, and waits for a signal half way if pause is set.
func count(ctx workflow.Context, steps int, pause bool) (n int, err error) {
	ctx = workflow.WithStartToCloseTimeout(ctx, 5*time.Second)
	for n < steps && err == nil {
		if pause && n == steps/2 {
			workflow.GetSignalChannel(ctx, "resume").Receive(ctx, nil)
		}
		err = workflow.ExecuteActivity(ctx, next, n).Get(ctx, &n)
	}
	return n, err
}

func work(t testing.TB, home string) client.Client {
	e := fixture.Must(engine.Connect(t.Context(), engine.Options{Home: home, Embedded: embedded.Start}))
	t.Cleanup(e.Close)
	w := worker.New(e.Client, "test", worker.Options{})
	w.RegisterWorkflow(count)
	w.RegisterActivity(next)
	if err := w.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Stop)
	return e.Client
}

var start = client.StartWorkflowOptions{TaskQueue: "test", EnableEagerStart: true, WorkflowTaskTimeout: 2 * time.Second}

func TestWorkOutlivesTheHost(t *testing.T) {
	for _, how := range []string{"exit", "kill"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			home := filepath.Join(t.TempDir(), "100% odd #home")
			end, kill := command(t, home)
			if how == "kill" {
				end = kill
			}
			c := work(t, home)
			run := fixture.Must(c.ExecuteWorkflow(t.Context(), start, count, 6, true))
			var n int
			done := make(chan error)
			go func() { done <- run.Get(t.Context(), &n) }()
			if err := end(); err != nil {
				t.Fatal(err)
			}
			if err := c.SignalWorkflow(t.Context(), run.GetID(), "", "resume", nil); err != nil {
				t.Fatal(err)
			}
			if err := <-done; err != nil || n != 6 {
				t.Errorf("got %d, %v", n, err)
			}
		})
	}
}

// The server may drop the news that a workflow has ended, and then a command waits as long as its request does.
func TestAWaitForAWorkflowIsSoonRenewed(t *testing.T) {
	t.Parallel()
	e := fixture.Must(engine.Connect(t.Context(), engine.Options{Home: t.TempDir(), Embedded: embedded.Start}))
	defer e.Close()
	unserved := fixture.Must(e.Client.ExecuteWorkflow(t.Context(), start, count, 2, false))
	began := time.Now()
	_, err := e.Client.WorkflowService().GetWorkflowExecutionHistory(t.Context(), &workflowservice.GetWorkflowExecutionHistoryRequest{
		Namespace: e.Namespace, Execution: &common.WorkflowExecution{WorkflowId: unserved.GetID()},
		WaitNewEvent: true, HistoryEventFilterType: enums.HISTORY_EVENT_FILTER_TYPE_CLOSE_EVENT,
	})
	if waited := time.Since(began); err != nil || waited > 5*time.Second {
		t.Errorf("got %v after %v", err, waited)
	}
}

func TestIdleTaskQueuesAreDropped(t *testing.T) {
	home := t.TempDir()
	queues := func() (n int) {
		db := fixture.Must(sql.Open("sqlite", fixture.Must(filepath.Glob(filepath.Join(home, "engine", "*.db")))[0]))
		defer db.Close()
		if err := db.QueryRow("SELECT (SELECT count(*) FROM task_queues) + (SELECT count(*) FROM task_queues_v2)").Scan(&n); err != nil {
			t.Fatal(err)
		}
		return n
	}
	t.Run("work", func(t *testing.T) {
		if err := fixture.Must(work(t, home).ExecuteWorkflow(t.Context(), start, count, 2, false)).Get(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
	})
	before := queues()
	command(t, home)
	if after := queues(); before == 0 || after != 0 {
		t.Errorf("the engine had %d task queues, and %d once it had started again", before, after)
	}
}

func TestCommandsStartTogetherOnAFreshHome(t *testing.T) {
	home := t.TempDir()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { command(t, home) })
	}
	group.Wait()
}

func TestOnlyTheOwnerIsAdmitted(t *testing.T) {
	home := t.TempDir()
	command(t, home)
	address := string(fixture.Must(os.ReadFile(filepath.Join(home, "engine", "address"))))
	key := filepath.Join(home, "engine", "owner.pem")
	greeted := func(certificates ...tls.Certificate) bool {
		conn, err := tls.Dial("tcp", address, &tls.Config{InsecureSkipVerify: true, NextProtos: []string{"h2"}, Certificates: certificates})
		if err == nil {
			defer conn.Close()
			_, err = conn.Read(make([]byte, 1))
		}
		return err == nil
	}
	if !greeted(fixture.Must(tls.LoadX509KeyPair(key, key))) || greeted() {
		t.Error("the server must answer the holder of the key, and nobody else")
	}
}

func BenchmarkTwoActivities(b *testing.B) {
	c := work(b, b.TempDir())
	const rounds = 10
	for b.Loop() {
		if err := fixture.Must(c.ExecuteWorkflow(b.Context(), start, count, 2*rounds, false)).Get(b.Context(), nil); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*rounds), "ms/round")
}
