package plugin

import (
	"fmt"
	"os"

	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

// hostFile lets a plugin open what /proc/self/NAME is to this process. It is nil on a system without /proc.
func hostFile(name string) *pb.HostFile {
	target, err := os.Readlink("/proc/self/" + name)
	if err != nil {
		return nil
	}
	return &pb.HostFile{Path: fmt.Sprintf("/proc/%d/%s", os.Getpid(), name), Target: target}
}

func openHostFile(m *pb.HostFile) (*os.File, error) {
	file, err := os.Open(m.GetPath())
	if err != nil {
		return nil, err
	}
	if opened := hostFile(fmt.Sprint("fd/", file.Fd())); opened == nil || opened.Target != m.Target {
		_ = file.Close()
		return nil, fmt.Errorf("%s is no longer the file that the host meant", m.Path)
	}
	return file, nil
}

// canOpen reports whether this process can open a file of the host's.
func canOpen(m *pb.HostFile) bool {
	file, err := openHostFile(m)
	return err == nil && file.Close() == nil
}

// readHostFile fills the memory of an array. It is not mapped, since a plugin may keep it for any time.
func readHostFile(m *pb.Array, elements []byte) error {
	file, err := openHostFile(m.File)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.ReadAt(elements, int64(m.Offset))
	return err
}
