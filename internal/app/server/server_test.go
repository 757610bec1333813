package server

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

// The API as a whole is tested on a real server, in the package system.

func TestRootsConfineCallers(t *testing.T) {
	top := fixture.Must(filepath.EvalSymlinks(t.TempDir()))
	at := func(name string) string { return filepath.Join(top, name) }
	for _, file := range []string{"data/scans/a", "data/leaky/a", "data-private/a", "more/b"} {
		fixture.Must(0, os.MkdirAll(filepath.Dir(at(file)), 0o700))
		fixture.Must(0, os.WriteFile(at(file), nil, 0o600))
	}
	for link, target := range map[string]string{
		"alias": "data", "data/scans/loop": "data/scans", "data/near": "more/b", "data/far": "data-private", "data/leaky/b": "data-private/a",
	} {
		if err := os.Symlink(at(target), at(link)); err != nil {
			t.Skip(err)
		}
	}
	r := fixture.Must(newRoots([]string{at("alias"), at("more")}))
	for name, want := range map[string]string{
		"scans/a": at("data/scans/a"), "scans": at("data/scans"), at("alias/scans/a"): at("data/scans/a"), "b": at("more/b"), "near": at("more/b"),
		"far": "", "far/a": "", "leaky": "", "../data-private/a": "", at("data-private/a"): "", "..": "", "missing": "", "a\x00": "",
	} {
		if got, err := r.find(name); got != want || (err == nil) != (want != "") {
			t.Errorf("find(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
	for recording, want := range map[string]bool{at("alias/scans/a"): true, at("data-private/a"): false, at("data/far/a"): false, "scans/a": false} {
		if (&Server{roots: r}).shows(recording) != want || new(Server).shows(recording) {
			t.Errorf("shows(%q) is not %v, or is true without any root", recording, want)
		}
	}
	one := fixture.Must(newRoots([]string{at("alias")}))
	for typed, want := range map[string][]string{
		"": {"leaky/", "scans/"}, "SC": {"scans/"}, "scans/": {"", "scans/a", "scans/loop/"}, "scans/a": {"", "scans/a", "scans/loop/"},
		"leaky/": {"", "leaky/a"}, "far/": nil, "../": nil, at("data-private") + "/": nil, "scans/a/": nil,
	} {
		var got []string
		for _, entry := range one.list(typed).Entries {
			got = append(got, entry.Path)
		}
		if !slices.Equal(got, want) {
			t.Errorf("list(%q) = %q; want %q", typed, got, want)
		}
	}
}

func TestARenewedCertificateIsServed(t *testing.T) {
	file := filepath.Join(t.TempDir(), "pair.pem")
	renew := func() []byte {
		public, private, _ := ed25519.GenerateKey(nil)
		certificate := fixture.Must(x509.CreateCertificate(rand.Reader, new(x509.Certificate), new(x509.Certificate), public, private))
		fixture.Must(0, os.WriteFile(file, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
			pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: fixture.Must(x509.MarshalPKCS8PrivateKey(private))})...), 0o600))
		return certificate
	}
	renew()
	config := fixture.Must(renewingTLS(file, file))
	renewed := renew()
	for _, when := range []string{"after a renewal", "while the file is half written"} {
		if !slices.Equal(fixture.Must(config.GetCertificate(nil)).Certificate[0], renewed) {
			t.Errorf("%s another certificate is served", when)
		}
		fixture.Must(0, os.Truncate(file, 100))
	}
}

func TestKnownHost(t *testing.T) {
	for host, want := range map[string]bool{
		"127.0.0.1:8642": true, "[::1]:8642": true, "LOCALHOST": true, "localhost.other.example": false, "127.0.0.1.other.example:80": false,
	} {
		if knownHost(host, []string{"localhost"}) != want {
			t.Errorf("knownHost(%q) is not %v", host, want)
		}
	}
}
