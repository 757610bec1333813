package system

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/client"
)

// Each benchmark is one experiment, to be run with -benchtime=1x, and prints rows of the table of bench/service.sh.
// The problems are so small that nearly all of the time is orchestration.

func row(what, value, limit string) { fmt.Printf("\n| %s | %s | %s |\n", what, value, limit) }

func median(n int, measure func(i int) time.Duration) time.Duration {
	times := make([]time.Duration, n)
	for i := range times {
		times[i] = measure(i)
	}
	slices.Sort(times)
	return times[n/2]
}

func timed(f func()) time.Duration {
	began := time.Now()
	f()
	return time.Since(began)
}

func ms(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

const longRounds = 16

// benchSite has the protocols "small", "short" of one round, and "long" of 16.
func benchSite(b *testing.B) site {
	s := newSite(b)
	s.writeProblems()
	s.calibrate("protocols/small.yaml")
	s.calibrate("protocols/short.yaml", "name: short", "rounds: [32]", "targets: [rmse <= 1]")
	s.calibrate("protocols/long.yaml", "name: long", "rounds: [1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16]", "targets: [rmse <= 1e-9]", "otherwise: report")
	return s
}

func (s site) complete(api server, protocol string, number int) (id string, err error) {
	run, err := api.Start(s.Context(), client.Start{Protocol: protocol, Data: "new.npz", Case: number % 80})
	if err != nil {
		return "", err
	}
	certificate, err := api.Wait(s.Context(), run.ID)
	if err == nil && certificate.Outcome == "failed" {
		err = fmt.Errorf("%+v", certificate)
	}
	return run.ID, err
}

// perRound is what each further round adds to a run, by the certificates' own clocks.
func (s site) perRound(runs int) time.Duration {
	api := s.serve("protocols", "--data-root=data")
	defer func() { s.check(api.cmd.Process.Kill()) }()
	lasts := func(protocol string, rounds int) time.Duration {
		return median(runs, func(int) time.Duration {
			var c record.Certificate
			s.check(json.Unmarshal(fixture.Must(api.Artifact(s.Context(), fixture.Must(s.complete(api, protocol, 0)), "certificate.json")), &c))
			if len(c.Rounds) != rounds {
				s.Fatalf("%+v", c)
			}
			return c.Ended.Sub(c.Started)
		})
	}
	return (lasts("long", longRounds) - lasts("short", 1)) / (longRounds - 1)
}

func BenchmarkRound(b *testing.B) {
	s := benchSite(b)
	row("A round, with its plugin calls and durable writes", ms(s.perRound(7)), "15 ms; goal 5")
	inMemory := fixture.Must(os.MkdirTemp("/dev/shm", ""))
	defer os.RemoveAll(inMemory)
	s.check(os.CopyFS(inMemory, os.DirFS(s.path("home/store"))))
	row("The same with its store in memory", ms(s.with("SUFFICE_STORE="+inMemory).perRound(7)), "")
}

func BenchmarkOneShot(b *testing.B) {
	s := benchSite(b)
	once := func(s site) time.Duration {
		return timed(func() { s.run("run", "protocols/short.yaml", "--data=data/new.npz") })
	}
	row("`suffice run` of one round, from start to exit", ms(median(7, func(int) time.Duration { return once(s) })), "1 s")
	row("The same in a fresh home", ms(median(5, func(int) time.Duration {
		return once(s.with("SUFFICE_STORE="+s.path("home/store"), "SUFFICE_HOME="+b.TempDir()))
	})), "1 s")
}

// megabytes adds up a line of /proc/PID/status over a server and its plugins.
func megabytes(api server, field string) (total float64) {
	for _, pid := range append(children(api.cmd.Process.Pid), api.cmd.Process.Pid) {
		_, rest, _ := strings.Cut(string(fixture.Must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))), field+":")
		total += fixture.Must(strconv.ParseFloat(strings.Fields(rest)[0], 64)) / 1024
	}
	return total
}

func (s site) completeMany(api server, protocol string, runs, atOnce int) {
	api.HTTP = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: atOnce}}
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i := range runs {
		group.Go(func() error {
			_, err := s.complete(api, protocol, i)
			return err
		})
	}
	s.check(group.Wait())
}

func BenchmarkConcurrent(b *testing.B) {
	s := benchSite(b)
	api := s.serve("protocols", "--data-root=data")
	took := timed(func() { s.completeMany(api, "small", 200, 200) })
	row("200 runs at once: peak memory, plugins included", fmt.Sprintf("%.0f MB; all end in %.1f s", megabytes(api, "VmHWM"), took.Seconds()), "1 GB")
}

func BenchmarkMemory(b *testing.B) {
	s := benchSite(b)
	api := s.serve("protocols", "--data-root=data")
	var sizes []string
	for range 4 {
		s.completeMany(api, "short", 500, 16)
		sizes = append(sizes, fmt.Sprintf("%.0f", megabytes(api, "VmRSS")))
	}
	row("Memory after 500, 1,000, 1,500 and 2,000 runs", strings.Join(sizes, ", ")+" MB", "flat")
}
