package scan_test

import (
	"fmt"
	"log"

	"github.com/suffice-acq/suffice/plugins/mri/scan"
)

func Example() {
	s, err := scan.Open("testdata/scans/slices.mrd", scan.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()
	slice, err := s.Slice(1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(s.Len(), "slices of", s.Setup.Grid, "with noise", s.Setup.Noise, "give images of", len(slice.Image()), "pixels")
	// Output: 2 slices of [8 4] with noise complex64[2 16] give images of 16 pixels
}
