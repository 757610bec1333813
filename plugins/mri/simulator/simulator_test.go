package simulator_test

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/plugins/mri/repeat"
	"github.com/suffice-acq/suffice/plugins/mri/simulator"
	"github.com/suffice-acq/suffice/sdk/input"
)

// play scans a phantom, lines 32 and 31 first, into a server that reacts to each message.
func play(t *testing.T, scanner simulator.Scanner, react func(net.Conn, mrd.Message) error) (simulator.Report, error) {
	dir := t.TempDir()
	written := phantom.Write(dir, 1, 1, 1)
	recording, loaded := simulator.Load(t.Context(), simulator.Request{Path: dir, Order: []int{32, 31}})
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err := errors.Join(written, loaded, err); err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		for stream := mrd.NewReader(conn, mrd.StopID); ; {
			if m, err := stream.Next(); err != nil || react(conn, m) != nil {
				return
			}
		}
	}()
	scanner.Address, scanner.StopID = listener.Addr().String(), 2000
	return scanner.Play(t.Context(), recording)
}

func TestTheScannerKeepsItsPaceAndObeysTheStop(t *testing.T) {
	const pace = 300 * time.Millisecond
	lines := make(chan uint16, phantom.Size)
	report, err := play(t, simulator.Scanner{RepetitionTime: pace, Timeout: time.Minute}, func(conn net.Conn, m mrd.Message) error {
		if a, ok := m.(mrd.Acquisition); ok {
			if lines <- a.Head.Index.Line; len(lines) == 3 {
				return mrd.Write(conn, mrd.Stop{ID: 2000}, mrd.Text("hello"), mrd.Text(`{"cost":3}`))
			}
		}
		if m == (mrd.Close{}) {
			return mrd.Write(conn, m)
		}
		return nil
	})
	if err != nil || !report.Stopped || report.Lines == phantom.Size || report.Lines != len(lines) {
		t.Fatalf("%+v, %v", report, err)
	}
	if order := []uint16{<-lines, <-lines, <-lines}; !slices.Equal(order, []uint16{32, 31, 0}) {
		t.Errorf("lines came as %v", order)
	}
	if most := (time.Duration(phantom.Size-report.Lines) * pace).Seconds(); report.SecondsSaved > most {
		t.Errorf("%v s saved, where the lines left out take %v", report.SecondsSaved, most)
	}
	if string(report.Certificate) != `{"cost":3}` || !slices.Equal(report.Messages, []string{"hello"}) {
		t.Errorf("%+v", report)
	}
}

func TestAServerThatFailsIsReported(t *testing.T) {
	for want, reaction := range map[string]error{"broke after": net.ErrClosed, "did not respond": nil} {
		timeout := map[bool]time.Duration{true: time.Second, false: time.Minute}[reaction == nil]
		_, err := play(t, simulator.Scanner{Timeout: timeout}, func(net.Conn, mrd.Message) error { return reaction })
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOrderFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "order.txt")
	for text, problem := range map[string]string{
		"3\n2\n4\n": "", "\ufeff# lines\r\n3, 2 # centre\r\n\r\n4": "", "# lines\r3\r2\r4": "",
		"\xff\xfe3\x00 \x002\x00 \x004\x00": "", // as PowerShell saves it
		"3.000000000000000000e+00\n2.0\n4":  "", "line\n3\n2\n4": "", "[3, 2, 4]": "", "[3. 2.\n 4.]": "", "array([3, 2, 4], dtype=int32)": "",
		"[np.int64(3), np.int64(2), np.int64(4)]": "", ",0\n0,3\n1,2\n2,4": "", "\"\",\"x\"\n\"1\",3\n\"2\",2\n\"3\",4": "",
		"3\n2.500000000000000000e+00": `:2: "2.500000000000000000e+00" is not`, "3\nfour": `:2: "four"`,
		"line,time\n3,0\n2,10": "several columns", "# none": "no line numbers",
		"3,2,4": "", "3,0\n2,0\n4,0": `:1: "3,0" may be one number or two`, "0;3,0\n1;2,0": `"3,0" may be`, "987\n\"1,234\"": `:2: "1,234" may be`,
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		order, err := simulator.ReadOrder(path)
		if problem == "" && !slices.Equal(order, []int{3, 2, 4}) || problem != "" && (!input.IsError(err) || !strings.Contains(err.Error(), problem)) {
			t.Errorf("%q: %v, %v", text, order, err)
		}
	}
}

// recorded is the first coil's samples of each line that is played.
func recorded(t *testing.T, dir string, faults simulator.Faults) (lines [][]complex64) {
	for _, line := range fixture.Must(simulator.Load(t.Context(), simulator.Request{Path: dir, Order: []int{36, 32, 36}, Faults: faults})).Lines {
		lines = append(lines, line[0].(mrd.Acquisition).Data[:phantom.Size])
	}
	return lines
}

func TestFaultsStartWhenTheyShould(t *testing.T) {
	dir := t.TempDir()
	fixture.Must(0, phantom.Write(dir, 1, 1, 1))
	still := recorded(t, dir, simulator.Faults{})
	if len(still) != phantom.Size+1 || slices.Equal(still[0], still[2]) || repeat.Check(36, still[0], still[2], phantom.Size) != nil {
		t.Errorf("%d lines are played, and the repeated one must differ by noise alone", len(still))
	}
	for name, faults := range map[string]simulator.Faults{
		"motion": {After: 2, Shift: 4}, "a spike": {After: 2, Spike: 0.3}, "a dead coil": {After: 2, DeadCoils: []int{0}},
	} {
		got := recorded(t, dir, faults)
		if !slices.Equal(got[1], still[1]) || repeat.Check(36, got[0], got[2], phantom.Size) == nil || slices.Equal(got[9], still[9]) != (faults.Spike > 0) {
			t.Errorf("%s does not show in the right lines", name)
		}
	}
}
