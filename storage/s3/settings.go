package s3

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/minio/minio-go/v7"
	"gopkg.in/ini.v1"
)

const amazon = "https://s3.amazonaws.com"

// settings are what Amazon's own tools would read: the variables, and after them the profile in the shared files.
type settings struct {
	variables config.EnvConfig
	profile   config.SharedConfig
}

// readSettings gives the server's host and port, and how to talk to it.
func readSettings(ctx context.Context) (host string, options minio.Options, err error) {
	s, err := loadSettings(ctx)
	if err != nil {
		return "", options, err
	}
	onSite := cmp.Or(s.endpoint(ctx, "S3"), s.nestedEndpoint())
	endpoint, err := parseEndpoint(cmp.Or(onSite, amazon))
	if err != nil {
		return "", options, err
	}
	options.Secure = endpoint.Scheme == "https"
	options.Region = cmp.Or(s.variables.Region, s.profile.Region)
	options.Transport, err = newTransport(options.Secure, cmp.Or(s.variables.CustomCABundle, s.profile.CustomCABundle))
	if err != nil {
		return "", options, err
	}
	// A role of an on-site server is asked of that server, never of Amazon.
	options.Creds, err = findCredentials(ctx, cmp.Or(s.endpoint(ctx, "STS"), onSite))
	return endpoint.Host, options, err
}

func loadSettings(ctx context.Context) (s settings, err error) {
	if s.variables, err = config.NewEnvConfig(); err != nil {
		return s, unreadable(err)
	}
	named := s.variables.SharedConfigProfile
	s.profile, err = config.LoadSharedConfigProfile(ctx, cmp.Or(named, "default"), func(files *config.LoadSharedConfigOptions) {
		files.ConfigFiles = []string{s.configFile()}
		files.CredentialsFiles = []string{cmp.Or(s.variables.SharedCredentialsFile, config.DefaultSharedCredentialsFilename())}
	})
	// A profile that is named and missing must not fall back to Amazon's endpoint.
	needsNone := named == "" && errors.As(err, new(config.SharedConfigProfileNotExistError))
	if err != nil && !needsNone {
		return s, unreadable(err)
	}
	return s, nil
}

func unreadable(err error) error {
	return fmt.Errorf("reading the AWS_* variables and the profile: %w", err)
}

func (s settings) configFile() string {
	return cmp.Or(s.variables.SharedConfigFile, config.DefaultSharedConfigFilename())
}

// endpoint is the URL that the user gave for a service, in Amazon's order of precedence, or empty.
func (s settings) endpoint(ctx context.Context, service string) string {
	fromVariable, _, _ := s.variables.GetServiceBaseEndpoint(ctx, service) // neither can fail
	fromProfile, _, _ := s.profile.GetServiceBaseEndpoint(ctx, service)
	return cmp.Or(fromVariable, s.variables.BaseEndpoint, fromProfile, s.profile.BaseEndpoint)
}

// nestedEndpoint is an endpoint_url indented under the profile's "s3 =". Many vendors' guides write it there, for a
// plugin of Amazon's command line. Amazon's library passes over it, and would go to Amazon.
func (s settings) nestedEndpoint() string {
	file, err := ini.LoadSources(ini.LoadOptions{AllowNestedValues: true, SkipUnrecognizableLines: true}, s.configFile())
	if err != nil {
		return ""
	}
	for _, section := range []string{"profile " + s.profile.Profile, s.profile.Profile} {
		for _, line := range file.Section(section).Key("s3").NestedValues() {
			name, value, _ := strings.Cut(line, "=")
			if strings.TrimSpace(name) == "endpoint_url" {
				return strings.TrimSpace(value)
			}
		}
	}
	return ""
}

func parseEndpoint(text string) (*url.URL, error) {
	malformed := errors.New("AWS_ENDPOINT_URL, or the profile's endpoint_url, must be of the form https://host:port or http://host:port")
	endpoint, err := url.Parse(text)
	if err != nil {
		return nil, malformed
	}
	isWeb := endpoint.Scheme == "http" || endpoint.Scheme == "https"
	if !isWeb || endpoint.Host == "" || strings.Trim(endpoint.Path, "/") != "" {
		return nil, malformed
	}
	return endpoint, nil
}

func newTransport(secure bool, bundle string) (*http.Transport, error) {
	transport, err := minio.DefaultTransport(secure)
	if err != nil || !secure || bundle == "" {
		return transport, err
	}
	pem, err := os.ReadFile(bundle)
	if err != nil {
		return nil, unreadable(err)
	}
	transport.TLSClientConfig.RootCAs = x509.NewCertPool()
	transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(pem) // findCredentials refuses a file that holds none
	return transport, nil
}
