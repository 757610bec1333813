package embedded

import (
	otellog "go.opentelemetry.io/otel/log"
	"go.opentelemetry.io/otel/trace"
	"go.temporal.io/server/chasm"
	"go.temporal.io/server/client"
	"go.temporal.io/server/common/archiver/provider"
	"go.temporal.io/server/common/authorization"
	"go.temporal.io/server/common/cluster"
	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/dynamicconfig"
	"go.temporal.io/server/common/log"
	"go.temporal.io/server/common/membership/static"
	"go.temporal.io/server/common/metrics"
	persistence "go.temporal.io/server/common/persistence/client"
	"go.temporal.io/server/common/persistence/visibility"
	elasticsearch "go.temporal.io/server/common/persistence/visibility/store/elasticsearch/client"
	"go.temporal.io/server/common/primitives"
	"go.temporal.io/server/common/resolver"
	"go.temporal.io/server/common/resource"
	"go.temporal.io/server/common/rpc/auth"
	"go.temporal.io/server/common/rpc/encryption"
	"go.temporal.io/server/common/searchattribute"
	"go.temporal.io/server/common/telemetry"
	"go.temporal.io/server/common/wideevents"
	"go.temporal.io/server/service/frontend"
	"go.temporal.io/server/service/history"
	"go.temporal.io/server/service/history/replication"
	"go.temporal.io/server/service/history/tasks"
	"go.temporal.io/server/service/matching"
	"go.uber.org/fx"
	"google.golang.org/grpc"
)

// A service is one of those that make a Temporal server.
type service struct {
	name   primitives.ServiceName
	module fx.Option
}

// services are in the order in which they start. The last is the one that clients call.
//
// Temporal's own package "temporal" would assemble them too, but it links a fourth service, a worker for features that
// suffice does not use, and with it the clients of Kubernetes and of several clouds: 400 packages, and a third of the program.
var services = []service{
	{primitives.MatchingService, matching.Module},
	{primitives.HistoryService, fx.Options(history.QueueModule, history.Module, replication.Module)},
	{primitives.FrontendService, fx.Options(frontend.Module, fx.Supply([]grpc.UnaryServerInterceptor(nil)))},
}

// inputs are what a service expects of the program around it. If a newer Temporal needs another, fx names it at the start.
type inputs struct {
	fx.Out

	Name            primitives.ServiceName
	Config          *config.Config
	Persistence     config.Persistence
	Cluster         *cluster.Config
	Tuning          dynamicconfig.Client
	TLS             encryption.TLSConfigProvider
	Authorizer      authorization.Authorizer
	Clients         client.FactoryProvider
	Resolver        resolver.ServiceResolver
	TaskCategories  tasks.TaskCategoryRegistry
	Logger          log.Logger
	Events          otellog.Logger
	Metrics         metrics.Handler
	Tracer          trace.TracerProvider
	NamespaceLogger resource.NamespaceLogger

	// These are ways to extend a server, and stay nil.
	DataStores          persistence.AbstractDataStoreFactory
	VisibilityStores    visibility.VisibilityStoreFactory
	HistoryArchivers    provider.CustomHistoryArchiverFactory
	VisibilityArchivers provider.CustomVisibilityArchiverFactory
	Elasticsearch       elasticsearch.Client
	SearchAttributes    searchattribute.Mapper
	Claims              authorization.ClaimMapper
	Audience            authorization.JWTAudienceMapper
	Tokens              auth.TokenProvider
	StreamInterceptors  []grpc.StreamServerInterceptor
	ServerTracing       telemetry.ServerStatsHandler
	ClientTracing       telemetry.ClientStatsHandler
}

// assemble returns the service, listening and ready to start.
func (s service) assemble(settings *config.Config, hosts map[primitives.ServiceName]static.Hosts, tls ownerOnly, logger log.Logger) *fx.App {
	given := inputs{
		Name:           s.name,
		Config:         settings,
		Persistence:    settings.Persistence,
		Cluster:        settings.ClusterMetadata,
		Tuning:         tuning(),
		TLS:            tls,
		Authorizer:     authorization.NewNoopAuthorizer(), // TLS has admitted only the owner
		Clients:        client.NewFactoryProvider(),
		Resolver:       resolver.NewNoopResolver(),
		TaskCategories: tasks.NewDefaultTaskCategoryRegistry(),
		Logger:         logger,
		Events:         wideevents.NoopLogger(),
		Metrics:        metrics.NoopMetricsHandler,
		Tracer:         telemetry.NoopTracerProvider,
	}
	return fx.New(
		fx.NopLogger,
		fx.Provide(func() inputs { return given }),
		fx.Provide(resource.DefaultSnTaggedLoggerProvider, persistence.FactoryProvider, metrics.NewServerStatsHandler),
		resource.DefaultOptions,
		static.MembershipModule(hosts), // gossip would wait most of a minute for the hosts of a killed server
		chasm.Module,
		s.module,
	)
}
