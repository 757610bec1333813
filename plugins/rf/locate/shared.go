package locate

import (
	"context"
	"crypto/sha256"
	"maps"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/suffice-acq/suffice/plugins/rf/radiomap"
	"github.com/suffice-acq/suffice/plugins/rf/rss"
	"github.com/suffice-acq/suffice/sdk/array"
)

type digest = [sha256.Size]byte

// A sampler and a policy of one protocol learn the same map, and open it, one after the other. These caches spare the
// second the work. They are keyed by content, so they change no result.
var (
	recentFits, _ = lru.New[digest, array.Bundle](1) // it fails only for a size below 1
	recentMaps, _ = lru.New[digest, *radiomap.Map](4)
)

func fitShared(ctx context.Context, rows []radiomap.Row, ground rss.Ground) (array.Bundle, error) {
	numbers, levels := []float64{float64(ground)}, []float32{}
	for _, row := range rows {
		numbers, levels = append(numbers, row.Point.X, row.Point.Y, float64(row.Group)), append(levels, row.Levels...)
	}
	key := array.Bundle{"numbers": array.New(numbers), "levels": array.New(levels)}.Digest()
	learned, err := cached(recentFits, key, func() (array.Bundle, error) { return radiomap.Fit(ctx, rows, ground) })
	return maps.Clone(learned), err
}

func parseShared(learned array.Bundle) (*radiomap.Map, error) {
	return cached(recentMaps, learned.Digest(), func() (*radiomap.Map, error) { return radiomap.Parse(learned) })
}

func cached[T any](cache *lru.Cache[digest, T], key digest, produce func() (T, error)) (T, error) {
	if value, ok := cache.Get(key); ok {
		return value, nil
	}
	value, err := produce()
	if err == nil {
		cache.Add(key, value)
	}
	return value, err
}
