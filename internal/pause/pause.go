// Package pause waits in a way that can be cancelled.
package pause

import (
	"context"
	"time"
)

// For returns nil after d, or the context's error if that ends first.
func For(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
