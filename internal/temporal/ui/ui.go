// Package ui serves Temporal's own web UI, read-only, as a handler.
//
// Temporal's server for it listens by itself and admits anyone. A handler can be put behind a guard.
package ui

import (
	"context"
	"encoding/json"
	"io/fs"
	"net/http"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"github.com/temporalio/ui-server/v2/ui"
	"go.temporal.io/api/workflowservice/v1"
)

// The browser may load nothing from elsewhere, whatever the UI asks for.
const policy = "default-src 'self' 'unsafe-inline' data: blob:; frame-ancestors 'none'"

// Handler must be served at the root of its origin.
func Handler(ctx context.Context, temporal workflowservice.WorkflowServiceClient, namespace string) (http.Handler, error) {
	gateway := runtime.NewServeMux(
		runtime.WithMarshalerOption(runtime.MIMEWildcard, &runtime.JSONPb{}),
		runtime.WithUnescapingMode(runtime.UnescapingModeAllExceptReserved),
	)
	if err := workflowservice.RegisterWorkflowServiceHandlerClient(ctx, gateway, temporal); err != nil {
		return nil, err
	}
	assets, err := ui.Assets()
	if err == nil {
		assets, err = fs.Sub(assets, "local")
	}
	if err != nil {
		return nil, err
	}

	mux := http.NewServeMux()
	mux.Handle("GET /api/v1/", gateway)
	mux.HandleFunc("GET /api/v1/settings", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{
			"Auth": map[string]any{"Enabled": false}, "Codec": map[string]any{}, "DefaultNamespace": namespace,
			"DisableNewsFetch": true, "DisableWriteActions": true, "StartWorkflowDisabled": true, "HideWorkflowQueryErrors": true,
		})
	})
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		if info, err := fs.Stat(assets, name); err != nil || info.IsDir() {
			name = "index.html" // the UI does its own routing
		}
		w.Header().Set("Content-Security-Policy", policy)
		http.ServeFileFS(w, r, assets, name)
	})
	return mux, nil
}
