package survey

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/suffice-acq/suffice/plugins/recorded"
)

// groups returns the rows of each group: by the table's labels, or else neighbouring places, until there are at
// least size rows. All rows from one position stay together.
func (v *survey) groups(size int) [][]int {
	if v.labels != nil {
		return recorded.Partition(v.labels)
	}
	places := recorded.Partition(v.positions)
	if !v.followsRoute(places) {
		v.sortByArea(places, size)
	}
	var groups [][]int
	for _, rows := range places {
		if len(groups) == 0 || len(groups[len(groups)-1]) >= size {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], rows...)
	}
	return groups
}

// fillsGrid reports whether the places are points of a grid, of which they fill at least a third. A transmitter within
// it is no farther from the other points than one of them is, so each can be a group without flattering the result.
func (v *survey) fillsGrid() bool {
	xs, ys, places := map[float64]bool{}, map[float64]bool{}, map[[2]float64]bool{}
	for _, p := range v.located() {
		xs[p[0]], ys[p[1]], places[p] = true, true, true
	}
	return min(len(xs), len(ys)) > 3 && 3*len(places) >= len(xs)*len(ys)
}

// followsRoute reports whether places that follow each other in the table are much closer than others.
func (v *survey) followsRoute(places [][]int) bool {
	median := func(lag int) float64 {
		distances := make([]float64, len(places))
		for i, rows := range places {
			distances[i] = v.coordinates.Distance(v.positions[rows[0]], v.positions[places[(i+lag)%len(places)][0]])
		}
		slices.Sort(distances)
		return distances[len(distances)/2]
	}
	return median(1) < median(len(places)*3/8)/2
}

// sortByArea orders shuffled places so that neighbours follow each other, by halving along the longer side.
func (v *survey) sortByArea(places [][]int, size int) {
	if len(places) <= size {
		return
	}
	var sides [2]float64
	along := func(axis int) func(a, b []int) int {
		return func(a, b []int) int { return cmp.Compare(v.positions[a[0]][axis], v.positions[b[0]][axis]) }
	}
	for axis := range sides {
		low := v.positions[slices.MinFunc(places, along(axis))[0]]
		high := low
		high[axis] = v.positions[slices.MaxFunc(places, along(axis))[0]][axis]
		sides[axis] = v.coordinates.Distance(low, high)
	}
	longer := 0
	if sides[1] > sides[0] {
		longer = 1
	}
	slices.SortStableFunc(places, along(longer))
	half := max(1, len(places)/2/size) * size
	v.sortByArea(places[:half], size)
	v.sortByArea(places[half:], size)
}

// identify returns the group and the digest of each row. Both come from positions and readings alone. A group that the
// table does not label is known by its places, so that another file's visit to them joins it.
func (v *survey) identify(groupRows int) (groups, digests []string) {
	contents, places, order := make([]string, len(v.levels)), make([]string, len(v.levels)), v.byName()
	for r := range contents {
		contents[r], places[r] = v.content(r, order), v.content(r, nil)
	}
	members := v.groups(groupRows)
	groups, digests = recorded.NameGroups(members, contents), make([]string, len(contents))
	repeats := map[string]int{}
	for r, content := range contents {
		if !distinctive(v.levels[r]) {
			content += groups[r]
		}
		digests[r] = recorded.Hash([]byte(content + strconv.Itoa(repeats[content])))
		repeats[content]++
	}
	if v.labels == nil {
		groups = recorded.NameGroups(members, places)
	}
	return groups, digests
}

func (v *survey) content(row int, order []int) string {
	encoded := make([]byte, 0, 8*(2+len(order)))
	add := func(value float64) {
		if math.IsNaN(value) {
			value = math.Inf(1)
		}
		encoded = binary.LittleEndian.AppendUint64(encoded, math.Float64bits(value+0))
	}
	add(v.positions[row][0])
	add(v.positions[row][1])
	for _, j := range order {
		add(v.levels[row][j])
	}
	return recorded.Hash(encoded)
}

// distinctive reports whether readings are too finely resolved to come twice by chance. Whole decibels do, when
// a place is visited again; such a row is the same case only within the same group.
func distinctive(levels []float64) bool {
	fine := 0
	for _, level := range levels {
		if _, fraction := math.Modf(2 * level); fraction != 0 && isLevel(level) {
			fine++
		}
	}
	return fine >= 4
}
