package engine

import (
	"net"
	"os"
	"strings"
	"testing"

	"github.com/suffice-acq/suffice/internal/testing/fixture"
)

// A port that nobody accepts on behaves like that of a suspended process.
func TestASuspendedHostIsToldFromOneThatHasEnded(t *testing.T) {
	h := fixture.Must(openHome(t.Context(), Options{Home: t.TempDir()}))
	defer h.close()
	port := fixture.Must(net.Listen("tcp", "127.0.0.1:0"))
	fixture.Must(0, os.WriteFile(h.addressFile(), []byte(port.Addr().String()), 0o600))
	fixture.Must(0, os.WriteFile(h.hostFile(), []byte("4242"), 0o600))
	if !h.isSilent(t.Context()) || !strings.Contains(h.silence().Error(), "kill -CONT 4242") {
		t.Errorf("a host that does not answer goes unnoticed, or gives %q", h.silence())
	}
	fixture.Must(0, port.Close())
	if err := h.awaitAnswer(t.Context()); err != nil {
		t.Errorf("one that has ended gives %v", err)
	}
}
