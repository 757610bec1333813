package embedded

import (
	"context"
	"errors"

	"github.com/google/uuid"
	"go.temporal.io/api/serviceerror"
	stored "go.temporal.io/server/api/persistence/v1"
	"go.temporal.io/server/common/cluster"
	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/log"
	"go.temporal.io/server/common/metrics"
	"go.temporal.io/server/common/persistence"
	"go.temporal.io/server/common/persistence/serialization"
	"go.temporal.io/server/common/persistence/sql"
	"go.temporal.io/server/common/resolver"
)

// These are stored in the database, so they can never change.
const (
	clusterName       = "suffice"
	historyShards     = 1
	failoverIncrement = 10
)

// registerCluster writes the server's address into the record of its cluster, which it makes if the database is new.
func registerCluster(ctx context.Context, database *config.SQL, address string) (*cluster.Config, error) {
	logger, serializer := log.NewNoopLogger(), serialization.NewSerializer()
	stores := sql.NewFactory(*database, resolver.NewNoopResolver(), clusterName, logger, metrics.NoopMetricsHandler, serializer)
	defer stores.Close()
	store, err := stores.NewClusterMetadataStore()
	if err != nil {
		return nil, err
	}
	clusters := persistence.NewClusterMetadataManagerImpl(store, serializer, clusterName, logger)
	defer clusters.Close()

	record, err := clusters.GetCurrentClusterMetadata(ctx)
	if errors.As(err, new(*serviceerror.NotFound)) {
		record, err = &persistence.GetClusterMetadataResponse{ClusterMetadata: newCluster()}, nil
	}
	if err != nil {
		return nil, err
	}
	record.ClusterAddress = address
	_, err = clusters.SaveClusterMetadata(ctx, &persistence.SaveClusterMetadataRequest{ClusterMetadata: record.ClusterMetadata, Version: record.Version})
	if err != nil {
		return nil, err
	}
	if record, err = clusters.GetCurrentClusterMetadata(ctx); err != nil { // with its new version
		return nil, err
	}
	return &cluster.Config{
		FailoverVersionIncrement: failoverIncrement,
		MasterClusterName:        clusterName,
		CurrentClusterName:       clusterName,
		ClusterInformation:       map[string]cluster.ClusterInformation{clusterName: *cluster.ClusterInformationFromDB(record)},
	}, nil
}

func newCluster() *stored.ClusterMetadata {
	return &stored.ClusterMetadata{
		ClusterName:              clusterName,
		ClusterId:                uuid.NewString(),
		HistoryShardCount:        historyShards,
		FailoverVersionIncrement: failoverIncrement,
		InitialFailoverVersion:   1,
		IsConnectionEnabled:      true,
	}
}
