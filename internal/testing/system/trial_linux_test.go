package system

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/storage"
)

var (
	kills = flag.Int("kills", 0, "the long form of the fault suite: how many processes to kill in all")
	seed  = flag.Uint64("seed", 1, "chooses the victims, and the pauses before their deaths")
)

// A trial is runs under faults, and the means to judge them.
type trial struct {
	site
	store       storage.Store
	undisturbed []record.Certificate // by case

	mutex   sync.Mutex
	running map[*exec.Cmd]bool
	plugins map[int]bool // every one that was ever seen
	ended   []string
}

func newTrial(s site, store storage.Store) *trial {
	t := &trial{site: s, store: store, running: map[*exec.Cmd]bool{}, plugins: map[int]bool{}}
	s.writeProblems()
	s.calibrate("small.yaml", s.addJournal(""))
	for number := range min(1+*kills, 2) {
		t.undisturbed = append(t.undisturbed, t.insist(fmt.Sprint("undisturbed-", number), number))
	}
	if t.undisturbed[0].Outcome != record.Cleared || len(t.undisturbed[0].Rounds) < 2 {
		s.Fatalf("the first case must clear, and not at once: %+v", t.undisturbed[0])
	}
	return t
}

// attempt starts or resumes a run. The certificate is nil if the command died or gave up, and then its output says why.
func (t *trial) attempt(id string, number int) (*record.Certificate, string) {
	cmd := t.command("run", "small.yaml", "--data", "data/new.npz", "--case", strconv.Itoa(number), "--id", id, "--json")
	var out strings.Builder
	cmd.Stdout, cmd.WaitDelay = &out, time.Second
	t.mutex.Lock()
	err := cmd.Start()
	if err == nil {
		t.running[cmd] = true
	}
	t.mutex.Unlock()
	if err == nil {
		err = cmd.Wait()
	}
	t.mutex.Lock()
	delete(t.running, cmd)
	t.mutex.Unlock()
	var certificate record.Certificate
	if json.Unmarshal([]byte(out.String()), &certificate) != nil {
		return nil, fmt.Sprint(err, "\n", cmd.Stderr)
	}
	return &certificate, ""
}

// insist resumes a run, as its operator would, until it has a certificate.
func (t *trial) insist(id string, number int) record.Certificate {
	var why string
	for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline) && t.Context().Err() == nil; time.Sleep(50 * time.Millisecond) {
		var certificate *record.Certificate
		if certificate, why = t.attempt(id, number); certificate != nil {
			t.mutex.Lock()
			defer t.mutex.Unlock()
			t.ended = append(t.ended, id)
			return *certificate
		}
	}
	t.Errorf("the run %s never ended: %s", id, why)
	return record.Certificate{}
}

// essence is a certificate without what differs from run to run.
func essence(c record.Certificate) record.Certificate {
	c.ID, c.Started, c.Ended, c.Estimate = "", time.Time{}, time.Time{}, record.Blob(path.Base(string(c.Estimate)))
	c.Rounds = slices.Clone(c.Rounds)
	for i := range c.Rounds {
		c.Rounds[i].Seconds = 0
	}
	return c
}

func (t *trial) expectUndisturbed(c record.Certificate, number int) {
	if want := essence(t.undisturbed[number]); !reflect.DeepEqual(essence(c), want) {
		t.Errorf("the run %s ended\n%+v\nbut undisturbed it ends\n%+v", c.ID, essence(c), want)
	}
}

// during keeps some runs going while disturb works, and then lets them end.
func (t *trial) during(lanes int, disturb func()) {
	var group sync.WaitGroup
	var done atomic.Bool
	var count atomic.Int64
	for range lanes {
		group.Go(func() {
			for !done.Load() && !t.Failed() {
				n := int(count.Add(1))
				number := n % len(t.undisturbed)
				t.expectUndisturbed(t.insist(fmt.Sprint("disturbed-", n), number), number)
			}
		})
	}
	defer group.Wait()
	defer done.Store(true)
	disturb()
}

// awaitWork returns when a run has asked for another measurement, so that the next fault meets work in progress.
func (t *trial) awaitWork() {
	before := len(readJournal(t.path("journal")))
	fixture.Eventually(t, func() error {
		if len(readJournal(t.path("journal"))) == before && !t.Failed() {
			return fmt.Errorf("no run is making progress")
		}
		return nil
	})
}

// processes lists the commands that are running, with the given others, and the plugins that they have started.
func (t *trial) processes(others ...int) (commands, plugins []int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for cmd := range t.running {
		commands = append(commands, cmd.Process.Pid)
	}
	slices.Sort(commands)
	for _, pid := range slices.Concat(commands, others) {
		plugins = append(plugins, children(pid)...)
	}
	for _, pid := range plugins {
		t.plugins[pid] = true
	}
	return commands, plugins
}

func children(pid int) (pids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		text, _ := os.ReadFile(list) // a thread may have ended
		for child := range strings.FieldsSeq(string(text)) {
			pids = append(pids, fixture.Must(strconv.Atoi(child)))
		}
	}
	return pids
}

func kill(pid int) bool { return alive(pid) && syscall.Kill(pid, syscall.SIGKILL) == nil }

// alive reports whether pid is a live process of this binary, under any of its names.
func alive(pid int) bool {
	program, err := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
	return err == nil && filepath.Dir(program) == filepath.Dir(fixture.Must(exec.LookPath("journal-instrument")))
}

// judge checks the journal against the store, and that no plugin is left.
func (t *trial) judge() {
	byRun := map[string][]entry{}
	for _, e := range readJournal(t.path("journal")) {
		id := path.Dir(e.Source.Run)
		byRun[id] = append(byRun[id], e)
	}
	repeats := 0
	for _, id := range t.ended {
		repeats += t.judgeRun(id, byRun[id])
	}
	fixture.Eventually(t, func() error {
		if left := slices.DeleteFunc(slices.Collect(maps.Keys(t.plugins)), func(pid int) bool { return !alive(pid) }); len(left) > 0 {
			return fmt.Errorf("the plugins %v outlived their hosts", left)
		}
		return nil
	})
	t.Logf("%d runs ended; %d requests were marked repeats of unacknowledged ones; %d plugin processes are gone", len(t.ended), repeats, len(t.plugins))
}

// judgeRun allows a measurement to be asked for again only under its key, marked as a repeat, and before it is stored.
func (t *trial) judgeRun(id string, entries []entry) (repeats int) {
	steps := fixture.Must(record.Records{Store: t.store}.Run(id).History(t.Context())).Steps()
	round := -1
	for i, e := range entries {
		if i > 0 && e.Key == entries[i-1].Key {
			if repeats++; !e.Repeat {
				t.Errorf("%s: round %d was asked for again as if it were new", id, round+1)
			}
		} else {
			round++
		}
		if round >= len(steps) || !slices.Equal(e.Actions, steps[round].Actions) {
			t.Errorf("%s: the instrument was asked for %+v, but the store has %+v", id, entries, steps)
			return repeats
		}
		name := fmt.Sprintf("%03d", round)
		if steps[round].Round == record.Completion {
			name = "completion"
		}
		const rounding = 1500 * time.Millisecond // S3 gives whole seconds
		if stored := fixture.Must(t.store.Stat(t.Context(), "runs/"+id+"/rounds/"+name+".measurement.json")); e.At.After(stored.Modified.Add(rounding)) {
			t.Errorf("%s: round %d was asked for again after it was stored", id, round+1)
		}
	}
	if round+1 != len(steps) {
		t.Errorf("%s: the instrument took %d measurements, but the store has %d", id, round+1, len(steps))
	}
	return repeats
}
