// Package s3 keeps a store in a bucket of Amazon S3, or of a server that speaks its protocol.
//
// It is set up by the variables of Amazon's own tools: AWS_ENDPOINT_URL_S3 or AWS_ENDPOINT_URL, AWS_REGION or
// AWS_DEFAULT_REGION, AWS_CA_BUNDLE, AWS_ACCESS_KEY_ID with AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN, and
// AWS_SHARED_CREDENTIALS_FILE with AWS_PROFILE. It takes a role's credentials only where a variable says that there is one.
package s3

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/storage"
)

// Scheme starts the location of a store in S3.
const Scheme = "s3://"

const openTimeout = 5 * time.Second

// Open returns the store at s3://bucket/prefix, once it has seen that the bucket can be read.
func Open(ctx context.Context, location string) (*Store, error) {
	rest, isS3 := strings.CutPrefix(location, Scheme)
	bucket, prefix, _ := strings.Cut(strings.TrimRight(rest, "/"), "/")
	if !isS3 || bucket == "" || prefix != "" && storage.CheckKey(prefix) != nil {
		return nil, input.Errorf(`the store %q is not of the form s3://bucket/prefix, in letters, digits and "._-@="`, location)
	}
	if prefix != "" {
		prefix += "/"
	}
	client, err := newClient()
	if err != nil {
		return nil, input.Errorf("opening the store %s: %w", location, err)
	}
	s := &Store{client: minio.Core{Client: client}, bucket: bucket, prefix: prefix, place: location + " at " + client.EndpointURL().Host}

	probe, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	for object := range client.ListObjectsIter(probe, bucket, minio.ListObjectsOptions{Prefix: prefix, MaxKeys: 1}) {
		err = object.Err
		break
	}
	if err = cmp.Or(err, probe.Err()); err != nil {
		return nil, cmp.Or(ctx.Err(), s.explain(err))
	}
	return s, nil
}

// explain says why a store could not be opened, and what to do.
func (s *Store) explain(err error) error {
	switch response := minio.ToErrorResponse(err); {
	case response.Code == minio.NoSuchBucket:
		return input.Errorf("the store %s has no bucket %q; create it, or correct --store", s.place, s.bucket)
	case response.StatusCode == http.StatusForbidden || response.StatusCode == http.StatusUnauthorized:
		return input.Errorf("the store %s refused the credentials (%s); check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and their rights to the bucket", s.place, response.Code)
	case errors.As(err, new(x509.UnknownAuthorityError)):
		return input.Errorf("the store %s has a certificate from an unknown authority; name that authority's file in AWS_CA_BUNDLE", s.place)
	case errors.Is(err, context.DeadlineExceeded):
		err = errSilent
	}
	return input.Errorf("cannot reach the store %s: %w; check that it is running, and AWS_ENDPOINT_URL", s.place, err)
}

func newClient() (*minio.Client, error) {
	endpoint, err := url.Parse(cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), "https://s3.amazonaws.com"))
	if err != nil || endpoint.Host == "" || strings.Trim(endpoint.Path, "/") != "" || endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, errors.New("AWS_ENDPOINT_URL must be of the form https://host:port or http://host:port")
	}
	secure := endpoint.Scheme == "https"
	transport, err := newTransport(secure)
	if err != nil {
		return nil, err
	}
	keys, err := findCredentials()
	if err != nil {
		return nil, err
	}
	return minio.New(endpoint.Host, &minio.Options{
		Creds:      keys,
		Secure:     secure,
		Transport:  transport,
		Region:     cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
		MaxRetries: 3,
	})
}

func newTransport(secure bool) (*http.Transport, error) {
	transport, err := minio.DefaultTransport(secure)
	bundle := os.Getenv("AWS_CA_BUNDLE")
	if err != nil || !secure || bundle == "" {
		return transport, err
	}
	pem, err := os.ReadFile(bundle)
	transport.TLSClientConfig.RootCAs = x509.NewCertPool()
	if err == nil && !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(pem) {
		err = errors.New("AWS_CA_BUNDLE names a file with no PEM certificate")
	}
	return transport, err
}

func findCredentials() (*credentials.Credentials, error) {
	providers := []credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}
	// Left to itself the role provider probes the cloud's metadata address, which elsewhere is a stranger's or a long wait.
	role := cmp.Or(os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE"), os.Getenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"), os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI"))
	if role != "" || os.Getenv("AWS_EC2_METADATA_DISABLED") == "false" {
		providers = append(providers, &credentials.IAM{Client: &http.Client{Timeout: openTimeout}})
	}
	keys := credentials.NewChainCredentials(providers)
	if value, err := keys.GetWithContext(nil); err != nil || value.AccessKeyID == "" {
		return nil, errors.New("no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE")
	}
	return keys, nil
}
