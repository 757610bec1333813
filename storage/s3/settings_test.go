package s3

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/suffice-acq/suffice/storage/storagetest"
)

// useProfile leaves the profile "lab", with this configuration, as the only source of settings.
func useProfile(t *testing.T, configuration string) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"config": configuration, "credentials": "[lab]\naws_access_key_id = own\naws_secret_access_key = b\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	storagetest.Variables{
		"AWS_ACCESS_KEY_ID=", "AWS_SECRET_ACCESS_KEY=", "AWS_ENDPOINT_URL=", "AWS_REGION=", "AWS_DEFAULT_REGION=", "AWS_CA_BUNDLE=", "AWS_PROFILE=lab",
		"AWS_CONFIG_FILE=" + filepath.Join(dir, "config"), "AWS_SHARED_CREDENTIALS_FILE=" + filepath.Join(dir, "credentials"),
	}.Set(t)
}

// These read the settings without opening the store, so that a fault sends nothing anywhere.
func TestAProfileNamesTheServer(t *testing.T) {
	for name, configuration := range map[string]string{
		"plain":    "[profile lab]\nregion = site\nendpoint_url = http://127.0.0.1:9000\n",
		"services": "[profile lab]\nregion = site\nservices = own\n[services own]\ns3 =\n  endpoint_url = http://127.0.0.1:9000\n",
		"nested":   "[profile lab]\nregion = site\ns3 =\n  max_queue_size = 9\n  endpoint_url = http://127.0.0.1:9000\n",
	} {
		t.Run(name, func(t *testing.T) {
			storagetest.FakeS3(t, nil).Set(t)
			useProfile(t, configuration)
			host, options, err := readSettings(t.Context())
			if err != nil || host != "127.0.0.1:9000" || options.Region != "site" || options.Secure {
				t.Errorf("got %q in %q, secure %v: %v", host, options.Region, options.Secure, err)
			}
			t.Setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:9001")
			if host, _, _ := readSettings(t.Context()); host != "127.0.0.1:9001" {
				t.Errorf("the variable lost to the profile: %q", host)
			}
		})
	}
}

func TestAMistypedProfileIsRefused(t *testing.T) {
	storagetest.FakeS3(t, nil).Set(t)
	useProfile(t, "[profile lab]\nendpoint_url = http://127.0.0.1:9000\n")
	storagetest.Variables{"AWS_PROFILE=lba", "AWS_ACCESS_KEY_ID=a", "AWS_SECRET_ACCESS_KEY=b"}.Set(t)
	if host, _, err := readSettings(t.Context()); err == nil || !strings.Contains(err.Error(), "lba") {
		t.Errorf("got %q, %v", host, err)
	}
}

func TestAProfilesRoleIsAssumedOnSite(t *testing.T) {
	var signedByRole atomic.Bool
	storagetest.FakeS3(t, func(w http.ResponseWriter, r *http.Request, healthy http.Handler) {
		if r.Method == http.MethodPost && r.FormValue("Action") == "AssumeRole" {
			fmt.Fprint(w, `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>role</AccessKeyId><SecretAccessKey>s</SecretAccessKey>`+
				`<SessionToken>t</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>`)
			return
		}
		signedByRole.Store(strings.Contains(r.Header.Get("Authorization"), "Credential=role/"))
		healthy.ServeHTTP(w, r)
	}).Set(t)
	useProfile(t, fmt.Sprintf("[profile lab]\nendpoint_url = %s\nca_bundle = %s\nregion = us-east-1\nrole_arn = arn:aws:iam::1:role/scans\nsource_profile = lab\n",
		os.Getenv("AWS_ENDPOINT_URL"), os.Getenv("AWS_CA_BUNDLE")))
	open(t)
	if !signedByRole.Load() {
		t.Error("the store was not asked with the role's keys")
	}
}
