package s3

import (
	"crypto/rand"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/suffice-acq/suffice/internal/fixture"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/storage"
	"github.com/suffice-acq/suffice/storage/storagetest"
)

const bucket = Scheme + storagetest.Bucket

func open(t *testing.T) storage.Store {
	t.Helper()
	store, err := Open(t.Context(), bucket+"/lab/"+rand.Text()+"/")
	if err != nil {
		t.Fatal(err)
	}
	return store
}

func refused(t *testing.T, location, message string) {
	t.Helper()
	if _, err := Open(t.Context(), location); !input.IsError(err) || !strings.Contains(err.Error(), message) {
		t.Errorf("got %v, want bad input that says %q", err, message)
	}
}

func TestContractOnFake(t *testing.T) {
	storagetest.FakeS3(t, nil).Set(t)
	storagetest.Run(t, open)
}

func TestContractOnSeaweedFS(t *testing.T) {
	variables, _ := storagetest.SeaweedFS(t)
	variables.Set(t)
	storagetest.Run(t, open)
	refused(t, Scheme+"no-such-bucket", "create it")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "mistyped")
	refused(t, bucket, "refused the credentials")
}

func TestMistakesAreExplained(t *testing.T) {
	storagetest.FakeS3(t, nil).Set(t)
	refused(t, Scheme, "s3://bucket/prefix")
	refused(t, Scheme+"no-such-bucket", "create it")
	for _, c := range []struct{ variable, value, message string }{
		{"AWS_CA_BUNDLE", "", "AWS_CA_BUNDLE"},
		{"AWS_ACCESS_KEY_ID", "", "no credentials"},
		{"AWS_ENDPOINT_URL", "127.0.0.1:9000", "https://host:port"},
		{"AWS_ENDPOINT_URL_S3", "http://127.0.0.1:" + fixture.FreePorts(t, 1)[0], "cannot reach"},
	} {
		t.Run(c.variable, func(t *testing.T) {
			t.Setenv(c.variable, c.value)
			refused(t, bucket, c.message)
		})
	}
}

func TestCredentialsFile(t *testing.T) {
	storagetest.FakeS3(t, nil).Set(t)
	file := filepath.Join(t.TempDir(), "credentials")
	if err := os.WriteFile(file, []byte("[lab]\naws_access_key_id = a\naws_secret_access_key = b\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	storagetest.Variables{"AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=", "AWS_PROFILE=lab", "AWS_SHARED_CREDENTIALS_FILE=" + file}.Set(t)
	open(t)
}

func TestCreateWhoseReplyIsLost(t *testing.T) {
	var lost atomic.Bool
	storagetest.FakeS3(t, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPut && !lost.Swap(true) {
				w.WriteHeader(http.StatusBadGateway)
				w = httptest.NewRecorder()
			}
			next.ServeHTTP(w, r)
		})
	}).Set(t)
	if err := open(t).Create(t.Context(), "key", []byte("value")); err != nil {
		t.Error(err)
	}
}

func TestSilentServer(t *testing.T) {
	var silent atomic.Bool
	storagetest.FakeS3(t, func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if silent.Load() {
				<-r.Context().Done()
			}
			next.ServeHTTP(w, r)
		})
	}).Set(t)
	store := open(t)
	defer func(usual time.Duration) { patience = usual }(patience)
	patience = 50 * time.Millisecond
	silent.Store(true)
	if _, err := store.Get(t.Context(), "key"); !errors.Is(err, errSilent) {
		t.Errorf("Get: %v", err)
	}
	var err error
	for _, err = range store.List(t.Context(), "", "") {
	}
	if !errors.Is(err, errSilent) {
		t.Errorf("List: %v", err)
	}
}
