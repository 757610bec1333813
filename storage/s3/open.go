// Package s3 keeps a store in a bucket of Amazon S3, or of a server that speaks its protocol.
//
// It is set up like Amazon's own tools, by the AWS_* variables and the profile in the shared files. Requests go to Amazon
// only if neither names an endpoint, and to an instance's metadata address only if AWS_EC2_METADATA_DISABLED is false.
package s3

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"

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
	if strings.HasSuffix(bucket, "--x-s3") {
		return nil, input.Errorf("the store %s is in a directory bucket, which lists keys in no order; use a general purpose bucket", location)
	}
	if prefix != "" {
		prefix += "/"
	}
	host, options, err := readSettings(ctx)
	if err != nil {
		return nil, input.Errorf("opening the store %s: %w", location, err)
	}
	s := &Store{bucket: bucket, prefix: prefix, place: location + " at " + host}
	if options.Region, err = s.findRegion(ctx, host, options); err == nil {
		s.client.Client, err = minio.New(host, &options) // it tries ten times over some seconds, as after "503 SlowDown"
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), s.explain(err))
	}
	return s, nil
}

// findRegion lists the store. Like Amazon's tools, it believes the server rather than AWS_REGION about where the bucket is.
func (s *Store) findRegion(ctx context.Context, host string, options minio.Options) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	options.MaxRetries = 3 // so that a mistake is reported with its cause, and soon
	list := func() (string, error) {
		client, err := minio.New(host, &options)
		if err != nil {
			return "", err
		}
		for object := range client.ListObjectsIter(ctx, s.bucket, minio.ListObjectsOptions{Prefix: s.prefix, MaxKeys: 1}) {
			err = object.Err
			break
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return "", err
		}
		return client.GetBucketLocation(ctx, s.bucket) // it knows by now
	}
	region, err := list()
	if told := minio.ToErrorResponse(err).Region; told != "" && told != options.Region {
		options.Region = told
		return list()
	}
	return region, err
}

// explain says why a store could not be opened, and what to do.
func (s *Store) explain(err error) error {
	switch response := minio.ToErrorResponse(err); {
	case response.Code == minio.NoSuchBucket:
		return input.Errorf("the store %s has no bucket %q; create it, or correct --store", s.place, s.bucket)
	case response.Code == "RequestTimeTooSkewed":
		return input.Errorf("the store %s refuses requests from this machine, whose clock is wrong; set it", s.place)
	case response.StatusCode == http.StatusForbidden || response.StatusCode == http.StatusUnauthorized:
		return input.Errorf("the store %s refused the credentials (%s); check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, which need %s", s.place, response.Code, rights)
	case errors.As(err, new(x509.UnknownAuthorityError)):
		return input.Errorf("the store %s has a certificate from an unknown authority; name that authority's file in AWS_CA_BUNDLE", s.place)
	case errors.Is(err, context.DeadlineExceeded):
		err = errSilent
	}
	return input.Errorf("cannot reach the store %s: %w; check that it is running, and AWS_ENDPOINT_URL", s.place, err)
}
