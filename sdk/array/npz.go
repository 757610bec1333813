package array

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/suffice-acq/suffice/sdk/input"
)

// ReadNPZ reads every array of a .npz file, compressed or not.
func ReadNPZ(r io.ReaderAt, size int64) (Bundle, error) { return readNPZ(r, size, readMember) }

func readNPZ(r io.ReaderAt, size int64, read func(*zip.File) (Array, error)) (Bundle, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, fmt.Errorf("it is not a NumPy .npz file, or it is truncated: %w", err)
	}
	b, total := Bundle{}, uint64(0)
	for _, member := range archive.File {
		if total += min(member.UncompressedSize64, 2*MaxBytes); total > MaxBytes {
			return nil, fmt.Errorf("its arrays add up to over the limit of %d GiB", MaxBytes>>30)
		}
		if name, ok := strings.CutSuffix(member.Name, ".npy"); ok {
			if b[name], err = read(member); err != nil {
				return nil, fmt.Errorf("array %q: %w", name, err)
			}
		}
	}
	return b, nil
}

func readMember(member *zip.File) (Array, error) {
	r, err := member.Open()
	if err != nil {
		return Array{}, err
	}
	defer r.Close()
	a, err := ReadNPY(r)
	if err != nil {
		return Array{}, err
	}
	_, err = io.CopyN(io.Discard, r, 1) // the checksum is compared at the member's end
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return a, err
}

// WriteNPZ writes b as an uncompressed .npz file. Equal bundles give equal bytes.
func WriteNPZ(w io.Writer, b Bundle) error { return writeMembers(zip.NewWriter(w), b, writeElements) }

func writeMembers(archive *zip.Writer, b Bundle, write elementWriter) error {
	for _, name := range b.Names() {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: zip.Store})
		if err != nil {
			return err
		}
		if err := writeNPY(member, b[name], write); err != nil {
			return fmt.Errorf("array %q: %w", name, err)
		}
	}
	return archive.Close()
}

// Load reads a user's .npy file. Its errors are input errors that name the file.
func Load(path string) (Array, error) {
	return load(path, func(f *os.File, _ int64) (Array, error) { return ReadNPY(f) })
}

// LoadBundle reads a user's .npz file. Its errors are input errors that name the file.
func LoadBundle(path string) (Bundle, error) {
	return load(path, func(f *os.File, size int64) (Bundle, error) { return ReadNPZ(f, size) })
}

func load[T any](path string, read func(*os.File, int64) (T, error)) (value T, err error) {
	f, err := os.Open(path)
	if err != nil {
		return value, input.Errorf("%w", err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err == nil {
		value, err = read(f, info.Size())
	}
	if err != nil {
		return value, input.Errorf("%s: %w", path, err)
	}
	return value, nil
}

// Save writes a to a .npy file, and makes its folder if need be.
func Save(path string, a Array) error {
	return save(path, func(w io.Writer) error { return WriteNPY(w, a) })
}

// SaveBundle writes b to a .npz file, and makes its folder if need be.
func SaveBundle(path string, b Bundle) error {
	return save(path, func(w io.Writer) error { return WriteNPZ(w, b) })
}

func save(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}
