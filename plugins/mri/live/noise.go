package live

import (
	"bytes"
	"os"
	"path/filepath"
	"time"

	"github.com/suffice-acq/suffice/plugins/mri/ismrmrd"
	"github.com/suffice-acq/suffice/plugins/mri/mrd"
)

// keepNoise outlasts any visit.
const keepNoise = 24 * time.Hour

// saveNoise keeps the noise scans of a connection that had no image, for the scans that name its measurement.
func saveNoise(id string, scans []ismrmrd.Acquisition) error {
	path := sharedPath("noise", id)
	if path == "" || id == "" || len(scans) == 0 {
		return nil
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	earlier, _ := os.ReadDir(folder) // those that it lists are enough
	for _, entry := range earlier {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepNoise {
			_ = os.Remove(filepath.Join(folder, entry.Name())) // another process may have done so
		}
	}
	var stream bytes.Buffer
	for _, a := range scans {
		if err := mrd.Write(&stream, anonymous(a)); err != nil {
			return err
		}
	}
	return os.WriteFile(path, stream.Bytes(), 0o600)
}

// savedNoise is empty if that measurement never came.
func savedNoise(id string) (scans []ismrmrd.Acquisition) {
	file, err := os.Open(sharedPath("noise", id))
	if err != nil {
		return nil
	}
	defer file.Close()
	for stream := mrd.NewReader(file, 0); ; {
		message, _ := stream.Next()
		a, ok := message.(mrd.Acquisition)
		if !ok {
			return scans
		}
		scans = append(scans, a.Acquisition)
	}
}
