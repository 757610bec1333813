package system

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/temporal/engine"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/storage/dir"
	"github.com/suffice-acq/suffice/storage/storagetest"
)

// A victim is one kind of process to kill. It reports whether it found one.
type victim struct {
	name string
	kill func(rng *rand.Rand) bool
}

// slay kills each kind of victim once in the short form. In the long form it does half of the kills, chosen at random.
func (t *trial) slay(victims ...victim) {
	rng, counts := rand.New(rand.NewPCG(*seed, 0)), map[string]int{}
	for i := 0; i < max(*kills/2, len(victims)) && !t.Failed(); i++ {
		v := victims[rng.IntN(len(victims))]
		if i < len(victims) {
			v = victims[i]
		}
		for killed := false; !killed && !t.Failed(); killed = v.kill(rng) {
			t.awaitWork()
			time.Sleep(time.Duration(rng.IntN(120)) * time.Millisecond)
		}
		counts[v.name]++
	}
	t.Logf("killed %v", counts)
}

func killOne(rng *rand.Rand, pids []int) bool {
	return len(pids) > 0 && kill(pids[rng.IntN(len(pids))])
}

func hostsEngine(pid int) bool {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	return slices.ContainsFunc(files, func(file string) bool {
		target, _ := os.Readlink(file)
		return strings.HasSuffix(target, ".db")
	})
}

// On one machine each command is the worker of its own run, and one of them hosts the engine for all.
func TestKillsOnOneMachine(test *testing.T) {
	test.Parallel()
	s := newSite(test)
	t := newTrial(s, fixture.Must(dir.Open(s.path("home/store"))))
	command := func(host bool) func(*rand.Rand) bool {
		return func(rng *rand.Rand) bool {
			commands, _ := t.processes()
			return killOne(rng, slices.DeleteFunc(commands, func(pid int) bool { return hostsEngine(pid) != host }))
		}
	}
	t.during(2, func() {
		t.slay(victim{"worker", command(false)}, victim{"engine", command(true)}, victim{"plugin", func(rng *rand.Rand) bool {
			_, plugins := t.processes()
			return killOne(rng, plugins)
		}})
	})
	t.judge()
}

func startTemporal(s site) (address string, daemon *fixture.Daemon) {
	ports := fixture.FreePorts(s, 3)
	daemon = fixture.StartDaemon(s, s.TempDir(), "temporal", "server", "start-dev", "--ip=127.0.0.1", "--port="+ports[0], "--headless",
		"--http-port="+ports[1], "--metrics-port="+ports[2],
		"--db-filename=temporal.db", "--sqlite-pragma=journal_mode=wal", "--namespace=lab", "--log-level=error",
		"--dynamic-config-value=frontend.enableServerVersionCheck=false", "--disable-config-file", "--disable-config-env")
	address = "127.0.0.1:" + ports[0]
	daemon.Await(func() error {
		e, err := engine.Connect(s.Context(), engine.Options{Address: address, Namespace: "lab"})
		if err == nil {
			e.Close()
		}
		return err
	})
	return address, daemon
}

// startWorker runs a worker with a home of its own. It starts it again for as long as it cannot reach its services.
func startWorker(s site, number int, flags ...string) (cmd *exec.Cmd) {
	fixture.Eventually(s, func() error {
		log := filepath.Join(s.TempDir(), "log")
		cmd = s.with(fmt.Sprintf("SUFFICE_HOME=%s-%d", s.path("worker"), number)).command(append([]string{"worker"}, flags...)...)
		file := fixture.Must(os.Create(log))
		defer file.Close()
		cmd.Stderr = file
		s.check(cmd.Start())
		go func(cmd *exec.Cmd) { _ = cmd.Wait() }(cmd)
		for ; ; time.Sleep(20 * time.Millisecond) {
			if text := fixture.Must(os.ReadFile(log)); strings.Contains(string(text), `"working"`) {
				return nil
			} else if !alive(cmd.Process.Pid) {
				return fmt.Errorf("the worker ended: %s", text)
			}
		}
	})
	return cmd
}

// Two workers with separate homes share a real Temporal server and a real S3 server.
func TestKillsOnManyMachines(test *testing.T) {
	test.Parallel()
	fixture.Program(test, "temporal")
	variables, weed := storagetest.SeaweedFS(test)
	s, store := newSite(test).onS3(variables)
	address, temporal := startTemporal(s)
	s = s.with("SUFFICE_TEMPORAL=" + address)
	s.with("TEMPORAL_NAMESPACE=none").refuses(`no namespace "none"`, "worker")
	s = s.with("TEMPORAL_NAMESPACE=lab")
	workers := []*exec.Cmd{startWorker(s, 0), startWorker(s, 1)}
	pids := func() []int { return []int{workers[0].Process.Pid, workers[1].Process.Pid} }

	t := newTrial(s, store)
	restart := func(daemon *fixture.Daemon) func(*rand.Rand) bool {
		return func(*rand.Rand) bool { daemon.Kill(); daemon.Start(); return true }
	}
	victims := []victim{
		{"plugin", func(rng *rand.Rand) bool {
			_, plugins := t.processes(pids()...)
			return killOne(rng, plugins)
		}},
		{"worker", func(rng *rand.Rand) bool {
			t.processes(pids()...)
			number := rng.IntN(len(workers))
			kill(pids()[number])
			workers[number] = startWorker(s, number)
			return true
		}},
	}
	if *kills > 0 { // these take long to start again
		victims = append(victims, victim{"engine", restart(temporal)}, victim{"store", restart(weed)})
	}
	t.during(2, func() {
		fixture.Eventually(t, func() error {
			for _, pid := range pids() {
				if len(children(pid)) == 0 {
					return fmt.Errorf("the worker %d has been given no work", pid)
				}
			}
			return nil
		})
		t.slay(victims...)
	})
	t.processes(pids()...)
	for _, pid := range pids() {
		kill(pid)
	}
	t.judge()
}
