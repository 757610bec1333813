package record

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
)

// Stamp tells a recording's file from another that has taken its name. It is empty for anything but a readable file.
// It hashes the size and 64 blocks across the file, since a run must not wait for gigabytes that it will not measure.
func Stamp(path string) string {
	const blocks, block = 64, 16 << 10
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	for at := int64(0); at < info.Size(); at += max(info.Size()/blocks, block) {
		if _, err := io.Copy(hash, io.NewSectionReader(file, at, block)); err != nil {
			return ""
		}
	}
	return fmt.Sprintf("%d-%x", info.Size(), hash.Sum(nil))
}
