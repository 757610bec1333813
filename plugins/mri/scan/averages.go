package scan

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// Average reads one average of a slice, if the setup has any.
func (s *Scan) Average(i, average int) (Slice, error) {
	values, err := s.average(i, average)
	return Slice{s.Setup, s.Lines, values}, s.fault(i, err)
}

// SecondScan is [Slice.SecondScan] for a slice of the file.
func (s *Scan) SecondScan(i int) ([]float32, error) {
	mean, err := s.Slice(i)
	if err != nil {
		return nil, err
	}
	image, err := mean.SecondScan(func(average int) ([]complex64, error) { return s.average(i, average) })
	return image, s.fault(i, err)
}

// SecondScan is the image of the mean of all averages, with noise added so that it scores an estimate as a second,
// independent scan would, or worse.
//
// Let v be the variance of a pixel of the complete image. An estimate from some of the same averages has a covariance c
// with that image, and so its squared error against it is 2c less than against a second scan. Unless the estimate
// amplifies noise, c is at most v, and the plain mean of any number of averages reaches that. So this adds 2v.
//
// The noise is the scan's own: the averages' deviations from their mean, with a random sign at each point of k-space,
// which leaves them uncorrelated with any estimate. What is added is the difference between the images of k-space plus and
// minus that noise over √2. Its variance is 2v in tissue and up to a third more in air, and its mean is zero, so the
// floor that noise gives a magnitude stays that of the complete scan.
func (s Slice) SecondScan(average func(int) ([]complex64, error)) ([]float32, error) {
	noise, err := s.deviation(average)
	if err != nil {
		return nil, err
	}
	moved := func(by complex64) []float32 {
		values := make([]complex64, len(noise))
		for i, v := range s.Values {
			values[i] = v + by*noise[i]
		}
		return Slice{s.Setup, s.Lines, values}.Image()
	}
	image, up, down := s.Image(), moved(1/math.Sqrt2), moved(-1/math.Sqrt2)
	for i := range image {
		image[i] += up[i] - down[i]
	}
	return image, nil
}

// deviation is k-space noise with the covariance of the mean's: Σ ±(yₐ − ȳ) / √(A(A − 1)) over the A averages yₐ.
func (s Slice) deviation(average func(int) ([]complex64, error)) ([]complex64, error) {
	count, points := s.Setup.Averages, s.Setup.Grid[0]*s.Setup.Grid[1]
	weight := float32(1 / math.Sqrt(float64(count)*float64(count-1)))
	noise, random := make([]complex64, len(s.Values)), rand.New(rand.NewPCG(0, 0))
	for a := range count {
		values, err := average(a)
		if err != nil {
			return nil, err
		}
		for line := s.Lines[0]; line < s.Lines[1]; line++ {
			if s.holds(line) && !(Slice{s.Setup, s.Lines, values}).holds(line) {
				return nil, fmt.Errorf("line %d has only %d of its %d averages; without averages: each, their mean is used", s.Setup.Step(line), a, count)
			}
		}
		for point := range points {
			sign := complex(weight*float32(2*random.IntN(2)-1), 0)
			for i := point; i < len(noise); i += points {
				noise[i] += sign * (values[i] - s.Values[i])
			}
		}
	}
	return noise, nil
}
