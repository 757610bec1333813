package server

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

func TestOpenAPIFollowsTheTypes(t *testing.T) {
	routes := new(Server).api()
	document := fixture.Must(openAPI(routes))
	text := string(fixture.Must(json.Marshal(document)))
	for _, want := range []string{
		`"state":{"enum":["running","paused",`,
		`"next":{"description":"the cursor of the next page; empty on the last","type":"string"}`,
		`"started":{"format":"date-time","type":"string"}`,
		`"additionalProperties":{"description":"A value that is not finite is null.","type":["number","null"]}`,
		`"required":["protocol"]`,
		`"in":"path","name":"command","required":true,"schema":{"enum":["pause",`,
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the document lacks %s", want)
		}
	}
	named := document["components"].(object)["schemas"].(map[string]object)
	for _, reference := range regexp.MustCompile(`#/components/schemas/([^"]*)`).FindAllStringSubmatch(text, -1) {
		if named[reference[1]]["properties"] == nil {
			t.Errorf("nothing is at %s", reference[0])
		}
	}
	for _, r := range routes {
		if r.summary == "" || strings.Count(text, `"operationId":"`+r.name+`"`) != 1 {
			t.Errorf("%s needs a summary and a name of its own", r.pattern)
		}
	}
}
