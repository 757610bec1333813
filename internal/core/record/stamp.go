package record

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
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

// maxHashed is as much as a run reads of its recording before it begins: about a tenth of a second's worth.
const maxHashed = 256 << 20

// ContentOf changes with any byte of a file, or of the files in a folder. It is empty if they cannot be read.
// Past maxHashed it goes by the time of modification.
func ContentOf(path string) string {
	paths := []string{path}
	if entries, err := os.ReadDir(path); err == nil {
		paths = nil
		for _, entry := range entries {
			paths = append(paths, filepath.Join(path, entry.Name()))
		}
	}
	var parts []string
	var total int64
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return ""
		}
		if !info.Mode().IsRegular() || (len(paths) > 1 && strings.HasPrefix(info.Name(), ".")) {
			continue
		}
		total += info.Size()
		if total > maxHashed {
			parts = append(parts, fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
		} else {
			parts = append(parts, hashFile(path))
		}
	}
	slices.Sort(parts)
	return Digest(parts)[:32]
}

func hashFile(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := xxh3.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return fmt.Sprintf("%x", hash.Sum128().Bytes())
}
