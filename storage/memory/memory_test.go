package memory_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/suffice-acq/suffice/storage"
	"github.com/suffice-acq/suffice/storage/memory"
	"github.com/suffice-acq/suffice/storage/storagetest"
)

func TestContract(t *testing.T) {
	storagetest.Run(t, func(*testing.T) storage.Store { return memory.New() })
}

func Example() {
	ctx, store := context.Background(), memory.New()
	fmt.Println(store.Create(ctx, "runs/a", []byte("first")))
	fmt.Println(store.Create(ctx, "runs/a", []byte("second")))
	// Output:
	// <nil>
	// runs/a: already in the store
}
