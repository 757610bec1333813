package registry

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/suffice-acq/suffice/sdk/plugin"
)

// spool is where instruments keep their journals, each under its run's token, until the run has stored what they hold.
func (r *Registry) spool() string { return filepath.Join(filepath.Dir(r.cacheDir), "spool") }

func (r *Registry) spoolVariable() string { return plugin.SpoolVariable + "=" + r.spool() }

// ClearSpool removes what an instrument on this machine has kept for a run.
func (r *Registry) ClearSpool(token string) error {
	stem := filepath.Join(r.spool(), token)
	return errors.Join(os.RemoveAll(stem+plugin.JournalSuffix), os.RemoveAll(stem+".mrd"))
}
