package system

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/storage/storagetest"
)

// An operator starts a live scan on two workers with S3, and approves it in the same tab after the server was killed.
func TestDashboardOnManyMachines(t *testing.T) {
	if !*fullSize {
		t.Skip("this test needs -full-size")
	}
	variables, _ := storagetest.SeaweedFS(t)
	s, _ := newSite(t).onS3(variables)
	address, _ := startTemporal(s)
	s = s.with("SUFFICE_TEMPORAL="+address, "TEMPORAL_NAMESPACE=lab")
	workers := []int{startWorker(s, 0).Process.Pid, startWorker(s, 1).Process.Pid, startWorker(s, 2, "--queue=scanner").Process.Pid}
	t.Cleanup(func() {
		for _, pid := range workers {
			kill(pid)
		}
	})
	s.check(phantom.Write(s.path("data/known"), 16, 1, 1))
	s.check(phantom.Write(s.path("data/unseen"), 1, 1, 2))
	s.write("live.yaml", fmt.Sprintf(`{name: head, instrument: {use: mrd, listen: "127.0.0.1:%s", queue: scanner}, sampler: {use: mri-sense, samples: 8, solves: 2},
  policy: {use: centre-out}, rounds: [12, 20], targets: [psnr >= 10], alpha: 0.25, approve: true}`, fixture.FreePorts(t, 1)[0]))
	s.run("calibrate", "live.yaml", "--data=data/known")

	api := s.serve("live.yaml", "--worker=false")
	b := newBrowser(s)
	b.do(chromedp.Navigate(api.URL + "/#token=" + api.Token))
	b.click("[data-action=new]")
	b.click("[value=start]")
	b.sees("#verdict", "Measuring")
	scanner := s.command("simulate", "live.yaml", "--data=data/unseen", "--tr=1s")
	var said strings.Builder
	scanner.Stdout = &said
	s.check(scanner.Start())
	b.sees("#verdict", "Approve the stop")
	b.until(`window.viewer = $("image-viewer"), !$("#approve").focus()`)

	s.check(api.cmd.Process.Kill())
	_ = api.cmd.Wait()
	b.sees("#strip", "not live")
	s.serve("live.yaml", "--worker=false", "--listen="+strings.TrimPrefix(api.URL, "http://"))
	b.sees("#strip", "1 run waiting")
	b.until(`document.activeElement.id === "approve" && window.viewer.isConnected`)
	b.keys("\r")
	b.click("#confirm [value=yes]")
	b.sees("#verdict", "Cleared after")
	if err := scanner.Wait(); err != nil {
		t.Errorf("the scanner: %v\n%s", err, scanner.Stderr)
	}
	t.Log(said.String(), value[string](b, `$("#verdict").innerText`))
	b.look("many-machines")
}
