package system

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/core/record"
	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/client"
)

func testFailedAudit(c console) {
	calibration := c.offer("shadow", "shadow: true")
	id := c.start(client.Start{Protocol: "shadow", Data: "drifted.npz"})
	certificate := c.wait(id)
	claim := record.Claim(certificate.Targets[0], certificate.Audit.Bounds["rmse"])
	c.sees("#verdict", "shown the claim false")
	c.sees("#audit", claim+"\t", "false")
	c.open("")
	c.sees("#troubled", id, "failed audit")
	c.open("calibrations/" + calibration)
	c.sees("#history", "Coverage over time")
	c.click(fmt.Sprintf(`#wrong a[href$=%q]`, id))
	c.sees("main h1", id)
	c.report("failed-audit", id)
	c.sees("main", "The claim was false", claim+"\t")
}

func testPromiseInForce(c console) {
	first := c.offer("changing")
	c.study("evaluations", "changing", "new.npz")
	c.open("calibrations/" + first)
	c.sees("#promise", "rmse is at most 0.14", "at most 20 %")
	c.sees("#unseen", "from 80 cases")

	c.writeProtocol("protocols/changing.yaml", "name: changing", "targets: [rmse <= 0.2]", "alpha: 0.3", "confidence: 0.75")
	c.sees("#promise", "rmse is at most 0.2", "at most 30 %", "confidence of 75 %")
	c.sees("#unseen", "not been measured")
	c.sees("#evaluations", "not in force")
	c.study("evaluations", "changing", "new.npz")
	c.sees("#unseen", "from 80 cases")

	second := c.offer("changing", "rounds: [8, 16, 32]")
	c.sees("#verdict", "has been replaced by "+second)
	c.report("replaced", first) // which has no protocol file at hand
	c.sees("main", "has been replaced by "+second, "rmse is at most 0.2", "the latest evaluation")
}

func testEveryEvaluation(c console) {
	calibration := c.offer("tested")
	c.study("evaluations", "tested", "drifted.npz")
	c.study("evaluations", "tested", "new.npz")
	c.open("calibrations/" + calibration)
	c.sees("#evaluations tbody tr:first-child", "new.npz", "none")
	c.sees("#evaluations tbody tr:last-child", "drifted.npz", "promise broken", "alarm")
	c.until(`/\d{4}-\d\d-\d\d \d\d:/.test($("#evaluations td").innerText)`)
	c.sees("#unseen", "An earlier evaluation", "promise broken")
	c.look("calibration")

	c.click("#evaluations tr:last-child a")
	c.sees("#summary", "The promise was not kept", "set off the alarm")
	c.sees(".exemplar", "drifted.npz[", "false", "Result\tTruth")
	c.enter("[name=usual]", "30")
	c.sees("#saved", "The site's usual protocol", "The best fixed protocol")
	c.until(`(await fetch($("#get-evidence").dataset.path, {headers: {Authorization: "Bearer " + localStorage.token}}).then(r => r.text())).includes("usual protocol")`)
	c.look("evidence")

	c.report("evidence-report", "tested", "--evidence")
	c.sees("#summary", "80 recorded cases", "less than a complete acquisition", "Another test of this promise")
	c.lacks("conformal|quantile")

	// A caller may not name data outside the roots, and so may not see it through an evaluation either.
	c.write("private/new.npz", string(fixture.Must(os.ReadFile(c.path("data/new.npz")))))
	c.site.run("evaluate", "protocols/tested.yaml", "--data", "private/new.npz")
	_, page := c.api.send(c.TB.(*testing.T), "GET /api/v1/calibrations/"+calibration+"/evaluations/latest/report", "")
	if !strings.Contains(page, "data roots") || strings.Contains(page, "<th>Element") {
		c.Error("the evidence report shows cases from outside the data roots")
	}
	c.refuses("unknown evaluation", "report", "tested", "--evidence=other", "--out=none.html")
	c.refuses("has not been evaluated", "report", "auto", "--evidence", "--out=none.html")
	c.refuses("no run, calibration", "report", "none", "--out=none.html")
}

// The list stays open, with the pointer on a link, while runs on drifted data raise the alarm.
func testAlarmOnEveryPage(c console) {
	c.offer("drifting")
	play := func(n int) client.Run {
		run, err := c.api.Start(c.Context(), client.Start{Protocol: "drifting", Data: "drifted.npz", Case: n, ID: fmt.Sprint("drifted-", n)})
		c.check(err)
		c.wait(run.ID)
		return run
	}
	play(0)
	c.open("runs")
	at := c.aim("#list #run-drifted-0 a")
	for n := 1; play(n).Alarm == ""; n++ {
	}
	c.sees("#strip", "Alarm on drifting", "may have claimed wrongly")
	c.sees("#list", "uncertified")
	c.until(`document.title.startsWith("Alarm") && document.elementFromPoint(%v, %v).innerText === "drifted-0"`, at[0], at[1])
	c.open("plugins")
	c.until(`document.title === "Alarm · Plugins · suffice"`)
	c.open("")
	c.sees("main .notice", "These runs may have claimed wrongly")
	c.look("alarm-now")
	doubtful := value[string](c.browser, `$("main .notice a.id").innerText`)
	c.click("main .notice a.id")
	c.sees("#verdict", "may be wrong")

	c.click("#strip a")
	c.sees("#doubtful", doubtful)
	c.look("alarm")
	c.click("#reset")
	c.click("#confirm [value=yes]")
	c.sees("#events", "(dashboard) reset the alarm")
	c.sees("#strip", "No alarm is on")
	c.open("calibrations")
	c.sees("main", "drifting")
	c.look("calibrations")
}
