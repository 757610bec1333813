//go:build !linux

package ram

import "math"

func available(int64) int64 { return math.MaxInt64 }
