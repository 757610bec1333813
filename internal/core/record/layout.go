package record

import (
	"fmt"
	"regexp"

	"github.com/suffice-acq/suffice/sdk/conformal"
	"github.com/suffice-acq/suffice/sdk/input"
)

// The top-level keys. The registry of plugins has "plugins/".
const (
	identityKey       = "store.json"
	sharedPrefix      = "blobs/"
	cachePrefix       = "cache/"
	calibrationPrefix = "calibrations/"
	protocolPrefix    = "protocols/"
	runPrefix         = "runs/"
	indexPrefix       = "index/"
	evaluationPrefix  = "evaluations/"
	monitorPrefix     = "monitor/"
)

var idForm = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9._-]{0,98}[A-Za-z0-9_-])?$`)

// CheckID refuses what cannot be the ID of a run or a calibration.
func CheckID(id string) error {
	if !idForm.MatchString(id) {
		return input.Errorf("%.120q cannot be an ID: use up to 100 letters, digits, dots, hyphens and underscores, starting with a letter or digit", id)
	}
	return nil
}

// Shared holds the blobs that calibrations share.
func (r Records) Shared() BlobStore { return BlobStore{r.Store, sharedPrefix} }

// Cached is the place of a blob's name, for work that can be done again. The key says all that shapes the work.
func (r Records) Cached(key ...any) Document[Blob] {
	return Document[Blob]{r.Store, cachePrefix + Digest(key) + ".json"}
}

// CachedBytes is like [Records.Cached], for a result that is small enough to keep in place.
func (r Records) CachedBytes(key ...any) Document[[]byte] {
	return Document[[]byte](r.Cached(key...))
}

// Calibration is the place of a calibration.
func (r Records) Calibration(id string) Document[Calibration] {
	return Document[Calibration]{r.Store, calibrationPrefix + id + "/calibration.json"}
}

// Rule is the place of the name of the rule that a calibration gives for some targets, α and guarantee.
func (r Records) Rule(calibration string, spec conformal.Spec) Document[Blob] {
	return Document[Blob]{r.Store, calibrationPrefix + calibration + "/rules/" + Digest(spec) + ".json"}
}

// Current is the place of the ID of a protocol's calibration.
func (r Records) Current(protocol string, fingerprint Fingerprint) Document[string] {
	return Document[string]{r.Store, protocolKey(protocol) + "current/" + fingerprint.String() + ".json"}
}

// Shown is the place of the digests of the cases whose scores were shown to someone choosing a protocol's thresholds.
func (r Records) Shown(protocol string) Document[[]string] {
	return Document[[]string]{r.Store, protocolKey(protocol) + "shown.json"}
}

func protocolKey(name string) string { return protocolPrefix + Digest(name)[:16] + "/" }

// A Run is the place of everything about one run.
type Run struct {
	Records
	ID string
}

// Run gives the places of a run's records. The ID has passed [CheckID].
func (r Records) Run(id string) Run { return Run{r, id} }

func (r Run) key(name string) string { return runPrefix + r.ID + "/" + name }

func (r Run) roundKey(round int, step string) string {
	if round == Completion {
		return r.key("rounds/completion." + step + ".json")
	}
	return r.key(fmt.Sprintf("rounds/%03d.%s.json", round, step))
}

// Blobs holds the run's arrays and messages.
func (r Run) Blobs() BlobStore { return BlobStore{r.Store, r.key("blobs/")} }

// Request is written first.
func (r Run) Request() Document[Request] { return Document[Request]{r.Store, r.key("request.json")} }

// Opened is the case, once the instrument has described it.
func (r Run) Opened() Document[Opened] { return Document[Opened]{r.Store, r.key("case.json")} }

// FirstActions is the policy's choice for the first round. Each assessment holds the choice for the next.
func (r Run) FirstActions() Document[[]int] { return Document[[]int]{r.Store, r.key("opening.json")} }

// Question is what an ask-and-tell run asked for in a round.
func (r Run) Question(round int) Document[Question] {
	return Document[Question]{r.Store, r.roundKey(round, "question")}
}

// Measurement is what a round measured.
func (r Run) Measurement(round int) Document[Measurement] {
	return Document[Measurement]{r.Store, r.roundKey(round, "measurement")}
}

// Assessment is what was made of a round.
func (r Run) Assessment(round int) Document[Assessment] {
	return Document[Assessment]{r.Store, r.roundKey(round, "assessment")}
}

// Late is what a streaming instrument measured after the run's last step.
func (r Run) Late() Document[Late] { return Document[Late]{r.Store, r.key("late.json")} }

// status is the place of a change of status. They count from 1.
func (r Run) status(number int) Document[Status] {
	return Document[Status]{r.Store, r.key(fmt.Sprintf("status/%03d.json", number))}
}

// Certificate is written last.
func (r Run) Certificate() Document[Certificate] {
	return Document[Certificate]{r.Store, r.key("certificate.json")}
}
