package sensors

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/suffice-acq/suffice/sdk/plugin"
)

// Simulate implements [plugin.Simulator] with days of haze: a background and two plumes, over a grid of stations.
func (domain) Simulate(_ context.Context, request plugin.SimulateRequest) (plugin.Simulation, error) {
	const side, spacing, outages = 5, 20e3, 0.02
	days := map[plugin.Purpose]int{plugin.ToCalibrate: 400, plugin.ToEvaluate: 60, plugin.ToVerify: request.Cases}[request.Purpose]
	random := rand.New(rand.NewPCG(request.Seed, uint64(days)))
	stations, readings := []byte("name,x,y\n"), []byte("date,group")
	for j := range side * side {
		stations = fmt.Appendf(stations, "s%02d,%.0f,%.0f\n", j+1, spacing*float64(j%side), spacing*float64(j/side))
		readings = fmt.Appendf(readings, ",s%02d", j+1)
	}
	for day := range days {
		readings = fmt.Appendf(readings, "\n%s,%d", time.Date(2024, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), day)
		background := 12 * math.Exp(0.4*random.NormFloat64())
		var plumes [2]struct{ x, y, height float64 }
		for p := range plumes {
			plumes[p].x, plumes[p].y, plumes[p].height = side*random.Float64(), side*random.Float64(), 0.6*random.NormFloat64()
		}
		for j := range side * side {
			logLevel := 0.05 * random.NormFloat64()
			for _, p := range plumes {
				distance := math.Hypot(float64(j%side)-p.x, float64(j/side)-p.y)
				logLevel += p.height * math.Exp(-distance*distance/4)
			}
			readings = append(readings, ',')
			if request.Purpose == plugin.ToVerify || random.Float64() >= outages {
				readings = fmt.Appendf(readings, "%.1f", background*math.Exp(logLevel))
			}
		}
	}
	if err := os.WriteFile(filepath.Join(request.Dir, "stations.csv"), stations, 0o644); err != nil {
		return plugin.Simulation{}, err
	}
	path := filepath.Join(request.Dir, string(request.Purpose)+".csv")
	return plugin.Simulation{Path: path, Targets: []string{"rmse <= 1.5"}}, os.WriteFile(path, append(readings, '\n'), 0o644)
}
