package readings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/plugin"
)

func write(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const want = "[a b c] [[1.5 2 3] [4 NaN 6.5]] [1.7067456e+09 1.706832e+09]"
	for name, text := range map[string]string{
		"clean":               "date,a,b,c\n2024-02-01,1.5,2,3\n2024-02-02,4,,6.5\n",
		"German":              "Messwerte, Februar;;;\n\nDatum;C;A;B\n01.02.2024;3;1,5;2\n;;;\n02.02.2024;6,5;4;-\nMean;4;2;2\n",
		"pandas":              ",a,b,c\n2024-02-01,1.5,2,3\n2024-02-02,4,NaN,6.5\n2024-02-03,,,\n",
		"logger":              "id,Date,Time,a,b,c,note\n1,2/1/2024,00:00,1.5,2,3,ok\n2,2/2/2024,00:00,4,-999,6.5,flat battery\n",
		"parts of a date":     "No,year,month,day,hour,a,b,c,remarks\n1,2024,2,1,0,1.5,2,3,\n2,2024,2,2,0,4,,6.5,\n",
		"any header of dates": "day,Fecha,a,b,c\nThursday,1 Feb 2024,1.5,2,3\nFriday,2 Feb 2024,4,,6.5\n",
		"rows with places": "id,measured at,site,x,y,pm10\n1,2024-02-01,a,0,0,1.5\n2,2024-02-01,b,0,9,2\n3,2024-02-01,c,9,0,3\n" +
			"4,2024-02-02,a,0,0,4\n5,2024-02-02,c,9,0,6.5\n",
		"a row a reading": "station,date,pm10\nc,2024-02-01,3\nc,2024-02-02,6.5\na,2024-02-01,1.5\nb,2024-02-01,2\na,2024-02-02,4\n",
	} {
		r, err := read(write(t, t.TempDir(), "t.csv", text), settings{})
		if err == nil {
			err = r.arrange(nil)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := strings.ToLower(fmt.Sprint(r.sensors, r.rows, r.times)); got != strings.ToLower(want) {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestBadTablesNameTheCause(t *testing.T) {
	for want, text := range map[string]string{
		`t.csv:3: "<5" in the column "b"`: "date,a,b\n2024-02-01,1,2\n2024-02-02,1,<5\n2024-02-03,1,2\n",
		`two columns named "a"`:           "date,a,A\n2024-02-01,1,2\n",
		"has no header":                   "1,2,3\n4,5,6\n",
		"has another reading":             "date,station,v\n2024-02-01,a,1\n2024-02-01,b,1\n2024-02-01,a,2\n",
		`columns ["pm10" "no2"]`:          "date,station,pm10,no2\n2024-02-01,a,1,2\n2024-02-01,b,1,2\n2024-02-02,a,1,2\n",
		"has no times":                    "t,station,pm10\n1,a,1\n1,b,1\n2,a,2\n",
		"1 columns of readings":           "date,a\n2024-02-01,1\n",
	} {
		if _, err := (settings{GroupRows: 1}).readFile(write(t, t.TempDir(), "t.csv", text)); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAGapOrAMissingColumnIsASensorThatIsDown(t *testing.T) {
	in, _ := New(plugin.Config{Settings: map[string]any{"sensors": []string{"a", "b", "gone", "c"}, "group_rows": 1}})
	source := plugin.Source{Path: write(t, t.TempDir(), "t.csv", "a,b,c,new\n1,,5,9\n")}
	measured, err := in.Measure(t.Context(), plugin.MeasureRequest{Source: source, Actions: []int{3, 2, 1}})
	if got := fmt.Sprint(measured.Actions, measured.Unavailable); err != nil || got != "[3] [2 1]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestBlocksFollowTheDatesAndEqualDaysAreNoCopies(t *testing.T) {
	file, err := settings{GroupRows: 2}.readFile(write(t, t.TempDir(), "t.csv", "date,a,b\n2024-01-04,0,0\n2024-01-01,0,0\n2024-01-03,0,0\n2024-01-02,0,0\n"))
	if err != nil {
		t.Fatal(err)
	}
	if g := file.Groups; g[0] != g[2] || g[1] != g[3] || g[0] == g[1] || file.Digests[0] == file.Digests[1] {
		t.Errorf("groups %q, digests %q", g, file.Digests)
	}
}

func TestInitTakesPositionsAndCostsFromTheStations(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "Stations.csv", "Name;Latitude;Longitude;Cost\nB;50,5;8;2\nA;51;9;\n")
	write(t, folder, "t.csv", "date,a,b\n2024-01-01,1,2\n2024-01-02,3,5\n")
	in, _ := New(plugin.Config{Settings: map[string]any{"group_rows": 1}})
	proposal, err := in.Propose(t.Context(), plugin.ProposeRequest{Data: folder})
	for _, want := range []string{`"a=51 9", "b=50.5 8",`, `"b=2",`, "coordinates: degrees"} {
		if err != nil || !strings.Contains(proposal.Pipeline, want) {
			t.Errorf("no %s in %s: %v", want, proposal.Pipeline, err)
		}
	}
}

func TestSensorsAreToldFromOtherColumns(t *testing.T) {
	var counted string
	for i := range 12 {
		counted += fmt.Sprintf("%d,%d.5,%d\n", 60*i, i%5, i%3)
	}
	for text, want := range map[string]string{
		"elapsed,a,b\n" + counted:                     "[a b] []",
		"group,101,7\n1,2,3\n":                        "[101 7] []",
		",101,7\n1970-01-02,2,3\n":                    "[101 7] [86400]",
		"0,1,2,3\n5,2,3,1\n":                          "[0 1 2 3] []",
		"day,a,b\n30,1,2\n31,1,2\n1,1,2\n30,1,2\n":    "[a b] []",
		"date,hour,a,b\n1970-01-01,1,1,2\n":           "[a b] [3600]",
		"date,site,a,b\n1970-01-01,Kew,1,2\n":         "[a b] [0]",
		"time,a,b,label\n1,1,2,0\n2,1,2,0\n3,1,2,1\n": "[a b] [1 2 3]",
		"w,x,y,z\n1,2,3,4\n":                          "[w x y z] []",
	} {
		r, err := read(write(t, t.TempDir(), "t.csv", text), settings{})
		if err != nil {
			t.Errorf("%.30q: %v", text, err)
		} else if got := fmt.Sprint(r.sensors, r.times); got != want {
			t.Errorf("%.30q: got %s, want %s", text, got, want)
		}
	}
}

func TestInitFindsPositionsWhereverTheyAreAndNamesTheMarks(t *testing.T) {
	const wide = "date,a,b\n2024-01-01,1,2\n2024-01-02,3,-999\n"
	for want, files := range map[string]map[string]string{
		`"a=1 2", "b=3 4"`:    {"sensors.csv": wide, "station_coordinates.csv": "Tower,x,y\na,1,2\nb,3,4\n"},
		`"a=5 6", "b=7 8"`:    {"sensors.csv": "date,site,lat,lon,no2\n2024-01-01,a,5,6,1\n2024-01-01,b,7,8,2\n"},
		`list the sensor "b"`: {"sensors.csv": wide, "stations.csv": "name,cost\na,2\n"},
		"missing: [-999]":     {"sensors.csv": wide},
	} {
		folder := t.TempDir()
		for name, text := range files {
			write(t, folder, name, text)
		}
		in, _ := New(plugin.Config{Settings: map[string]any{"group_rows": 1}})
		proposal, err := in.Propose(t.Context(), plugin.ProposeRequest{Data: filepath.Join(folder, "sensors.csv")})
		if got := proposal.Seen + proposal.Pipeline; err != nil || !strings.Contains(got, want) {
			t.Errorf("no %s in %s: %v", want, got, err)
		}
	}
}
