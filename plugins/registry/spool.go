package registry

import (
	"os"
	"path/filepath"
)

// spool is where a live instrument keeps what it has received, under its run's token, until the run has stored it.
func (r *Registry) spool() string { return filepath.Join(filepath.Dir(r.cacheDir), "spool") }

// ClearSpool removes what an instrument on this machine has kept for a run.
func (r *Registry) ClearSpool(token string) error {
	return os.RemoveAll(filepath.Join(r.spool(), token+".mrd"))
}
