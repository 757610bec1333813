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

// calibrateRounds leaves the protocol N.yaml, whose N rounds never clear.
func (s site) calibrateRounds(n int) {
	var rounds []string
	for round := range n {
		rounds = append(rounds, fmt.Sprint(round+1))
	}
	s.calibrate(fmt.Sprint(n, ".yaml"), fmt.Sprint("name: rounds", n), "rounds: ["+strings.Join(rounds, ",")+"]", "targets: [rmse <= 1e-9]", "otherwise: report")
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
	const rounds = 31
	type moment struct {
		requests int64
		at       time.Time
	}
	var requests, latency atomic.Int64
	decisions := make(chan moment, rounds)
	s, _ := newSite(b).onS3(storagetest.FakeS3(b, func(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
		now := moment{requests.Add(1), time.Now()}
		if r.Method == http.MethodPut && strings.HasSuffix(r.URL.Path, ".assessment.json") {
			decisions <- now
		}
		time.Sleep(time.Duration(latency.Load()))
		healthy.ServeHTTP(w, r)
	}))
	s.writeProblems()
	s.calibrateRounds(rounds)
	latency.Store(int64(30 * time.Millisecond))
	requests.Store(0)
	wall, _ := s.exhaust(rounds)
	var decided []moment
	for range rounds {
		decided = append(decided, <-decisions)
	}
	first, middle, last := decided[0], decided[15], decided[30]
	early, late := float64(middle.requests-first.requests)/15, float64(last.requests-middle.requests)/15
	row("Requests to S3 in each of rounds 2 to 16, and 17 to 31", fmt.Sprintf("%.1f; %.1f", early, late), "12, flat; goal 6")
	row("A round on S3 with 30 ms of latency", ms(last.at.Sub(first.at)/30), "200 ms; goal 100")
	row("That `suffice run` of 31 rounds, from start to exit", fmt.Sprintf("%.1f s; %d requests", wall.Seconds(), requests.Load()), "")
}

func BenchmarkProcessor(b *testing.B) {
	s := newSite(b)
	s.writeProblems()
	s.calibrateRounds(2)
	s.calibrateRounds(32)
	used := func(rounds int) time.Duration {
		return median(5, func(int) time.Duration { _, processor := s.exhaust(rounds); return processor })
	}
	row("Processor time for a round of `suffice run`, plugins included", ms((used(32)-used(2))/30), "")
}
