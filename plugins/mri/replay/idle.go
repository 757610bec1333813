package replay

import (
	"slices"
	"sync"
	"time"

	"github.com/suffice-acq/suffice/plugins/mri/scan"
)

const (
	maxIdle  = 4
	idleTime = 30 * time.Second
)

// idleScans stay open for the next slice. To open an ISMRMRD or a compressed file is to go through all of it.
type idleScans struct {
	mutex sync.Mutex
	scans []idleScan // the oldest first
}

type idleScan struct {
	*scan.Scan
	version scan.Version
	expiry  *time.Timer // whoever stops it owns the scan
}

// open gives a scan that nobody else is using.
func (p *idleScans) open(version scan.Version, options scan.Options) (*scan.Scan, error) {
	p.mutex.Lock()
	for i, s := range slices.Backward(p.scans) {
		if s.version == version && s.expiry.Stop() {
			p.scans = slices.Delete(p.scans, i, i+1)
			p.mutex.Unlock()
			return s.Scan, nil
		}
	}
	p.mutex.Unlock()
	return scan.Open(version.Path, options)
}

func (p *idleScans) put(version scan.Version, s *scan.Scan) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.scans = append(p.scans, idleScan{s, version, time.AfterFunc(idleTime, func() { s.Close() })})
	if len(p.scans) > maxIdle {
		if p.scans[0].expiry.Stop() {
			p.scans[0].Close()
		}
		p.scans = slices.Delete(p.scans, 0, 1)
	}
}
