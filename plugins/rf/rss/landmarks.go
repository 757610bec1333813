package rss

import "github.com/suffice-acq/suffice/sdk/plugin"

// The arrays by which a sampler tells pictures and exports what it learned of the ground.
const (
	// Receivers has a position for each sensor that was heard, as its levels suggest, and ReceiverIDs their IDs.
	Receivers   = plugin.Landmark + "receivers"
	ReceiverIDs = plugin.Landmark + "receiver_ids"
	// SurveyedPlaces has positions that the survey covered.
	SurveyedPlaces = plugin.Landmark + "surveyed"
)
