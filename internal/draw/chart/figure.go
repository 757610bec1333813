package chart

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/suffice-acq/suffice/sdk/input"
)

// A Figure is charts side by side.
type Figure struct {
	Charts        []*Chart
	Columns       int       // 0 puts up to three in a row, and four in a square
	Width, Height vg.Length // of each chart; 0 is 360 by 270 points
}

// Save writes charts to a .png or .svg file, as [Figure.Save] does.
func Save(path string, charts ...*Chart) error { return Figure{Charts: charts}.Save(path) }

// CheckPath refuses a name that [Save] could not write a picture to, so that a command can say so before it works.
func CheckPath(path string) error {
	if format := formatOf(path); format != "png" && format != "svg" {
		return input.Errorf("cannot draw to %q; end the name in .png or .svg", path)
	}
	return nil
}

func formatOf(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// Save writes a .png or .svg file, and makes its folder if need be.
func (f Figure) Save(path string) error {
	if err := CheckPath(path); err != nil {
		return err
	}
	write := f.WritePNG
	if formatOf(path) == "svg" {
		write = f.WriteSVG
	}
	var picture bytes.Buffer
	if err := write(&picture); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, picture.Bytes(), 0o666)
}

// WritePNG draws at two pixels to the point.
func (f Figure) WritePNG(w io.Writer) error {
	canvas := vgimg.NewWith(vgimg.UseWH(f.size()), vgimg.UseDPI(144))
	f.draw(canvas)
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
	return err
}

// WriteSVG draws a whole SVG document, in which labels are escaped.
func (f Figure) WriteSVG(w io.Writer) error {
	canvas := vgsvg.New(f.size())
	f.draw(canvas)
	_, err := canvas.WriteTo(w)
	return err
}

func (f Figure) tiles() draw.Tiles {
	columns := f.Columns
	if columns == 0 {
		columns = min(max(len(f.Charts), 1), 3)
		if len(f.Charts) == 4 {
			columns = 2
		}
	}
	rows := max((len(f.Charts)+columns-1)/columns, 1)
	return draw.Tiles{Rows: rows, Cols: columns, PadX: 14, PadY: 14, PadTop: 6, PadBottom: 6, PadLeft: 6, PadRight: 10}
}

func (f Figure) size() (width, height vg.Length) {
	width, height = f.Width, f.Height
	if width == 0 || height == 0 {
		width, height = 360, 270
	}
	tiles := f.tiles()
	return width * vg.Length(tiles.Cols), height * vg.Length(tiles.Rows)
}

func (f Figure) draw(canvas vg.CanvasSizer) {
	whole, tiles := draw.New(canvas), f.tiles()
	for i, c := range f.Charts {
		c.Draw(tiles.At(whole, i%tiles.Cols, i/tiles.Cols))
	}
}
