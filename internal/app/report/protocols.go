package report

import (
	"html/template"

	"github.com/suffice-acq/suffice/sdk/api"
	"github.com/suffice-acq/suffice/sdk/protocol"
)

// An Offer is a protocol as the form for a new run shows it.
type Offer struct {
	api.Protocol
	Oversight protocol.Oversight
	NeedsData bool // its instrument only plays recordings
}

// Offers draws the protocols to choose from.
func Offers(offers []Offer) (template.HTML, error) { return render("protocols.html", offers) }
