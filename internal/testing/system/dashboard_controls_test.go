package system

import (
	"strings"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/client"
)

const placesOfControls = `JSON.stringify($$("main button").map(b => [b.innerText, b.getBoundingClientRect()]))`

// The clearing round is drawn between the aim and the click.
func testControlsStayInPlace(c console) {
	for _, width := range []int64{narrow, wide} {
		c.emulate(width, "screen", "dark")
		id := c.start(client.Start{Protocol: "asked"})
		at, before := c.aim("#pause"), value[string](c.browser, placesOfControls)
		c.advanceToApproval(id)
		c.sees("#verdict", "Approve the stop")
		c.sees("#strip", "1 run waiting")
		c.press(at, 1)
		c.release(at, 1)
		if after := value[string](c.browser, placesOfControls); after != before {
			c.Errorf("the controls were at %s\nand are at %s", before, after)
		}
		c.until(`!$("dialog[open]")`)
		if run := c.run(id); len(run.Events) > 0 {
			c.Errorf("a click on Pause gave %+v", run.Events)
		}
		if width == wide {
			c.until(`/Decide by .*\d/.test($("#verdict").innerText) && /min left/.test($("#verdict time").dataset.countdown)`)
			c.look("approval")
			c.open("")
			c.sees("#waiting", id, "Decide by")
			c.look("now")
		}
		c.cancel(id)
	}
}

func testAClickOutlastsARound(c console) {
	id := c.start(client.Start{Protocol: "asked"})
	at := c.aim("#stop")
	c.press(at, 1)
	c.advance(id)
	c.sees("#rounds", "Round 1")
	c.until(`document.activeElement.id === "stop"`)
	c.release(at, 1)
	c.sees("#confirm", "cannot be resumed")
	c.look("confirm")
	c.click("#confirm [value=yes]")
	c.sees("#verdict", "Stopped")
}

func testAStaleCommandIsRefused(c console) {
	id := c.start(client.Start{Protocol: "asked"})
	c.click("#cancel")
	c.sees("#confirm", "Cancel the run")
	c.advanceToApproval(id)
	c.sees("#verdict", "Approve the stop")
	c.click("#confirm [value=yes]")
	c.sees("#problem", "cannot cancel")
	if run := c.run(id); run.State != "awaiting-approval" {
		c.Errorf("the run is %s", run.State)
	}
	c.cancel(id)
}

func testNamesAndDoubleClicks(c console) {
	japanese := strings.Repeat("山田　太郎", 16)
	id := c.start(client.Start{Protocol: "asked"})
	c.enter("#operator", "")
	c.doubleClick("#pause")
	c.sees("#operators", "an unnamed operator")
	c.enter("#operator", markup)
	c.until(`$("#resume").ariaDisabled === "false"`)
	c.doubleClick("#resume")
	c.sees("#operators", markup+" (dashboard)")
	c.enter("#operator", japanese)
	c.until(`$("#pause").ariaDisabled === "false" && $("#problem").hidden && !$("img[src=x]")`)
	c.doubleClick("#stop")
	c.click("#confirm [value=yes]")
	if events := c.wait(id).Events; len(events) != 3 || events[2].By != japanese+" (dashboard)" {
		c.Errorf("the record has %+v", events)
	}
	c.enter("#operator", "night shift")
}

func testRunsThatCannotCertify(c console) {
	id := c.start(client.Start{Protocol: "asked"})
	c.advanceToApproval(id)
	c.until(`$("#refuse").ariaDisabled === "false"`)
	c.click("#refuse")
	c.click("#confirm [value=yes]")
	c.sees("#verdict", "will acquire everything and claim nothing")
	c.sees(".target", "will not be certified")
	c.until(`!$(".reading.met")`)
	c.look("refused")
	c.cancel(id)

	c.offer("held", "instrument: {use: ask, replay: linear-replay}", "shadow: true")
	id = c.start(client.Start{Protocol: "held", Data: "new.npz"})
	c.sees("#verdict", "will acquire everything and claim nothing")
	c.cancel(id)

	id = c.start(client.Start{Protocol: "auto", Data: "new.npz", Case: 4000})
	c.wait(id)
	c.open("")
	c.sees("#troubled", id, "new.npz[4000]", "there is no case 4000")
}

func testKeyboardAlone(c console) {
	c.tabTo("[data-action=new]")
	c.keys("\r")
	c.until(`$("#start").open && document.activeElement.value === "asked"`)
	c.keys(" ")
	c.tabTo("[value=start]")
	c.keys("\r")
	c.sees("main h1", "Run ")
	id := value[string](c.browser, `$("main h1 .id").innerText`)
	c.tabTo("#approve")
	c.advanceToApproval(id)
	c.until(`document.activeElement.id === "approve" && document.activeElement.ariaDisabled === "false"`)
	c.keys("\r")
	c.sees("#confirm", "Approve the stop?")
	c.keys("\r") // which goes back
	c.until(`!$("dialog[open]") && document.activeElement.id === "approve"`)
	if len(c.run(id).Events) > 0 {
		c.Error("pressing Enter twice approved the run")
	}
	c.keys("\r")
	c.sees("#confirm", "Approve the stop?")
	c.tabTo("#confirm [value=yes]")
	c.keys("\r")
	c.sees("#verdict", "Cleared after")
	c.until(`document.activeElement.id === "approve" && document.title.startsWith("cleared · Run ")`)
	c.look("cleared")
	c.report("numbers-report", id)
	c.sees("#certificate", `"outcome": "cleared"`)
}

func testNewRun(c console) {
	c.offer("watched", "approve: true")
	c.emulate(narrow, "screen", "dark")
	c.click("[data-action=new]")
	c.sees("#start", "It cannot run", "The stop needs approval", "known.npz", "new.npz")
	c.until(`centre($("[value=start]")) && centre($("[value=close]")) && !$("#start :checked")`)
	c.emulate(wide, "screen", "dark")
	c.click("[name=protocol][value=watched]")
	c.until(`$("[name=data]").validity.valueMissing`)
	c.enter("[name=data]", "mew.npz")
	c.click("[value=start]")
	c.sees("#start .problem", "mew.npz")
	c.click("[value=close]")
	c.click("[data-action=new]")
	c.enter("[name=data]", "")
	c.click(`#entries [value="new.npz"]`)
	c.enter("[name=case]", "3")
	c.sees("#start", "of 0 to 79: new.npz[3]")
	c.lacks("--case|--data-root")
	c.look("new-run")
	c.doubleClick("[value=start]")
	c.sees("#verdict", "Approve the stop")
	c.sees("#facts", "watched", "new.npz[3]")
	c.cancel(value[string](c.browser, `$("main h1 .id").innerText`))
	c.expectRuns("watched", 1)
}

func (c console) expectRuns(protocol string, want int) {
	c.Helper()
	found := 0
	for run, err := range c.api.Runs(c.Context()) {
		if fixture.Must(run, err).Protocol == protocol {
			found++
		}
	}
	if found != want {
		c.Errorf("%s has %d runs, not %d", protocol, found, want)
	}
}

// The server takes each request to start, and its replies are lost until the form has given up.
func testACutReply(c console) {
	c.offer("cut")
	c.until(`window.whole = fetch, window.fetch = async (path, options) => {
		const response = await whole(path, options);
		if (options?.method === "POST") throw new TypeError("Failed to fetch");
		return response;
	}`)
	c.click("[data-action=new]")
	c.click("[name=protocol][value=cut]")
	c.enter("[name=data]", "new.npz")
	c.click("[value=start]")
	c.sees("#start .problem", "makes no second run")
	c.until(`window.fetch = whole`)
	c.click("[value=start]")
	c.sees("#facts", "cut")
	c.expectRuns("cut", 1)
}
