package system

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/storage/storagetest"
)

// roundCounts are those of three protocols that never clear. Their differences are what further rounds cost, early and late.
var roundCounts = []int{2, 17, 32}

func (s site) calibrateRoundCounts() {
	s.writeProblems()
	for _, n := range roundCounts {
		var rounds []string
		for round := range n {
			rounds = append(rounds, fmt.Sprint(round+1))
		}
		s.calibrate(fmt.Sprint(n, ".yaml"), fmt.Sprint("name: rounds", n), "rounds: ["+strings.Join(rounds, ",")+"]", "targets: [rmse <= 1e-9]", "otherwise: report")
	}
}

// exhaust runs one of those protocols, and gives the time that it took and the processor time of the command.
func (s site) exhaust(rounds int) (wall, processor time.Duration) {
	cmd := s.command("run", fmt.Sprint(rounds, ".yaml"), "--data=data/new.npz")
	wall = timed(func() { _ = cmd.Run() })
	if !strings.Contains(fmt.Sprint(cmd.Stderr), fmt.Sprint("round ", rounds)) {
		s.Fatal(cmd.Stderr)
	}
	return wall, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

func BenchmarkTraffic(b *testing.B) {
	var requests, latency atomic.Int64
	s, _ := newSite(b).onS3(storagetest.FakeS3(b, func(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
		requests.Add(1)
		time.Sleep(time.Duration(latency.Load()))
		healthy.ServeHTTP(w, r)
	}))
	s.calibrateRoundCounts()
	for _, n := range roundCounts {
		s.exhaust(n) // whatever only the first run of a calibration does
	}
	latency.Store(int64(30 * time.Millisecond))
	var counts []int64
	var times []time.Duration
	for _, n := range roundCounts {
		before := requests.Load()
		wall, _ := s.exhaust(n)
		counts, times = append(counts, requests.Load()-before), append(times, wall)
	}
	row("Requests to S3 in each of rounds 3 to 17, and 18 to 32", fmt.Sprintf("%.1f; %.1f", float64(counts[1]-counts[0])/15, float64(counts[2]-counts[1])/15), "12; goal 6")
	row("A round on S3 with 30 ms of latency", ms((times[2]-times[0])/30), "200 ms; goal 100")
}

func BenchmarkProcessor(b *testing.B) {
	s := newSite(b)
	s.calibrateRoundCounts()
	used := func(rounds int) time.Duration {
		return median(5, func(int) time.Duration { _, processor := s.exhaust(rounds); return processor })
	}
	row("Processor time for a round of `suffice run`, plugins included", ms((used(32)-used(2))/30), "")
}
