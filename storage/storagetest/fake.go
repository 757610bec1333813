package storagetest

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
)

// Bucket is the bucket that the test servers hold.
const Bucket = "suffice-test"

const accessKey, secretKey = "test-access", "test-secret"

// Variables are the AWS_* variables, as NAME=value, that lead a client to a test server and nowhere else.
type Variables []string

func variables(endpoint, caBundle string) Variables {
	return Variables{
		"AWS_ENDPOINT_URL=" + endpoint, "AWS_ENDPOINT_URL_S3=", "AWS_ENDPOINT_URL_STS=", "AWS_CA_BUNDLE=" + caBundle, "AWS_REGION=us-east-1",
		"AWS_ACCESS_KEY_ID=" + accessKey, "AWS_SECRET_ACCESS_KEY=" + secretKey, "AWS_SESSION_TOKEN=", "AWS_PROFILE=", "AWS_DEFAULT_PROFILE=",
		"AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull, "AWS_EC2_METADATA_DISABLED=true", "AWS_WEB_IDENTITY_TOKEN_FILE=",
		"AWS_CONTAINER_CREDENTIALS_RELATIVE_URI=", "AWS_CONTAINER_CREDENTIALS_FULL_URI=", "AWS_CONFIG_FILE=" + os.DevNull,
	}
}

// Set gives the variables to this process until the test ends.
func (v Variables) Set(t testing.TB) {
	for _, variable := range v {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

// A Fault answers a request in place of the healthy server, to which it may pass it.
type Fault func(w http.ResponseWriter, r *http.Request, healthy http.Handler)

// FakeS3 serves S3 from memory, over TLS, until the test ends. The fault may be nil.
func FakeS3(t testing.TB, fault Fault) Variables {
	t.Helper()
	backend := s3mem.New()
	if err := backend.CreateBucket(Bucket); err != nil {
		t.Fatal(err)
	}
	handler := gofakes3.New(backend).Server()
	if healthy := handler; fault != nil {
		handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fault(w, r, healthy) })
	}
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	bundle := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(bundle, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	return variables(server.URL, bundle)
}
