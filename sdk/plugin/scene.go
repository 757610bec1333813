package plugin

import (
	"encoding/json"
	"fmt"
	"slices"
)

// A Scene is a round in words, and perhaps as a map. It is data: its text is never read as markup.
type Scene struct {
	// Sentence says where the answer lies, such as "within 115 m of x = 429.7, y = 333.0". It may be empty.
	Sentence string `json:"sentence,omitempty"`
	// Axes names the directions right and up, which are drawn at equal scales.
	Axes [2]Component `json:"axes"`
	// Layers are drawn in order. Without any there is no map.
	Layers []Layer `json:"layers,omitempty"`
}

// A Layer is shapes that share a meaning, and an entry of the legend.
type Layer struct {
	Label    string    `json:"label"`
	Role     Role      `json:"role"`
	Unit     string    `json:"unit,omitempty"` // of the points' values
	Points   []Point   `json:"points,omitempty"`
	Circles  []Circle  `json:"circles,omitempty"`
	Sectors  []Sector  `json:"sectors,omitempty"`
	Polygons [][]Point `json:"polygons,omitempty"`
}

// A Role is the meaning of a layer, from which its look follows.
type Role string

// The roles.
const (
	RoleSample      Role = "sample" // draws from the posterior
	RoleEstimate    Role = "estimate"
	RoleTruth       Role = "truth"
	RoleRegion      Role = "region"      // where the bounds say that the truth is
	RoleMeasured    Role = "measured"    // sensors that were asked
	RoleUnmeasured  Role = "unmeasured"  // sensors that were not
	RoleUnavailable Role = "unavailable" // sensors that were down
	RoleLandmark    Role = "landmark"    // anything else that helps to find one's way
)

var roles = []Role{RoleSample, RoleEstimate, RoleTruth, RoleRegion, RoleMeasured, RoleUnmeasured, RoleUnavailable, RoleLandmark}

// A Point is a place, perhaps with a name and a value, such as a sensor's reading.
type Point struct {
	X     float64  `json:"x"`
	Y     float64  `json:"y"`
	Name  string   `json:"name,omitempty"`
	Value *float64 `json:"value,omitempty"`
}

// A Circle has its centre at X, Y.
type Circle struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Radius float64 `json:"radius"`
}

// A Sector is part of a ring around X, Y. It runs anticlockwise from Start to End, in degrees from the first axis.
type Sector struct {
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
	Inner float64 `json:"inner"`
	Outer float64 `json:"outer"`
	Start float64 `json:"start"`
	End   float64 `json:"end"`
}

func (s Scene) check() error {
	for _, layer := range s.Layers {
		if !slices.Contains(roles, layer.Role) {
			return fmt.Errorf("the layer %q has the role %q; give it one of %q", layer.Label, layer.Role, roles)
		}
	}
	if _, err := json.Marshal(s); err != nil {
		return fmt.Errorf("every number of a scene must be finite: %w", err)
	}
	return nil
}
