package conformal

// World is a world, for the tests that import package study.
type World struct {
	Rounds, Targets, Size int
	Heavy                 bool
	Step                  float64
}

func (w World) world() world {
	return world{rounds: w.Rounds, targets: w.Targets, size: w.Size, heavy: w.Heavy, step: w.Step}
}

func (w World) Scores(seed uint64, groups int) Scores { return w.world().scores(seed, groups) }

func (w World) Spec() Spec { return w.world().spec() }

var Coins = coins
