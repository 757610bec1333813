"""The rule alone, in a loop of the user's own."""

import numpy as np
import pytest

import suffice as sf

pytestmark = pytest.mark.usefixtures("program")


def scores(cases, seed):
    """Quality rises with the round, and the samples are too sure of themselves."""
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=(cases, 1)) + np.arange(5)
    return {"samples": (truth + 0.5 * rng.normal(size=truth.shape))[..., None] + 0.1 * rng.normal(size=(cases, 5, 8)), "truth": truth}


def test_a_loop_with_a_loaded_rule_does_what_its_evaluation_says(tmp_path):
    sf.Rule.fit(scores(400, 1), "quality >= 1.5", alpha=0.1).save(tmp_path / "rule.json")
    rule, test = sf.Rule.load(tmp_path / "rule.json"), scores(200, 2)
    costs, wrong = [], 0
    for samples, truth in zip(test["samples"], test["truth"], strict=True):
        for rounds in range(1, 6):
            verdict = rule.check(samples[:rounds])
            if verdict or verdict.unusual:
                break
            assert not verdict.bounds
        costs.append(rounds if verdict else 5)
        wrong += bool(verdict) and truth[rounds - 1] < verdict.bounds["quality"]
        assert rule.check(samples) == verdict, "later rounds must not change the claim"
    result = rule.evaluate(test)
    assert (result.mean_cost, result.coverage) == pytest.approx((np.mean(costs), 1 - wrong / 200))
    assert 0.83 < result.coverage < 0.98 and result.mean_cost < 4


def test_mistakes_are_named(tmp_path):
    with pytest.raises(ValueError, match="has 5 groups"):
        sf.Rule.fit({**scores(50, 1), "group": np.arange(50) % 5}, "quality >= 1", alpha=0.1)
    with pytest.raises(ValueError, match="every round so far"):
        sf.Rule.fit(scores(50, 1), "quality >= 1", alpha=0.1).check(np.zeros(8))
    (tmp_path / "other.json").write_text("{}")
    with pytest.raises(ValueError, match="is not a rule"):
        sf.Rule.load(tmp_path / "other.json")
