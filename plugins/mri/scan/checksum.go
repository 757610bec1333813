package scan

import (
	"fmt"
	"io"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

type part struct {
	Version
	name string
}

// soundParts spares a file that is opened again a second reading from end to end.
var soundParts, _ = lru.New[part, struct{}](1 << 15) // which fails only for a size of 0

// checksum gives a function that reads a part of the file to its end, the first time that it is called.
// Zip and gzip compare their checksums only there, and a slice is read long before.
func (f file) checksum(name string, open func() (io.Reader, error)) func() error {
	return sync.OnceValue(func() error {
		version, err := VersionOf(f.Name())
		if err != nil || soundParts.Contains(part{version, name}) {
			return err
		}
		stream, err := open()
		if err == nil {
			_, err = io.Copy(io.Discard, stream)
		}
		if err != nil {
			return fmt.Errorf("%s is damaged (%w); copy or save it again", name, err)
		}
		soundParts.Add(part{version, name}, struct{}{})
		return nil
	})
}
