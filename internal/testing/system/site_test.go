package system

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/suffice-acq/suffice/cmd/suffice/program"
	"github.com/suffice-acq/suffice/internal/temporal/engine/embedded"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/client"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// TestMain puts this binary on PATH under two more names.
func TestMain(m *testing.M) {
	fixture.Overlap()
	testscript.Main(m, map[string]func(){
		"suffice":            func() { os.Exit(program.New(embedded.Start).Main()) },
		"journal-instrument": func() { plugin.Serve(journalInstrument) },
	})
}

// A site is a folder in which commands run, with a home of its own and none of this machine's settings.
type site struct {
	testing.TB
	dir string
	env []string
}

func newSite(t testing.TB, env ...string) site {
	dir := t.TempDir()
	return site{t, dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "SUFFICE_HOME=" + filepath.Join(dir, "home")}}.with(env...)
}

func (s site) with(env ...string) site {
	s.env = slices.Concat(s.env, env)
	return s
}

func (s site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) path(name string) string { return filepath.Join(s.dir, name) }

func (s site) write(name, text string) {
	s.check(os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	s.check(os.WriteFile(s.path(name), []byte(text), 0o600))
}

// command is killed when the test ends. Benchmarks name the binary in $SUFFICE.
func (s site) command(args ...string) *exec.Cmd {
	program := "suffice"
	if _, benchmark := s.TB.(*testing.B); benchmark {
		program = cmp.Or(os.Getenv("SUFFICE"), program)
	}
	cmd := exec.CommandContext(s.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, s.env, new(bytes.Buffer)
	cmd.WaitDelay = 5 * time.Second // the plugins of a killed command hold its pipes for a moment
	fixture.DieWithTest(cmd)
	return cmd
}

// run runs a command that must succeed.
func (s site) run(args ...string) []byte {
	s.Helper()
	cmd := s.command(args...)
	out, err := cmd.Output()
	if err != nil {
		s.Fatalf("suffice %s: %v\n%s", strings.Join(args, " "), err, cmd.Stderr)
	}
	return out
}

// refuses runs a command that must end with status 2 and a message.
func (s site) refuses(message string, args ...string) {
	s.Helper()
	cmd := s.command(args...)
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(fmt.Sprint(cmd.Stderr), message) {
		s.Errorf("suffice %s: %v, %s; want status 2 and %q", strings.Join(args, " "), err, cmd.Stderr, message)
	}
}

// A server is "suffice serve", until the test ends.
type server struct {
	*client.Client
	cmd *exec.Cmd
}

func (s site) serve(args ...string) server {
	s.Helper()
	cmd := s.command(append([]string{"serve", "--json", "--listen=127.0.0.1:0"}, args...)...)
	out := fixture.Must(cmd.StdoutPipe())
	s.check(cmd.Start())
	s.Cleanup(func() { _ = cmd.Wait() })
	var announced struct {
		URL       string
		TokenFile string `json:"token_file"`
	}
	if json.NewDecoder(bufio.NewReader(out)).Decode(&announced) != nil {
		s.Fatalf("suffice serve: %v\n%s", cmd.Wait(), cmd.Stderr)
	}
	return server{&client.Client{URL: announced.URL, Token: strings.TrimSpace(string(fixture.Must(os.ReadFile(announced.TokenFile))))}, cmd}
}

const unknowns, actions = 6, 40

// writeProblems leaves small linear problems in data/: known.npz to calibrate on, and new.npz. It returns the latter.
func (s site) writeProblems() array.Bundle { return s.writeProblemsOf(80, actions, unknowns) }

func (s site) writeProblemsOf(cases, actions, unknowns int) (problems array.Bundle) {
	const noise = 0.3
	rng := rand.New(rand.NewPCG(1, 2))
	normal := func(n int) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = rng.NormFloat64()
		}
		return values
	}
	a := normal(actions * unknowns)
	s.check(os.MkdirAll(s.path("data"), 0o700))
	for _, name := range []string{"known", "new"} {
		x, y := normal(cases*unknowns), normal(cases*actions)
		for i := range y {
			y[i] *= noise
			for k := range unknowns {
				y[i] += a[i%actions*unknowns+k] * x[i/actions*unknowns+k]
			}
		}
		problems = array.Bundle{
			"A": array.New(a, actions, unknowns), "noise_sd": array.Scalar(noise), "x": array.New(x, cases, unknowns), "y": array.New(y, cases, actions),
		}
		s.check(array.SaveBundle(s.path("data/"+name+".npz"), problems))
	}
	return problems
}

// writeProtocol leaves NAME.yaml for those problems. Each change is a line that replaces or joins the usual ones.
func (s site) writeProtocol(file string, changes ...string) {
	lines := []string{
		"name: small", "instrument: {use: linear-replay}", "sampler: {use: linear, samples: 32}", "policy: {use: order}",
		"rounds: [4, 8, 12, 16, 20, 26, 32]", "targets: [rmse <= 0.14]", "alpha: 0.2",
	}
	for _, change := range changes {
		key, _, _ := strings.Cut(change, " ")
		lines = append(slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, key) }), change)
	}
	s.write(file, strings.Join(lines, "\n"))
}

func (s site) calibrate(file string, changes ...string) {
	s.Helper()
	s.writeProtocol(file, changes...)
	s.run("calibrate", file, "--data", "data/known.npz")
}
