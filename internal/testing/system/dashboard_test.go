package system

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
)

var screenshots = flag.String("screenshots", "", "folder in which to leave pictures of the dashboard")

// A browser is Chromium, which can reach nothing but loopback. Any attempt to, and any script's error, fails the test.
type browser struct {
	site
	ctx context.Context
}

func newBrowser(s site) browser {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(fixture.Program(s, "chromium")), chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("force-dark-mode", true), chromedp.WindowSize(1400, 900))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	s.check(chromedp.Do(ctx))
	var listeners sync.WaitGroup
	requests, messages := chromedp.Events(ctx, network.RequestWillBeSent), chromedp.Console(ctx)
	listeners.Go(func() {
		for event, err := range requests {
			if err == nil && strings.HasPrefix(event.Request.URL, "http") && !strings.HasPrefix(event.Request.URL, "http://127.0.0.1:") {
				s.Errorf("the page asked for %s", event.Request.URL)
			}
		}
	})
	listeners.Go(func() {
		for message, err := range messages {
			if err == nil && message.IsException() {
				s.Errorf("the page threw %s", message)
			}
		}
	})
	s.Cleanup(func() { closeTab(); stop(); listeners.Wait() })
	return browser{s, ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, 2*time.Minute)
	defer cancel()
	b.check(chromedp.Do(ctx, steps...))
}

// click finds and clicks in one step, since a live view may be drawn again between two.
func (b browser) click(selector string) {
	b.Helper()
	b.until(fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && !e.click())`, selector))
}

func (b browser) enter(selector, text string) {
	b.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS(selector), text))
}

func (b browser) until(script string) {
	b.Helper()
	fixture.Eventually(b, func() error {
		if holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script)); !holds {
			text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
			return fmt.Errorf("%s does not hold (%w) on a page that reads:\n%s", script, err, text)
		}
		return nil
	})
}

// sees waits for a text, and takes a picture if those are wanted.
func (b browser) sees(picture, text string) {
	b.Helper()
	b.until(fmt.Sprintf("document.body.innerText.includes(%q)", text))
	if *screenshots != "" {
		b.check(os.WriteFile(filepath.Join(*screenshots, picture+".png"), fixture.Must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100))), 0o600))
	}
}

func TestDashboard(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	b := newBrowser(s)
	const markup = `<img src=x onerror=alert(1)>`
	s.check(phantom.Write(s.path("known"), 16, 1, 1))
	s.check(phantom.Write(s.path("data"), 6, 1, 2))
	s.write("brain.yaml", `{name: "brain `+markup+`", instrument: {use: mri-replay}, sampler: {use: mri-sense, samples: 8, solves: 2}, policy: {use: centre-out},
  rounds: [12, 18, 26, 36, 48], targets: [psnr >= 27, ssim >= 0.8], alpha: 0.25, approve: true}`)
	s.run("calibrate", "brain.yaml", "--data", "known")
	s.run("evaluate", "brain.yaml", "--data", "data")
	api := s.serve("brain.yaml", "--data-root=data", "--temporal-ui=127.0.0.1:0")

	b.do(chromedp.Navigate(api.URL))
	b.sees("login", "Enter the server's token")
	b.enter("#login input", api.Token+"\r")
	b.sees("empty", "No runs yet")
	b.enter("#operator", markup)
	b.click("[data-action=new]")
	b.enter("#start [name=data]", ".")
	b.click("#start [value=start]")
	b.sees("live", "Approve the stop")
	b.until(`document.querySelectorAll(".target .graph circle.met").length >= 2 && document.images.length >= 2 && [...document.images].every(i => i.naturalWidth > 0)`)
	b.click("button.approve")
	b.sees("cleared", "Cleared after")
	b.until(fmt.Sprintf(`document.body.innerText.includes(%q) && !document.querySelector("img[src=x]")`, markup+" (API)"))
	b.click(`.facts a`)
	b.sees("calibration", "What a threshold of psnr costs")
	for page, text := range map[string]string{"runs": "cleared", "calibrations": "no alarm", "plugins": "mri-sense"} {
		b.click(fmt.Sprintf(`nav a[href="#/%s"]`, page))
		b.until(fmt.Sprintf(`document.querySelector("main h1").innerText.toLowerCase() == %q`, page))
		b.sees(page, text)
	}

	calibration := s.raiseAlarm("brain")
	b.click(`nav a[href="#/runs"]`)
	b.sees("alarm-runs", "claim nothing")
	b.click(fmt.Sprintf(`.notice a[href$=%q]`, calibration))
	b.sees("alarm", "Reset the alarm")
	b.until("window.confirm = () => true, true")
	b.click("[data-action=reset]")
	b.sees("reset", "(API) reset the alarm")

	var id string
	for run, err := range api.Runs(t.Context()) {
		id = fixture.Must(run, err).ID
	}
	testTemporalUI(t, b, api, id)

	b.do(chromedp.Navigate(api.URL + "/#/runs"))
	b.sees("runs", id)
	s.check(api.cmd.Process.Kill())
	b.sees("offline", "not live")

	for name, text := range map[string]string{id: "Cleared after", "brain " + markup: "On unseen cases"} {
		s.run("report", name, "--out", "report.html")
		b.do(chromedp.Navigate("file://" + filepath.ToSlash(s.path("report.html"))))
		b.sees("report", text)
		b.until(`!document.querySelector("button, a, script, img[src=x]") && [...document.images].every(i => i.naturalWidth > 0)`)
	}
	s.refuses("no run, calibration", "report", "none", "--out", "report.html")
}

func testTemporalUI(t *testing.T, b browser, api server, id string) {
	var described struct {
		Link string `json:"temporal_ui"`
	}
	_, body := api.send(t, "GET /api/v1/server", "")
	b.check(json.Unmarshal([]byte(body), &described))
	ui := *api.Client
	ui.URL, _, _ = strings.Cut(described.Link, "/?")
	if status, _ := (server{Client: &ui}).send(t, "GET /api/v1/namespaces", ""); status != http.StatusUnauthorized {
		t.Errorf("Temporal's UI gave %d to a caller without its key", status)
	}
	b.do(chromedp.Navigate(described.Link))
	b.sees("temporal", "Acquire")
	b.click(fmt.Sprintf(`a[href*=%q]`, id))
	b.sees("temporal-run", "cleared")
}
