package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/suffice-acq/suffice/internal/pause"
)

// A suspended process keeps its lock and its port, so nobody can take its place. All that others can do is say so.

func (h *home) hostFile() string { return filepath.Join(h.folder, "host") }

// isSilent reports whether the host has published its address, and does not even answer a handshake there.
func (h *home) isSilent(ctx context.Context) bool {
	if h.isHost() {
		return false
	}
	conn, err := h.dialHost(ctx)
	if err == nil {
		_ = conn.Close()
	}
	return errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil
}

func (h *home) silence() error {
	pid, _ := os.ReadFile(h.hostFile())
	return fmt.Errorf("the suffice command that hosts this home's engine, process %s, does not answer and may be suspended; "+
		"resume it (fg, or kill -CONT %[1]s) or end it (kill -KILL %[1]s), and nothing is lost", pid)
}

// awaitAnswer gives up on a host that stays silent for longer than any load explains.
func (h *home) awaitAnswer(ctx context.Context) error {
	const attempts = 2
	for range attempts {
		if !h.isSilent(ctx) {
			return nil
		}
	}
	return h.silence()
}

// reportSilence says, until ctx ends, whenever this process is kept waiting by a silent host.
func (h *home) reportSilence(ctx context.Context, notices io.Writer) {
	reported := false
	for pause.For(ctx, 2*time.Second) == nil {
		silent := h.isSilent(ctx)
		if silent && !reported {
			fmt.Fprintf(notices, "Waiting: %v.\n", h.silence())
		}
		reported = silent
	}
}
