// Package embedded runs a real Temporal server inside this process, on a SQLite file.
//
// It alone imports the server, which takes minutes to compile.
package embedded

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"

	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/membership/static"
	"go.temporal.io/server/common/primitives"
	"go.uber.org/fx"
)

const loopback = "127.0.0.1"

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
	ctx := context.Background()
	logger.stopping = new(atomic.Bool)
	address = hostPort(ports[len(ports)-1])
	settings := newConfig(database, address)
	if settings.ClusterMetadata, err = registerCluster(ctx, database, address); err != nil {
		return "", nil, err
	}
	hosts := map[primitives.ServiceName]static.Hosts{primitives.WorkerService: static.SingleLocalHost(address)} // required, and never called
	for i, service := range services {
		settings.Services[string(service.name)] = config.Service{RPC: config.RPC{GRPCPort: ports[i], BindOnIP: loopback}}
		hosts[service.name] = static.SingleLocalHost(hostPort(ports[i]))
	}
	if err := settings.Validate(); err != nil { // which also fills in defaults
		return "", nil, err
	}
	var apps []*fx.App
	for _, service := range services {
		apps = append(apps, service.assemble(settings, hosts, ownerOnly{owner}, logger))
	}
	stop = func() {
		logger.stopping.Store(true)
		for _, app := range slices.Backward(apps) {
			_ = app.Stop(ctx) // it may be killed at any moment without harm
		}
	}
	for _, app := range apps {
		if err := app.Start(ctx); err != nil {
			stop()
			return "", nil, err
		}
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
			NumHistoryShards: historyShards,
			DataStores:       map[string]config.DataStore{store: {SQL: database}},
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
