package storagetest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

// SeaweedFS runs the real server, the program weed, on loopback until the test ends. It returns once writes work.
func SeaweedFS(t testing.TB) (Variables, *fixture.Daemon) {
	t.Helper()
	fixture.Program(t, "weed")
	dir := t.TempDir()
	const identities = `{"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
		"credentials": [{"accessKey": "` + accessKey + `", "secretKey": "` + secretKey + `"}]}]}`
	for name, text := range map[string]string{"s3.json": identities, "master.toml": "[master.volume_growth]\ncopy_1 = 1\n"} {
		fixture.Must(0, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	args := strings.Fields(`server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.peers=none -master.electionTimeout=500ms
		-s3 -s3.port.iceberg=0 -s3.config=s3.json -master.volumeSizeLimitMB=256 -volume.max=32 -volume.preStopSeconds=0
		-filer.localSocket=f.sock -s3.localSocket=s.sock`)
	ports := fixture.FreePorts(t, 8)
	for i, part := range []string{"s3", "master", "volume", "filer"} {
		args = append(args, "-"+part+".port="+ports[2*i], "-"+part+".port.grpc="+ports[2*i+1])
	}
	daemon := fixture.StartDaemon(t, dir, "weed", args...)

	address := "127.0.0.1:" + ports[0]
	client, err := minio.New(address, &minio.Options{Creds: credentials.NewStaticV4(accessKey, secretKey, ""), Region: "us-east-1", MaxRetries: 1})
	if err != nil {
		t.Fatal(err)
	}
	daemon.Await(func() error {
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		_ = client.MakeBucket(ctx, Bucket, minio.MakeBucketOptions{}) // it may exist by now; the write will tell
		write := func() error {
			_, err := client.PutObject(ctx, Bucket, "ready", strings.NewReader("yes"), 3, minio.PutObjectOptions{})
			return err
		}
		return errors.Join(write(), write()) // version 4.18 takes one write, and then holds all until it is 15 s old
	})
	return variables("http://"+address, ""), daemon
}
