package s3

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/storage"
	"github.com/suffice-acq/suffice/storage/storagetest"
)

const bucket = Scheme + storagetest.Bucket

func TestMain(m *testing.M) {
	minio.DefaultRetryUnit = time.Millisecond
	m.Run()
}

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
	refused(t, Scheme+"fast--use1-az4--x-s3", "general purpose")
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

// misbehave serves S3, except that handle answers the first few requests for the key "key" that have the given method.
func misbehave(t *testing.T, method string, times int64, handle storagetest.Fault) storage.Store {
	var count atomic.Int64
	storagetest.FakeS3(t, func(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
		if r.Method == method && strings.HasSuffix(r.URL.Path, "/key") && count.Add(1) <= times {
			handle(w, r, healthy)
		} else {
			healthy.ServeHTTP(w, r)
		}
	}).Set(t)
	return open(t)
}

func answer(status int, code string) storagetest.Fault {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.WriteHeader(status)
		fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
	}
}

func TestCreateOutlastsPassingFaults(t *testing.T) {
	for name, fault := range map[string]storagetest.Fault{
		"lost replies": func(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
			healthy.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
		},
		"other uploads": answer(http.StatusConflict, "ConditionalRequestConflict"),
		"deletions":     answer(http.StatusPreconditionFailed, "PreconditionFailed"),
		"throttling":    answer(http.StatusServiceUnavailable, "SlowDown"),
	} {
		store := misbehave(t, http.MethodPut, 4, fault)
		if value, err := storage.GetOrCreate(t.Context(), store, "key", func() ([]byte, error) { return []byte("value"), nil }); string(value) != "value" || err != nil {
			t.Errorf("after %s: %q, %v", name, value, err)
		}
		if _, err := store.Stat(t.Context(), "key"); err != nil {
			t.Errorf("after %s: %v", name, err)
		}
	}
}

func TestAnswersAboutMissingKeys(t *testing.T) {
	_, err := misbehave(t, http.MethodGet, 1, answer(http.StatusForbidden, "AccessDenied")).Get(t.Context(), "key")
	if errors.Is(err, storage.ErrNotFound) || !strings.Contains(fmt.Sprint(err), "s3:ListBucket") {
		t.Errorf("Get: %v", err)
	}
	if err := misbehave(t, http.MethodDelete, 1, answer(http.StatusNotFound, "NoSuchKey")).Delete(t.Context(), "key"); err != nil {
		t.Errorf("Delete: %v", err)
	}
}

func TestAServerThatWouldOverwriteIsRefused(t *testing.T) {
	storagetest.FakeS3(t, func(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
		r.Header.Del("If-None-Match")
		healthy.ServeHTTP(w, r)
	}).Set(t)
	if err := open(t).Create(t.Context(), "key", nil); !input.IsError(err) || !strings.Contains(err.Error(), "If-None-Match") {
		t.Error(err)
	}
}

func TestABucketInAnotherRegion(t *testing.T) {
	storagetest.FakeS3(t, func(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
		if strings.Contains(r.Header.Get("Authorization"), "/eu-north-1/") {
			healthy.ServeHTTP(w, r)
			return
		}
		w.Header().Set("X-Amz-Bucket-Region", "eu-north-1")
		answer(http.StatusMovedPermanently, "PermanentRedirect")(w, r, nil)
	}).Set(t)
	if err := open(t).Put(t.Context(), "key", nil); err != nil {
		t.Error(err)
	}
}

func TestListsInPages(t *testing.T) {
	storagetest.FakeS3(t, func(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
		if query := r.URL.Query(); query.Has("list-type") {
			query.Set("max-keys", "2")
			r.URL.RawQuery = query.Encode()
		}
		healthy.ServeHTTP(w, r)
	}).Set(t)
	store, want := open(t), []string{"a=1", "b/c", "b/d", "e@2", "f"}
	for _, key := range want {
		fixture.Must(0, store.Create(t.Context(), key, nil))
	}
	var got []string
	for entry, err := range store.List(t.Context(), "", "") {
		got = append(got, fixture.Must(entry, err).Key)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSilentServer(t *testing.T) {
	var silent atomic.Bool
	storagetest.FakeS3(t, func(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
		if silent.Load() {
			<-r.Context().Done()
		}
		healthy.ServeHTTP(w, r)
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
