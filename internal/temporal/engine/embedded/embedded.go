// Package embedded runs a real Temporal server inside this process, on a SQLite file.
//
// It alone imports the server, which takes minutes to compile.
package embedded

import (
	"crypto/tls"
	"fmt"
	"net"
	"path/filepath"
	"strconv"
	"sync/atomic"

	"go.temporal.io/server/common/authorization"
	"go.temporal.io/server/common/cluster"
	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/membership/static"
	"go.temporal.io/server/common/metrics"
	"go.temporal.io/server/common/primitives"
	"go.temporal.io/server/temporal"
)

const (
	loopback    = "127.0.0.1"
	clusterName = "suffice" // it is stored in the database, so it can never change
)

// Temporal's fourth service, its own worker, runs only features that suffice does not use.
var services = []primitives.ServiceName{primitives.FrontendService, primitives.HistoryService, primitives.MatchingService}

// Start is an [engine.Starter].
func Start(folder string, owner *tls.Config) (address string, stop func(), err error) {
	database, err := openDatabase(filepath.Join(folder, databaseName))
	if err != nil {
		return "", nil, err
	}
	logger, err := openLog(filepath.Join(folder, "temporal.log"))
	if err != nil {
		return "", nil, err
	}
	// The server takes port numbers, not listeners, and another program may take a free port first.
	for range 5 {
		var ports []int
		if ports, err = freePorts(len(services)); err != nil {
			break
		}
		if address, stop, err = start(database, ports, owner, logger); err == nil {
			break
		}
	}
	return address, stop, err
}

func start(database *config.SQL, ports []int, owner *tls.Config, logger serverLog) (address string, stop func(), err error) {
	defer recoverFatal(&err)
	logger.stopping = new(atomic.Bool)
	address = hostPort(ports[0])
	settings := newConfig(database, address)
	hosts := map[primitives.ServiceName]static.Hosts{primitives.WorkerService: static.SingleLocalHost(address)} // required, and never called
	var names []string
	for i, service := range services {
		names = append(names, string(service))
		settings.Services[string(service)] = config.Service{RPC: config.RPC{GRPCPort: ports[i], BindOnIP: loopback}}
		hosts[service] = static.SingleLocalHost(hostPort(ports[i]))
	}
	server, err := temporal.NewServer(
		temporal.WithConfig(settings),
		temporal.ForServices(names),
		temporal.WithStaticHosts(hosts), // gossip would wait most of a minute for the hosts of a killed server
		temporal.WithDynamicConfigClient(tuning()),
		temporal.WithLogger(logger),
		temporal.WithCustomMetricsHandler(metrics.NoopMetricsHandler),
		temporal.WithTLSConfigFactory(ownerOnly{owner}),
		temporal.WithAuthorizer(authorization.NewNoopAuthorizer()), // TLS has admitted only the owner
	)
	if err != nil {
		return "", nil, err
	}
	stop = func() {
		logger.stopping.Store(true)
		_ = server.Stop() // it may be killed at any moment without harm
	}
	if err := server.Start(); err != nil {
		stop()
		return "", nil, err
	}
	return address, stop, nil
}

func newConfig(database *config.SQL, address string) *config.Config {
	const store = "sqlite"
	return &config.Config{
		Global: config.Global{Membership: config.Membership{BroadcastAddress: loopback}},
		Persistence: config.Persistence{
			DefaultStore:     store,
			VisibilityStore:  store,
			NumHistoryShards: 1,
			DataStores:       map[string]config.DataStore{store: {SQL: database}},
		},
		ClusterMetadata: &cluster.Config{
			FailoverVersionIncrement: 10,
			MasterClusterName:        clusterName,
			CurrentClusterName:       clusterName,
			ClusterInformation: map[string]cluster.ClusterInformation{
				clusterName: {Enabled: true, InitialFailoverVersion: 1, RPCAddress: address},
			},
		},
		DCRedirectionPolicy: config.DCRedirectionPolicy{Policy: "noop"},
		PublicClient:        config.PublicClient{HostPort: address},
		Services:            map[string]config.Service{},
	}
}

func hostPort(port int) string { return net.JoinHostPort(loopback, strconv.Itoa(port)) }

func freePorts(n int) (ports []int, err error) {
	for range n {
		listener, err := net.Listen("tcp", hostPort(0))
		if err != nil {
			return nil, fmt.Errorf("finding a free port: %w", err)
		}
		defer listener.Close()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}
