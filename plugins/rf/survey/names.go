package survey

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/suffice-acq/suffice/plugins/table"
)

// Words that the names of columns are made of.
var (
	axisWords = [][2][]string{
		{{"lat", "latitude"}, {"lon", "lng", "long", "longitude"}},
		{{"x", "easting"}, {"y", "northing"}},
	}
	// positionWords may stand beside an axis in the name of the transmitter's position.
	positionWords = strings.Fields("tx transmitter true truth gt ref target source pos position loc location coord coords coordinate " +
		"gps utm m metre metres meter meters deg degrees in")
	otherUnits = strings.Fields("mm cm km ft feet inch inches px pixel pixels")
	levelWords = strings.Fields("rss rssi rsrp db dbm")
	floorWords = strings.Fields("floor floorid storey")
	// otherWords mark a column as no sensor, if its name has no others. Some tell of the position, which a sampler must never see.
	otherWords = append(strings.Fields("time timestamp date datetime day epoch utc index idx unnamed id row seq sample group session run trial label "+
		"building room space spaceid buildingid userid phoneid relativeposition user phone device point place "+
		"z alt altitude height elevation heading direction orientation speed accuracy hdop temperature frequency freq channel note notes comment"), floorWords...)
	// vagueWords may name a sensor beside a number, but not alone.
	vagueWords = strings.Fields("number level power")
	// otherQuantities are what devices log beside the levels, often with negative values.
	otherQuantities = strings.Fields("magnetic magnetometer mag accelerometer acceleration accel acc gyroscope gyro " +
		"azimuth compass pitch roll yaw rtt tof toa tdoa aoa")
	// senderWords name the column that says whose level a row holds, in a table with one reading to a row.
	senderWords = strings.Fields("bssid mac address ap wap sensor receiver rx gateway beacon anchor node station ssid")
	// readingWords name, with or without levelWords, the column of levels in such a table, and eventWords that of its transmissions.
	readingWords = strings.Fields("signal strength value level power reading")
	eventWords   = strings.Fields("scan transmission fingerprint packet event")
	timeWords    = strings.Fields("time timestamp date datetime epoch")
)

var (
	wordPattern = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\p{L}+|\d+`)
	// spellings part the words that people run together, as in "dBm", "ECoord", "posx", "xpos" and "GPSLat".
	spellings = []struct {
		pattern *regexp.Regexp
		meaning string
	}{
		{regexp.MustCompile(`dB(m?)`), " db$1 "},
		{regexp.MustCompile(`(?i)^e[ _]?coord$`), "x"},
		{regexp.MustCompile(`(?i)^n[ _]?coord$`), "y"},
		{regexp.MustCompile(`(?i)^(?:(?:pos|loc|coord|tx)([xy])|([xy])(?:pos|loc|coord))$`), "$1$2"},
		{regexp.MustCompile(`\p{Lu}\p{Ll}`), " $0"},
	}
)

// words splits a name such as "TxLat (deg)" into its words, in lower case.
func words(name string) []string {
	for _, s := range spellings {
		name = s.pattern.ReplaceAllString(name, s.meaning)
	}
	found := wordPattern.FindAllString(name, -1)
	for i := range found {
		found[i] = strings.ToLower(found[i])
	}
	return found
}

// series is equal for names that differ only in their numbers, such as "WAP001" and "WAP520".
func series(name string) string {
	return digits.ReplaceAllString(table.Key(name), "0")
}

var digits = regexp.MustCompile(`\d+`)

func hasAny(name string, wanted []string) bool {
	return slices.ContainsFunc(words(name), func(w string) bool { return slices.Contains(wanted, w) })
}

// without is the words of a name, less some.
func without(name string, unwanted ...[]string) string {
	all := slices.Concat(unwanted...)
	return strings.Join(slices.DeleteFunc(words(name), func(w string) bool { return slices.Contains(all, w) }), " ")
}

// misspelt reports whether two names differ by a slip of the pen. Names of one series do not: they are other sensors.
func misspelt(name, other string) bool {
	return series(name) != series(other) && 4*levenshtein.ComputeDistance(table.Key(name), table.Key(other)) <= min(len(other), 8)
}
