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
	"github.com/suffice-acq/suffice/sdk/client"
	"github.com/suffice-acq/suffice/storage/memory"
)

var manyRuns = flag.Int("runs", 500, "how many runs the dashboard is to list")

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
	waiting := c.start(client.Start{Protocol: "asked"})
	c.advanceToApproval(waiting)
	c.addRuns(*c.wait(c.start(client.Start{Protocol: "auto", Data: "new.npz", Case: 3})), *manyRuns)
	c.open("")
	c.sees("#recent", fmt.Sprint("copy-", *manyRuns-1))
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
