package ram_test

import (
	"errors"
	"testing"

	"github.com/suffice-acq/suffice/sdk/input"
	"github.com/suffice-acq/suffice/sdk/ram"
)

func TestOnlyWhatCannotFitIsRefused(t *testing.T) {
	if err := ram.Check(40 << 20); err != nil {
		t.Error(err)
	}
	if err := ram.Check(1 << 50); !errors.Is(err, ram.ErrShort) || !input.IsError(err) {
		t.Errorf("a petabyte gave %v", err)
	}
}
