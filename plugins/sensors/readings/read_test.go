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
		"clean":           "date,a,b,c\n2024-02-01,1.5,2,3\n2024-02-02,4,,6.5\n",
		"German":          "Messwerte, Februar;;;\n\nDatum;C;A;B\n01.02.2024;3;1,5;2\n;;;\n02.02.2024;6,5;4;-\nMean;4;2;2\n",
		"pandas":          ",a,b,c\n2024-02-01,1.5,2,3\n2024-02-02,4,NaN,6.5\n2024-02-03,,,\n",
		"logger":          "id,Date,Time,a,b,c,note\n1,2/1/2024,00:00,1.5,2,3,ok\n2,2/2/2024,00:00,4,-999,6.5,flat battery\n",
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
