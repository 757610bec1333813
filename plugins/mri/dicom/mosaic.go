package dicom

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/suyashkumar/dicom/pkg/tag"
	"gonum.org/v1/gonum/spatial/r3"
)

// Siemens' private tags.
var (
	imagesInMosaic = tag.Tag{Group: 0x0019, Element: 0x100a}
	csaImageHeader = tag.Tag{Group: 0x0029, Element: 0x1010}
)

// tiled gives the slices of a Siemens mosaic, which lie row by row in the smallest square that holds them.
func (m Image) tiled(a attributes) (Image, error) {
	csa, _ := a.value(csaImageHeader).([]byte)
	count := int(cmp.Or(csaNumbers(csa, "NumberOfImagesInMosaic", 1)[0], a.number(imagesInMosaic)))
	if count < 1 || len(m.Frames) > 1 {
		return Image{}, errors.New("it is a Siemens mosaic that does not say how many slices it holds; export it again with its private tags")
	}
	side := int(math.Ceil(math.Sqrt(float64(count))))
	if count > maxTiles || m.Rows%side != 0 || m.Columns%side != 0 {
		return Image{}, fmt.Errorf("it is a Siemens mosaic of %d×%d pixels, which %d slices cannot tile", m.Rows, m.Columns, count)
	}
	rows, columns, first := m.Rows/side, m.Columns/side, m.Frames[0]
	// The stated corner is that of a slice as large as the whole mosaic, with the same centre as the first.
	down, across := float64(m.Rows-rows)/2*first.Voxel[0], float64(m.Columns-columns)/2*first.Voxel[1]
	first.Corner = r3.Add(first.Corner, r3.Add(r3.Scale(down, first.Down), r3.Scale(across, first.Across)))
	step := r3.Scale(first.Voxel[2], vector(csaNumbers(csa, "SliceNormalVector", 3)))
	m.Rows, m.Columns, m.Frames = rows, columns, nil
	for i := range count {
		tile := first
		tile.top, tile.left, tile.Rank = i/side*rows, i%side*columns, append(slices.Clip(first.Rank), float64(i))
		tile.Corner = r3.Add(first.Corner, r3.Scale(float64(i), step))
		if step == (r3.Vec{}) {
			tile.Plane = Plane{}
		}
		m.Frames = append(m.Frames, tile)
	}
	return m, nil
}

// csaNumbers is the first n items of an entry in Siemens' CSA header, with 0 for those that are missing.
// An entry has 84 bytes that start with its name. Each item has 16 that hold its length, then text up to a multiple of 4.
func csaNumbers(csa []byte, name string, n int) []float64 {
	const entrySize, itemSize = 84, 16
	numbers := make([]float64, n)
	at := bytes.Index(csa, []byte(name+"\x00"))
	if at < 0 || !bytes.HasPrefix(csa, []byte("SV10")) {
		return numbers
	}
	at += entrySize
	for i := 0; i < n && at+itemSize <= len(csa); i++ {
		length := min(int(binary.LittleEndian.Uint32(csa[at+4:])&0xffff), len(csa)-at-itemSize)
		text, _, _ := strings.Cut(string(csa[at+itemSize:][:length]), "\x00")
		if v, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil && math.Abs(v) < 1e6 {
			numbers[i] = v
		}
		at += itemSize + (length+3)/4*4
	}
	return numbers
}
