package conformal

import (
	"encoding/json"
	"math"
	"strconv"
)

// A Number is a float64 that is null in JSON when it is not finite.
//
// Null is read back as NaN. That is the vacuous bound in both directions, since it meets no threshold:
// either infinity would be a false claim for half of all targets.
type Number float64

// IsFinite reports whether n, as a bound, says anything.
func (n Number) IsFinite() bool { return finite(float64(n)) }

// String gives four significant digits, or "none".
func (n Number) String() string {
	switch size := math.Abs(float64(n)); {
	case !n.IsFinite():
		return "none"
	case size >= 1e3 && size < 1e9:
		return strconv.FormatFloat(float64(n), 'f', 0, 64)
	}
	return strconv.FormatFloat(float64(n), 'g', 4, 64)
}

// MarshalJSON implements [json.Marshaler].
func (n Number) MarshalJSON() ([]byte, error) {
	if !n.IsFinite() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (n *Number) UnmarshalJSON(data []byte) error {
	*n = Number(math.NaN()) // which null leaves in place
	return json.Unmarshal(data, (*float64)(n))
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
