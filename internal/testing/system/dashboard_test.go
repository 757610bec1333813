package system

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/plugins/mri/phantom"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/client"
)

// A console is one browser on one real server. The tests of the dashboard share it, since each takes seconds to start.
type console struct {
	browser
	api server
	// readings are those of a case that clears, for runs that ask.
	readings []float64
}

const markup = `<img src=x onerror=alert(1)>`

func TestDashboard(t *testing.T) {
	t.Parallel()
	c := newConsole(t)
	for _, test := range []struct {
		name string
		run  func(console)
	}{
		{"empty", testEmptySite},
		{"controls stay in place", testControlsStayInPlace},
		{"a click outlasts a round", testAClickOutlastsARound},
		{"a stale command is refused", testAStaleCommandIsRefused},
		{"names and double clicks", testNamesAndDoubleClicks},
		{"runs that cannot certify", testRunsThatCannotCertify},
		{"keyboard", testKeyboardAlone},
		{"new run", testNewRun},
		{"a cut reply", testACutReply},
		{"radio", testRadioRun},
		{"image", testImageRun},
		{"volume", testAVolume},
		{"failed audit", testFailedAudit},
		{"promise in force", testPromiseInForce},
		{"evaluations", testEveryEvaluation},
		{"alarm", testAlarmOnEveryPage},
		{"plugins", testPluginSettings},
		{"temporal", testTemporalUI},
		{"many runs", testManyRuns},
		{"tokens", testTokens}, // last, since it replaces the server
	} {
		t.Run(test.name, func(t *testing.T) {
			c := c
			c.browser = c.in(t)
			c.do(chromedp.Navigate("about:blank"), chromedp.Navigate(c.api.URL+"/#token="+c.api.Token))
			c.sees("main h1", "Now")
			test.run(c)
		})
	}
}

func newConsole(t *testing.T) console {
	s := newSite(t)
	c := console{browser: newBrowser(s)}
	problems := s.writeProblems()
	c.readings = fixture.Must(array.Values[float64](problems["y"].Row(3)))
	s.writeDrifted(problems)
	s.writeProtocol("protocols/small.yaml", "name: auto")
	s.writeProtocol("protocols/asked.yaml", "name: asked", "instrument: {use: ask, replay: linear-replay}", "approve: true", "deadline: 1h")
	s.writeProtocol("protocols/none.yaml", "name: never-calibrated-"+strings.Repeat("and-with-a-long-name-", 3)+"too", "rounds: [5, 9]")
	c.api = s.serve("protocols", "--data-root=data", "--temporal-ui=127.0.0.1:0")
	c.study("calibrations", "auto", "known.npz")
	c.study("calibrations", "asked", "known.npz")
	return c
}

// writeDrifted leaves problems whose unknowns are larger than the calibration's, and whose truths are not what was measured.
func (s site) writeDrifted(problems array.Bundle) {
	values := func(name string) []float64 { return slices.Clone(fixture.Must(array.Values[float64](problems[name]))) }
	a, x, y := values("A"), values("x"), values("y")
	for i := range y {
		for k := range unknowns {
			y[i] += 1.5 * a[i%actions*unknowns+k] * x[i/actions*unknowns+k]
		}
	}
	for i := range x {
		x[i] = 2.5*x[i] + 0.5
	}
	s.check(array.SaveBundle(s.path("data/drifted.npz"), array.Bundle{
		"A": problems["A"], "noise_sd": problems["noise_sd"], "x": array.New(x, problems["x"].Shape()...), "y": array.New(y, problems["y"].Shape()...),
	}))
}

// study makes one of "calibrations" or "evaluations", and returns a calibration's ID.
func (c console) study(kind, protocol, data string) string {
	c.Helper()
	status, body := c.api.send(c.TB.(*testing.T), "POST /api/v1/"+kind, fmt.Sprintf(`{"protocol": %q, "data": %q}`, protocol, data))
	var made struct{ ID string }
	if err := json.Unmarshal([]byte(body), &made); err != nil || status != http.StatusOK {
		c.Fatal(status, body)
	}
	return made.ID
}

// offer calibrates a variant of the small protocol.
func (c console) offer(name string, changes ...string) (calibration string) {
	c.Helper()
	c.writeProtocol("protocols/"+name+".yaml", append(changes, "name: "+name)...)
	return c.study("calibrations", name, "known.npz")
}

func (c console) open(route string) { value[string](c.browser, "location.hash = %q", "#/"+route) }

// start begins a run, and shows it.
func (c console) start(start client.Start) string {
	c.Helper()
	run, err := c.api.Start(c.Context(), start)
	c.check(err)
	c.open("runs/" + run.ID)
	c.sees("main h1", run.ID)
	return run.ID
}

func (c console) run(id string) client.Run { return fixture.Must(c.api.Run(c.Context(), id)) }

func (c console) wait(id string) *client.Certificate {
	return fixture.Must(c.api.Wait(c.Context(), id))
}

// advance answers the open question of a run that asks, and waits for what follows from that.
func (c console) advance(id string) (run client.Run) {
	c.Helper()
	question, _, err := c.api.Ask(c.Context(), id)
	c.check(err)
	var values []float64
	for _, action := range question.Actions {
		values = append(values, c.readings[action])
	}
	c.check(c.api.Tell(c.Context(), id, question.Round, array.Bundle{"y": array.New(values)}))
	for run, err = range c.api.Watch(c.Context(), id) {
		c.check(err)
		if asksAgain := run.Question != nil && run.Question.Round != question.Round; asksAgain || run.State != "running" {
			break
		}
	}
	return run
}

func (c console) advanceToApproval(id string) {
	c.Helper()
	for c.advance(id).State != "awaiting-approval" {
	}
}

func (c console) cancel(id string) {
	fixture.Must(c.api.Control(c.Context(), id, client.Cancel, ""))
	c.wait(id)
}

// report writes a report with the command line, and prints it.
func (c console) report(name string, args ...string) {
	c.Helper()
	c.site.run(append([]string{"report", "--out", name + ".html"}, args...)...)
	c.print(name, c.path(name+".html"))
}

func testEmptySite(c console) {
	c.sees("main", "Nothing needs a person", "No runs yet")
	c.look("empty")
	for route, title := range map[string]string{"runs": "Runs", "calibrations": "Calibrations", "plugins": "Plugins"} {
		c.click(fmt.Sprintf(`nav a[href="#/%s"]`, route))
		c.until(`document.title === %q`, title+" · suffice")
	}
}

func testPluginSettings(c console) {
	c.open("plugins")
	c.until(`$$("details").length > 0 && $$("details").every(d => d.open = true)`)
	c.sees("details", "samples (int, at least ", "default ", "model | samples")
	c.look("plugins")
}

func testTemporalUI(c console) {
	id := c.start(client.Start{Protocol: "auto", Data: "new.npz", Case: 3})
	c.wait(id)
	c.until(`!$("#temporal").hidden`)
	link := value[string](c.browser, `$("#temporal").href`)
	ui := *c.api.Client
	ui.URL, _, _ = strings.Cut(link, "/?")
	if status, _ := (server{Client: &ui}).send(c.TB.(*testing.T), "GET /api/v1/namespaces", ""); status != http.StatusUnauthorized {
		c.Errorf("Temporal's UI gave %d to a caller without its key", status)
	}
	c.do(chromedp.Navigate(link))
	c.until(`!$(%q).click()`, fmt.Sprintf(`a[href*=%q]`, id))
	c.sees("body", "cleared")

	c.do(chromedp.Navigate(c.api.URL))
	c.click("#sign-out")
	c.sees("#login", "Enter the server's token")
	c.do(chromedp.Navigate(ui.URL))
	c.sees("body", "open Temporal's UI by its link")
}

// writeSurvey leaves transmissions on a site 25 m wide, in degrees.
func (s site) writeSurvey(name string, rows int, seed uint64) {
	const side, metresPerDegree, latitude, longitude = 25, 111_200, 40.7654321, -111.8456789
	rng := rand.New(rand.NewPCG(seed, 1))
	receivers := [][2]float64{{0, 0}, {side, 0}, {0, side}, {side, side}, {side / 2, side / 2}}
	table := "group,lat,lon,porch,garage,shed,gate,roof\n"
	for row := range rows {
		x, y := side*rng.Float64(), side*rng.Float64()
		table += fmt.Sprintf("%d,%.8f,%.8f", row, latitude+y/metresPerDegree, longitude+x/metresPerDegree/math.Cos(latitude*math.Pi/180))
		for _, at := range receivers {
			table += fmt.Sprintf(",%.2f", -40-30*math.Log10(2+math.Hypot(x-at[0], y-at[1]))+0.3*rng.NormFloat64())
		}
		table += "\n"
	}
	s.write(name, table)
}

func testRadioRun(c console) {
	c.writeSurvey("data/radio/survey.csv", 150, 1)
	c.writeSurvey("data/radio/unseen.csv", 30, 2)
	c.write("protocols/yard.yaml", `{name: yard, instrument: {use: rf-replay}, sampler: {use: radio-map, samples: 32}, policy: {use: order},
  rounds: [1, 3, 4], targets: [distance <= 4], alpha: 0.2, otherwise: report}`)
	c.study("calibrations", "yard", "radio/survey.csv")
	id := c.start(client.Start{Protocol: "yard", Data: "radio/unseen.csv", Case: 1})
	position := c.wait(id).Value
	c.until(`/within [\d.]+ m of/i.test($("#result .sentence")?.innerText) && /distance <= [\d.]+ m\s+certified/.test($(".target .reading").innerText)`)
	c.until(`$("#result svg .series-2")`) // the circle
	c.sees("#numbers thead", "latitude", "longitude")
	c.sees("#rounds", "garage", "1 receiver\t")
	for _, selector := range []string{".sentence", ".finding", "#numbers tbody tr:last-child"} {
		shown := value[[2]float64](c.browser, `$(%q).innerText.match(/-?\d{2,3}\.\d+/g).slice(-2).map(Number)`, selector)
		if off := math.Hypot(shown[0]-float64(position[0]), shown[1]-float64(position[1])); !(off < 1e-6) {
			c.Errorf("%s shows %v, which is %v degrees from the certificate's position", selector, shown, off)
		}
	}
	c.look("radio")
	c.report("radio-report", id)
	c.study("evaluations", "yard", "radio/unseen.csv")
	c.report("radio-evidence", "yard", "--evidence")
	c.until(`$$(".exemplar svg").length >= 5`)
}

func testImageRun(c console) {
	const name = "brain " + markup
	c.check(phantom.Write(c.path("data/known"), 16, 1, 1))
	c.check(phantom.Write(c.path("data/unseen"), 6, 1, 2))
	c.write("protocols/brain.yaml", `{name: "`+name+`", instrument: {use: mri-replay}, sampler: {use: mri-sense, samples: 8, solves: 2}, policy: {use: centre-out},
  rounds: [12, 26, 48], targets: [psnr >= 22, ssim >= 0.6], alpha: 0.25, shadow: true}`)
	c.study("calibrations", name, "known")
	id := c.start(client.Start{Protocol: name, Data: "unseen"})
	c.sees("#audit", "psnr >= ", " dB")
	c.sees("image-viewer", "Complete image", "Difference", "Uncertainty")
	c.until(`!$("img[src=x]") && document.images.length >= 4 && [...document.images].every(i => i.naturalWidth > 0)`)
	c.until(`$$("canvas").every(c => c.getContext("2d").getImageData(0, 0, c.width, c.height).data.some((v, i) => i %% 4 == 0 && v > 20))`)
	c.look("image")
	for _, knob := range []string{"level", "width", "zoom", "overlay", "round"} {
		c.changesPicture(knob)
	}
	c.look("image-zoomed")

	c.report("image-report", id)
	c.sees("#image", "Complete image", "Difference")
	c.study("evaluations", name, "unseen")
	c.report("image-evidence", "protocols/brain.yaml", "--evidence", "--usual=48")
	c.sees(".exemplar", "Result", "Truth", "Difference")
	c.sees("#saved", "The site's usual protocol", "48 lines")

	damaged := fixture.Must(c.api.Start(c.Context(), client.Start{Protocol: name, Data: "unseen", Case: 1})).ID
	c.wait(damaged)
	c.write("home/store/"+string(c.run(damaged).Rounds[0].Estimate), "damaged")
	c.do(chromedp.Navigate(c.api.URL))
	c.open("runs/" + damaged)
	c.sees("#frames", "checksum", "Round 2")
	c.sees("main", "Uncertified", "Certificate")
	c.until(`document.images.length >= 2`)
	c.look("image-damaged")
}

// changesPicture moves one of the viewer's sliders by the keyboard.
func (c console) changesPicture(knob string) {
	c.Helper()
	before := value[string](c.browser, `window.before = $("canvas").toDataURL(), $("[name=%s]").focus(), document.activeElement.value`, knob)
	if c.keys(kb.PageUp); value[string](c.browser, "document.activeElement.value") == before {
		c.keys(kb.Home)
	}
	c.until(`$("canvas").toDataURL() !== window.before`)
}
