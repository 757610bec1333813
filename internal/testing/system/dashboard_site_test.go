package system

import (
	"flag"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/client"
	"github.com/suffice-acq/suffice/storage/dir"
	"github.com/suffice-acq/suffice/storage/memory"
)

var fullSize = flag.Bool("full-size", false, "try the dashboard with 10,000 runs, 100 rounds, a large volume, and on many machines")

// addRuns copies a certificate into the store as that of many runs which started after it.
func (s site) addRuns(certificate record.Certificate, n int) {
	made := record.Records{Store: memory.New()} // a store on disk would wait for each write
	for i := range n {
		certificate.ID, certificate.Case, certificate.Protocol = fmt.Sprint("copy-", i), fmt.Sprintf("Müller-%05d.h5", i), fmt.Sprint("copied-", i%2)
		certificate.Started = certificate.Started.Add(time.Microsecond)
		s.check(made.Run(certificate.ID).Certificate().Put(s.Context(), certificate))
		s.check(made.Run(certificate.ID).Index(s.Context(), certificate.Started))
	}
	for _, prefix := range []string{"runs/", "index/"} {
		for entry, err := range made.Store.List(s.Context(), prefix, "") {
			s.check(err)
			s.write("home/store/"+entry.Key, string(fixture.Must(made.Store.Get(s.Context(), entry.Key))))
		}
	}
}

func testManyRuns(c console) {
	copies := 300
	if *fullSize {
		copies = 10_000
	}
	waiting := c.start(client.Start{Protocol: "asked"})
	c.advanceToApproval(waiting)
	c.addRuns(*c.wait(c.start(client.Start{Protocol: "auto", Data: "new.npz", Case: 3})), copies)
	c.open("")
	c.sees("#recent", fmt.Sprint("copy-", copies-1))
	c.sees("#waiting", waiting)

	c.open("runs")
	c.sees("#found", "1 to 50 of")
	c.look("runs")
	for _, step := range [][2]string{{"#older", "51 to 100 of"}, {"#older", "101 to 150 of"}, {"#newer", "51 to 100 of"}, {"#newest", "1 to 50 of"}} {
		c.click(step[0])
		c.until(`$("#found").innerText.startsWith(%q)`, step[1])
	}
	c.enter("[name=q]", "MU\u0308LLER-0001") // as a Mac writes it
	c.sees("#found", "1 to 10 of 10 runs")
	c.until(`document.activeElement.name === "q" && location.hash.includes("q=")`)
	c.until(`!$("[name=protocol]").focus()`)
	c.keys("copied-1")
	c.sees("#found", "1 to 5 of 5 runs")
	c.open("runs?state=waiting")
	c.sees("#found", "1 to 1 of 1 run")
	c.sees("#list", waiting)
	c.api.expect(c.TB.(*testing.T), "GET /api/v1/runs?q=00042&state=cleared", "", http.StatusOK, `{"runs":[{"id":"copy-42"`)
	c.api.expect(c.TB.(*testing.T), "GET /api/v1/runs?state=cleard", "", http.StatusBadRequest, "cleared")
	c.cancel(waiting)

	c.open("runs")
	c.sees("#found", "1 to 50 of")
	c.keys(kb.End)
	c.until(`history.state?.scroll > 500`)
	c.open("plugins")
	c.sees("main h1", "Plugins")
	c.until(`scrollY === 0 && !history.back()`)
	c.until(`$("#found") && scrollY > 500`)
}

// asVolumes replaces the estimates of a run that has ended by volumes, each of whose elements is its own position.
func (s site) asVolumes(id string, shape ...int) {
	run := record.Records{Store: fixture.Must(dir.Open(s.path("home/store")))}.Run(id)
	opened := fixture.Must(run.Opened().Get(s.Context()))
	opened.Case.Shape, opened.Case.Spacing = shape, []float64{2, 1, 1}
	s.check(run.Opened().Put(s.Context(), opened))
	values := make([]float32, shape[0]*shape[1]*shape[2])
	for i := range values {
		values[i] = float32(i/shape[2]/shape[1]*100 + i/shape[2]%shape[1]%10*10 + i%shape[2]%10)
	}
	var blob record.Blob
	for round := 0; ; round++ {
		assessment, err := run.Assessment(round).Get(s.Context())
		if record.IsMissing(err) {
			return
		}
		if round%10 == 0 {
			sd := make([]float32, len(values))
			sd[0] = float32(round)
			blob = fixture.Must(run.Blobs().PutBundle(s.Context(), array.Bundle{"estimate": array.New(values, shape...), "sd": array.New(sd, shape...)}))
		}
		assessment.Estimate = blob
		s.check(run.Assessment(round).Put(s.Context(), assessment))
	}
}

func testAVolume(c console) {
	start, shape := client.Start{Protocol: "auto", Data: "new.npz", Case: 3}, []int{8, 9, 7}
	if *fullSize {
		long := c.site
		long.dir = c.path("data/long")
		long.writeProblemsOf(20, 101, unknowns)
		rounds := strings.ReplaceAll(fmt.Sprint(indices(101)[1:]), " ", ",")
		c.writeProtocol("protocols/long.yaml", "name: long", "rounds: "+rounds, "targets: [rmse <= 1e-6]", "otherwise: report")
		c.study("calibrations", "long", "long/data/known.npz")
		start, shape = client.Start{Protocol: "long", Data: "long/data/new.npz"}, []int{8 * 20, 9 * 21, 7 * 27}
	}
	id := c.start(start)
	c.wait(id)
	c.open("plugins")
	c.asVolumes(id, shape...)
	c.open("runs/" + id)
	c.until(`$("canvas")`)
	reads := func(slice, row, column int) {
		c.Helper()
		want := fmt.Sprintf("%.3g", float64(100*slice+row%10*10+column%10))
		c.until(`$("canvas").dispatchEvent(new PointerEvent("pointermove", {clientX: $("canvas").getBoundingClientRect().x + $("canvas").clientWidth / 2,
			clientY: $("canvas").getBoundingClientRect().y + $("canvas").clientWidth / 2 + 0.6})) && Number($(".readout").innerText.match(/estimate ([^,]+)/)?.[1]) === %s`, want)
	}
	reads(shape[0]/2, shape[1]/2, shape[2]/2)
	c.until(`!$("[name=slice]").focus()`)
	c.keys(kb.Home + kb.ArrowRight)
	reads(1, shape[1]/2, shape[2]/2)
	c.until(`!$("[name=axis]").focus()`)
	c.keys(kb.End)
	c.until(`!$("[name=slice]").focus()`)
	c.keys(kb.Home)
	reads(shape[0]/2, shape[1]/2, 0)
	c.look("volume")

	// A damaged picture, or a damaged record, leaves the rest of the page.
	c.write("home/store/runs/"+id+"/rounds/001.assessment.json", "damaged")
	c.sees("#verdict", "cannot be shown", "checksum")
	c.until(`$("#cancel").ariaDisabled === "false"`)
}

func indices(n int) (all []int) {
	for i := range n {
		all = append(all, i)
	}
	return all
}

func testTokens(c console) {
	id := c.start(client.Start{Protocol: "auto", Data: "new.npz", Case: 3})
	c.sees("#verdict", "Cleared")
	c.check(c.api.cmd.Process.Kill())
	_ = c.api.cmd.Wait()
	c.sees("#strip", "not live")
	c.until(`document.title.startsWith("Not live")`)

	const token = "another-token-of-some-length"
	c.write("home/token", token)
	c.serve("--listen=" + strings.TrimPrefix(c.api.URL, "http://"))
	c.sees("#login", "does not accept the token")
	c.keys(kb.Escape)
	c.until(`!document.documentElement.outerHTML.includes(%q) && $("#login").checkVisibility()`, id)

	c.enter("#login input", "“wrong”")
	c.keys("\r")
	c.sees("#login", "not this server's token")
	c.look("login")
	c.enter("#login input", " “"+token+"”\u200b")
	c.keys("\r")
	c.sees("main h1", id)

	c.click("#sign-out")
	c.sees("#login", "Enter the server's token")
	c.until(`!localStorage.token && !document.documentElement.outerHTML.includes(%q)`, id)
}
