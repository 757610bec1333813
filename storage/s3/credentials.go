package s3

import (
	"context"
	"fmt"
	"os"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// findCredentials follows Amazon's chain of keys, profiles and roles. Roles are assumed at tokenService, if it is given.
func findCredentials(ctx context.Context, tokenService string) (*credentials.Credentials, error) {
	// Left to itself the chain ends by probing the cloud's metadata address, which elsewhere is a stranger's or a long wait.
	metadata := imds.ClientDisabled
	if os.Getenv("AWS_EC2_METADATA_DISABLED") == "false" {
		metadata = imds.ClientEnabled
	}
	loaded, err := config.LoadDefaultConfig(ctx,
		config.WithEC2IMDSClientEnableState(metadata), config.WithBaseEndpoint(tokenService), config.WithDefaultRegion("us-east-1"))
	if err != nil {
		return nil, unreadable(err)
	}
	keys := credentials.New(chain{loaded.Credentials})
	if _, err := keys.GetWithContext(nil); err != nil {
		return nil, fmt.Errorf("no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or an AWS_PROFILE whose login has not expired (%w)", err)
	}
	return keys, nil
}

// A chain is Amazon's provider of credentials as one of minio-go's.
type chain struct{ provider aws.CredentialsProvider }

func (c chain) Retrieve() (credentials.Value, error) {
	ctx, cancel := context.WithTimeout(context.Background(), openTimeout)
	defer cancel()
	keys, err := c.provider.Retrieve(ctx)
	return credentials.Value{
		AccessKeyID: keys.AccessKeyID, SecretAccessKey: keys.SecretAccessKey, SessionToken: keys.SessionToken, SignerType: credentials.SignatureV4,
	}, err
}

func (c chain) RetrieveWithCredContext(*credentials.CredContext) (credentials.Value, error) {
	return c.Retrieve()
}

// IsExpired leaves caching and renewal to Amazon's provider.
func (chain) IsExpired() bool { return true }
