package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/storage"
	"github.com/suffice-acq/suffice/storage/dir"
)

// shortestToken holds on loopback too, where other users of the machine, or a proxy's callers, can guess without limit.
const shortestToken = 16

// findToken returns the given token, or else that in the home's file, which it makes if need be.
func findToken(ctx context.Context, given, home string) (token, file string, err error) {
	if token = strings.TrimSpace(given); token == "" {
		const name = "token"
		files, err := dir.Open(home)
		if err != nil {
			return "", "", err
		}
		text, err := storage.GetOrCreate(ctx, files, name, func() ([]byte, error) { return []byte(rand.Text() + "\n"), nil })
		if err != nil {
			return "", "", err
		}
		token, file = strings.TrimSpace(string(text)), filepath.Join(home, name)
	}
	if len(token) < shortestToken {
		err = input.Errorf("the token in %s must have at least %d characters; remove it to have one made", cmp.Or(file, "SUFFICE_TOKEN"), shortestToken)
	}
	return token, file, err
}

// renewingTLS reads the files for each connection, so a renewed certificate needs no restart. While the two do not match,
// as between their writes, the last pair that did serves.
func renewingTLS(certificate, key string) (*tls.Config, error) {
	var latest atomic.Pointer[tls.Certificate]
	load := func() error {
		pair, err := tls.LoadX509KeyPair(certificate, key)
		if err == nil {
			latest.Store(&pair)
		}
		return err
	}
	return &tls.Config{NextProtos: []string{"h2", "http/1.1"}, GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		_ = load()
		return latest.Load(), nil
	}}, load()
}
