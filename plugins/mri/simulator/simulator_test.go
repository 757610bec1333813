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

	"github.com/suffice-acq/suffice/plugins/mri/mrd"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/plugins/mri/simulator"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

// play scans a phantom, lines 32 and 31 first, into a server that reacts to each message.
func play(t *testing.T, scanner simulator.Scanner, react func(net.Conn, mrd.Message) error) (simulator.Report, error) {
	dir := t.TempDir()
	written := phantom.Write(dir, 1, 1, 1)
	recording, loaded := simulator.Load(t.Context(), plugin.Config{}, dir, 0, []int{32, 31})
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
	report, err := play(t, simulator.Scanner{RepetitionTime: pace, Patience: time.Minute}, func(conn net.Conn, m mrd.Message) error {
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
		patience := map[bool]time.Duration{true: time.Second, false: time.Minute}[reaction == nil]
		_, err := play(t, simulator.Scanner{Patience: patience}, func(net.Conn, mrd.Message) error { return reaction })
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
		"3\n2.5":                            `:2: "2.5" is not`, "3\n2\n3": ":3: line 3 is in the order twice", "# none": "no line numbers",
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
