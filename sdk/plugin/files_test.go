package plugin

import (
	"runtime"
	"testing"

	"github.com/suffice-acq/suffice/sdk/array"
	pb "github.com/suffice-acq/suffice/sdk/proto/pluginv1"
)

func TestOnlyAPluginThatOpensFilesIsSparedTheChunks(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shares files")
	}
	large, err := array.Append(array.New(make([]uint8, 16<<20)))
	if err != nil || !canOpen(hostFile("exe")) {
		t.Fatal("the trial file cannot be opened, or", err)
	}
	old, current := &encoder{}, &encoder{byFile: true}
	if message := old.array(large); message.File != nil || old.size != large.Size() {
		t.Errorf("a plugin that opens no files gets %v, and %d bytes", message, old.size)
	}
	message := current.array(large)
	if current.size != 0 || !canOpen(message.File) {
		t.Fatalf("a plugin that opens files gets %v, and %d bytes", message, current.size)
	}
	if canOpen(&pb.HostFile{Path: message.File.Path, Target: "/tmp/another (deleted)"}) {
		t.Error("a descriptor that now means another file was taken")
	}
	fromPlugin := &decoder{arrays: map[*pb.Array]array.Array{}}
	if fromPlugin.allocate([]*pb.Array{message}); fromPlugin.err == nil {
		t.Error("the host read a file that a plugin named")
	}
	runtime.KeepAlive(large)
}
