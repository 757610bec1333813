package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"

	"github.com/suffice-acq/suffice/sdk/input"
)

const connectTimeout = 5 * time.Second

func connectOutside(ctx context.Context, options Options, logger log.Logger) (*Engine, error) {
	settings, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		return nil, input.Errorf("reading the TEMPORAL_* settings: %w", err)
	}
	settings.HostPort, settings.Logger = options.Address, logger
	settings.Namespace = cmp.Or(options.Namespace, settings.Namespace, client.DefaultNamespace)

	attempt, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	c, err := client.DialContext(attempt, settings)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), explain(settings, err))
	}
	if _, err := c.WorkflowService().DescribeNamespace(attempt, &workflowservice.DescribeNamespaceRequest{Namespace: settings.Namespace}); err != nil {
		c.Close()
		return nil, cmp.Or(ctx.Err(), explain(settings, err))
	}
	return &Engine{Client: c, Namespace: settings.Namespace}, nil
}

func explain(settings client.Options, err error) error {
	if errors.As(err, new(*serviceerror.NamespaceNotFound)) {
		return input.Errorf("the Temporal server at %s has no namespace %q; create it, or set TEMPORAL_NAMESPACE", settings.HostPort, settings.Namespace)
	}
	return input.Errorf("cannot use the Temporal server at %s: %w; check --temporal, that the server is running, and TEMPORAL_TLS and TEMPORAL_API_KEY if it needs them", settings.HostPort, err)
}
