package survey_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/internal/testing/trial"
	"github.com/suffice-acq/suffice/plugins/rf/survey"
	"github.com/suffice-acq/suffice/sdk/array"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

const clean = `timestamp,group,tx_lat,tx_lon,door,roof
2022-07-05 10:51:43,0,40.7702,-111.8420,-91.5,-60.25
2022-07-05 10:51:48,1,40.7712,-111.8431,,-61.125
`

func write(t testing.TB, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "survey.csv")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// meaning is all that a table gives to a run, but the spelling of its names.
func meaning(t *testing.T, text string, settings trial.Settings) (lines []string) {
	for _, e := range trial.Examples(t, survey.Instrument, settings, write(t, text)) {
		lines = append(lines, fmt.Sprint(e.Case.Geometry, " ", e.Group[:8], fixture.Must(array.Values[float64](e.Truth.Value)),
			fixture.Must(array.Get[float64](e.Measured.Values, "rss")), fixture.Must(array.Get[int64](e.Measured.Values, "missing"))))
	}
	return lines
}

// A change in this needs a new Version.
func TestCleanTable(t *testing.T) {
	want := []string{
		"2 sensors (door to roof, set c8f36ef5), in degrees d5774ccd[40.7702 -111.842] [-91.5 -60.25] [0 0]",
		"2 sensors (door to roof, set c8f36ef5), in degrees afb513d2[40.7712 -111.8431] [0 -61.125] [1 0]",
	}
	if got := meaning(t, clean, nil); !reflect.DeepEqual(got, want) || survey.Instrument.Info.Version != "2" {
		t.Errorf("got %q", got)
	}
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, text := range map[string]string{
		"byte-order mark": "\ufeff" + clean,
		"UTF-16":          fixture.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(replace(",", "\t"))),
		"CRLF":            replace("\n", "\r\n"),
		"CR":              replace("\n", "\r"),
		"decimal commas":  "sep=;\n" + replace(",", ";", ".", ","),
		"quoted commas":   replace("40.7702", `"40,7702"`, "40.7712", `"40,7712"`, "-111.8420", `"-111,842"`, "-111.8431", `"-111,8431"`, "-91.5", `"-91,5"`, "-60.25", `"-60,25"`, "-61.125", `"-61,125"`),
		"capitals":        strings.ToUpper(clean),
		"spaces":          replace(",", " , "),
		"title":           "Survey of x and y, July,,,,\n\n" + clean,
		"empty rows":      replace("\n", "\n,,,,,\n\n"),
		"empty column":    replace("\n", ",\n"),
		"units and total": replace("roof\n", "roof\n,,deg,deg,dB,dB\n") + "Total,1,81.5414,-223.6851,-91.5,-121.375\n# end\n",
		"two exports":     clean[:strings.LastIndex(clean, "2022")] + replace("2022-07-05 10:51:43,0,40.7702,-111.8420,-91.5,-60.25\n", ""),
		"dates":           replace("2022-07-05", "7/5/22"),
		"epochs":          replace("2022-07-05 10:51:", "16570183"),
		"typed numbers":   replace("-91.5", "−91.5 dBm", ",,", ",N/A,"),
		"other names":     replace("tx_lat", "Latitude (deg)", "tx_lon", "Longitude (deg)"),
		"degrees as x, y": replace("tx_lat", "tx_x_coord", "tx_lon", "tx_y_coord"),
		"pandas index":    replace("timestamp", ",timestamp", "2022", "7,2022"),
		"floor and count": replace("timestamp", "floor,satellites,timestamp", "2022", "-1,9,2022"),
		"phone's sensors": replace("timestamp", "MagneticFieldZ,Azimuth,door RTT(mm),Floor number,t", "2022-07-05 10:51:4", "-35.5,-170,-120,-1,"),
		"run together":    replace("tx_lat", "GPSLat", "tx_lon", "GPSLon"),
		"moving sensor":   replace("timestamp", "bus_rss,bus_x,bus_y,t", "2022-07-05 10:51:43", "-70,1,2,0", "2022-07-05 10:51:48", "-75,3,4,5"),
		"row by reading":  "time,group,lat,lon,receiver,RSSI (dBm)\n1,a,40.7702,-111.8420,door,-91.5\n1,a,40.7702,-111.8420,roof,-60.25\n2,b,40.7712,-111.8431,roof,-61.125",
		"melted":          "group,tx_lat,tx_lon,sensor,value\na,40.7702,-111.8420,door,-91.5\nb,40.7712,-111.8431,door,\na,40.7702,-111.8420,roof,-60.25\nb,40.7712,-111.8431,roof,-61.125",
		"other order":     "roof,tx_lon,door,tx_lat,group\n-60.25,-111.8420,-91.5,40.7702,a\n-61.125,-111.8431,,40.7712,b",
	} {
		t.Run(name, func(t *testing.T) {
			if got, want := meaning(t, text, nil), meaning(t, clean, nil); !reflect.DeepEqual(got, want) {
				t.Errorf("got  %q\nwant %q", got, want)
			}
		})
	}
	if got, want := meaning(t, replace(",,", ",-101,"), trial.Settings{"missing": -101}), meaning(t, clean, nil); !reflect.DeepEqual(got, want) {
		t.Errorf("with a declared value: got %q, want %q", got, want)
	}
}

func TestAnUnheardSensorOfASeriesIsKept(t *testing.T) {
	got := meaning(t, "WAP1,WAP2,WAP3,x,y,SceneID\n-50,100,-60,1,2,7", trial.Settings{"missing": 100})
	if !strings.HasSuffix(got[0], "[-50 0 -60] [0 1 0]") {
		t.Errorf("got %q", got)
	}
}

func TestAListOfReceiversMayLieBesideTheSurvey(t *testing.T) {
	folder := filepath.Dir(write(t, clean))
	if err := os.WriteFile(filepath.Join(folder, "receivers.csv"), []byte("name,lat,lon\ndoor,40.77,-111.84\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if got := trial.Examples(t, survey.Instrument, trial.Settings{"sensors": []string{"door", "roof"}}, folder); len(got) != 2 {
		t.Errorf("got %d cases, want 2", len(got))
	}
}

func TestUnitsOfThePosition(t *testing.T) {
	for text, want := range map[string]string{
		"x,y,a\n1.5,2.25,-50\n3,2,-60":                                "in metres [1.5 2.25]",
		"MAC7,NCoord,ECoord\n-50,2.25,1.5":                            "in metres [1.5 2.25]",
		"posx,posy,a\n1.5,2.25,-50":                                   "in metres [1.5 2.25]",
		"x,y,a\n1.5,2.25,-50":                                         "in metres [1.5 2.25]",
		"LONGITUDE,LATITUDE,a\n-7541.3,4864921,-50\n-7536,4864934,-6": "in metres [-7541.3 4.864921e+06]",
		"x,y,a\n-111.842,40.77,-50\n-111.843,40.771,-60":              "in degrees [40.77 -111.842]",
	} {
		e := trial.Examples(t, survey.Instrument, nil, write(t, text))[0]
		if got := fmt.Sprint(e.Case.Geometry, " ", fixture.Must(array.Values[float64](e.Truth.Value))); !strings.HasSuffix(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestBadTables(t *testing.T) {
	for _, c := range []struct {
		text, want string
		settings   trial.Settings
	}{
		{"", "no header", nil},
		{"a,b,c\n1,2,3", "no header", nil},
		{"x,y,a\n", "no rows", nil},
		{"x,y,note\n1,2,hello", "needs a column of signal levels", nil},
		{"x,y,a\n1,2,-50\n1,2", "survey.csv:3: the row has 2 cells", nil},
		{"x,y,a\n1,2,-50,5", "survey.csv:2: the row has 4 cells", nil},
		{"x,y,a\n1,2,-50\n1,3,-5O", `survey.csv:3: "-5O" in the column "a" is not a number`, nil},
		{"x,y,a,b\n1,2,-50,off\n1,3,-51,off\n1,4,-52,-60", `"off" in the column "b"`, nil},
		{"x,y,a\n1,2,(50.5)", `"(50.5)" in the column "a" is not a number`, nil},
		{"x;y;a\n1.234;2;-50,5", "ambiguous", nil},
		{"x,y,a\n\"1,234\",2,-50", "ambiguous", nil},
		{"x,y,a,A\n1,2,-50,-60", "two columns", nil},
		{"x_cm,y_cm,a\n100,200,-50", "neither metres nor degrees", nil},
		{"x,y,a\n48.137,11.575,-50\n48.138,11.576,-60", "either could be the latitude", nil},
		{"lat,lon,a\n40,11,-50\n40,11,-50\n407,11,-60", "survey.csv:4: (407, 11) is not a latitude", nil},
		{"a_x,a_y,b_x,b_y,c\n1,2,3,4,-50", "several positions", nil},
		{"x,y,MAC address,RSSI (dBm)\n1,2,aa:01,-50\n1,2,,-60", "survey.csv:3: the reading names no sensor", nil},
		{"x,y,a,b\n1,2,-50,100\n1,3,-51,-60", "100 seems to mark no reading", nil},
		{"x,y,a,b\n" + strings.Repeat("1,2,-50.5,-110\n", 9) + "1,3,-51,-90", "-110 seems to mark no reading", trial.Settings{"missing": 100}},
		{"x,y,who,RSSI\n1,2,door,-50", `name the column that says whose it is "receiver"`, nil},
		{appended, "survey.csv:42: from this row on", nil},
		{"x,y,a" + strings.Repeat(",", 10_000), "10000 columns", nil},
		{"x,y,a" + strings.Repeat("\n", 1_000_100), "1000000 rows", nil},
		{"group,x,y,a\n,1,2,-50", "has no group", nil},
		{clean, `did you mean "roof"`, trial.Settings{"sensors": "rooof"}},
		{clean, "is the position", trial.Settings{"sensors": "tx_lat"}},
		{clean, "name=2.5", trial.Settings{"costs": "roof=0"}},
		{clean, `unknown sensor "mast"`, trial.Settings{"exclusive": "mast"}},
	} {
		_, err := trial.Make(t, survey.Instrument, c.settings, nil).Open(t.Context(), plugin.Source{Path: write(t, c.text)})
		if !input.IsError(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want an input error with %q", c.text, err, c.want)
		}
	}
}

func TestSettingsOfSensors(t *testing.T) {
	settings := trial.Settings{"sensors": []string{"roof", "Door"}, "costs": "door = 2.5", "exclusive": "roof"}
	e := trial.Examples(t, survey.Instrument, settings, write(t, clean))[0]
	want := []plugin.Action{{ID: 0, Cost: 1, Name: "roof", Exclusive: "roof"}, {ID: 1, Cost: 2.5, Name: "Door"}}
	if levels := fixture.Must(array.Get[float64](e.Measured.Values, "rss")); !reflect.DeepEqual(e.Case.Actions, want) || levels[0] != -60.25 {
		t.Errorf("got %v with the levels %v", e.Case.Actions, levels)
	}
	if e.Case.Geometry == trial.Examples(t, survey.Instrument, nil, write(t, clean))[0].Case.Geometry {
		t.Error("other IDs must make another geometry")
	}
}

// appended is a survey that goes on with runs, which asked two of its four receivers.
var appended = "x,y,a,b,c,d\n" + strings.Repeat("1,2,-50.5,-60.5,-70.5,-80.5\n", 40) + strings.Repeat("3,4,-45.5,,-65.5,\n", 6)

func TestNotAskedIsNotSilent(t *testing.T) {
	last := func(text string, settings trial.Settings) plugin.Measurements {
		examples := trial.Examples(t, survey.Instrument, settings, write(t, text))
		return examples[len(examples)-1].Measured
	}
	if m := last(appended, trial.Settings{"blank": "unavailable"}); !slices.Equal(m.Actions, []int{0, 2}) || !slices.Equal(m.Unavailable, []int{1, 3}) {
		t.Errorf("measured %v, with %v unavailable", m.Actions, m.Unavailable)
	}
	if m := last(appended, trial.Settings{"blank": "silent"}); len(m.Actions) != 4 {
		t.Errorf("measured %v, with %v unavailable", m.Actions, m.Unavailable)
	}
	// A receiver that was taken away has no column, and its neighbour in the series is no misspelling of it.
	if m := last("x,y,rx01,rx03\n1,2,-50,-60", trial.Settings{"sensors": []string{"rx01", "rx02"}}); !slices.Equal(m.Unavailable, []int{1}) {
		t.Errorf("measured %v, with %v unavailable", m.Actions, m.Unavailable)
	}
}

func TestScansAtOnePlaceStayApart(t *testing.T) {
	wide := meaning(t, "x,y,a,b\n1,2,-50,-60\n1,2,-51,\n1,2,-52,-62", nil)
	for name, text := range map[string]string{
		"in order":         "x,y,ssid,bssid,rssi\n1,2,net,a,-50\n1,2,net,b,-60\n1,2,net,a,-51\n1,2,net,a,-52\n1,2,net,b,-62",
		"each with a time": "time,x,y,ap,rssi\n1,1,2,a,-50\n2,1,2,b,-60\n3,1,2,a,-51\n4,1,2,a,-52\n5,1,2,b,-62",
		"by sensor":        "scan_id,x,y,ap,rssi\n1,1,2,a,-50\n2,1,2,a,-51\n3,1,2,a,-52\n1,1,2,b,-60\n3,1,2,b,-62",
	} {
		if got := meaning(t, text, nil); !slices.Equal(got, wide) {
			t.Errorf("%s: got %q, want %q", name, got, wide)
		}
	}
}
