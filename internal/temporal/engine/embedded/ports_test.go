package embedded

import (
	"crypto/tls"
	"net"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

func TestATakenPortIsAnErrorAndNoObstacleToTheNextStart(t *testing.T) {
	folder := t.TempDir()
	database, logger := fixture.Must(openDatabase(filepath.Join(folder, databaseName))), fixture.Must(openLog(filepath.Join(folder, "log")))
	for taken := range services {
		var ports []int
		for _, port := range fixture.FreePorts(t, len(services)) {
			ports = append(ports, fixture.Must(strconv.Atoi(port)))
		}
		defer fixture.Must(net.Listen("tcp", hostPort(ports[taken]))).Close()
		if _, _, err := start(database, ports, new(tls.Config), logger); err == nil {
			t.Fatalf("the server started without the port of %s", services[taken].name)
		}
	}
	_, stop, err := Start(folder, new(tls.Config))
	if err != nil {
		t.Fatal(err)
	}
	stop() // before its services have begun to serve
}
