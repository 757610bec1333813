package rss

// Ground says where transmitters may be.
type Ground uint8

// The two kinds of ground.
const (
	Anywhere Ground = iota // near the receivers
	Surveyed               // only where the survey went
)
