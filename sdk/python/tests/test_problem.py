"""Problems, protocols and their results, through the real program."""

import json
import os
import signal
import subprocess
import traceback

import numpy as np
import pytest
import toy
from conftest import need

import suffice as sf
from suffice._driver.link import Link
from suffice._driver.sidecar import sidecar
from suffice.client import Client

pytestmark = pytest.mark.usefixtures("program")
KNOWN, UNSEEN = toy.truths(40, 1), toy.truths(12, 2)


@pytest.fixture(scope="module")
def calibrated(program):
    protocol = toy.protocol()
    protocol.calibrate(KNOWN)
    return protocol


def test_a_run_is_its_row_of_the_evaluation(calibrated, program):
    np.random.seed(5)
    result = calibrated.evaluate(UNSEEN, groups=list("aabbccddeeff"))
    assert np.random.random() == np.random.RandomState(5).random(), "the user's generator was disturbed"
    assert list(result.cases["group"]) == list("aabbccddeeff") and result.groups == 6
    assert result.mean_cost == pytest.approx(result.cases["cost"].mean()) and result.coverage == result.cases["covered"].mean()
    assert result.valid_fixed["verdict"] in repr(result)

    row = result.cases.query("outcome == 'cleared'").iloc[0]
    run = calibrated.run(UNSEEN[row["case"]])
    assert (run.outcome, run.cost, run.bounds) == ("cleared", row["cost"], {"distance": row["bound_distance"]})
    assert toy.distance(run.estimate, run.truth) == pytest.approx(row["truth_distance"])
    assert np.allclose(run.samples().mean(0), run.estimate) and np.array_equal(run.estimates[-1], run.estimate)
    assert run.measurements.shape == (run.cost, 3) and list(run.rounds["cost"]) == toy.ROUNDS[: len(run.rounds)]
    assert json.loads(subprocess.check_output([program, "runs", "show", run.id, "--json"]))["certificate"] == run.certificate
    assert "Cleared after" in run._repr_html_() and len(run.plot().axes) == len(result.plot().axes) == 2


def test_a_function_cannot_run_a_protocol(calibrated):
    def sample(actions, y, rng):
        calibrated.run(UNSEEN[0])

    with pytest.raises(RuntimeError, match="cannot itself calibrate"):
        toy.protocol(sample=sample).calibrate(KNOWN)
    assert calibrated.run(UNSEEN[0]).certificate


def test_seen_cases_are_refused(calibrated):
    with pytest.raises(ValueError, match="already seen 3 of the 3 cases in the data"):
        calibrated.evaluate(KNOWN[:3])


def test_an_edit_voids_the_calibration(tmp_path):
    scale, file = np.ones(1), tmp_path / "shift.txt"
    file.write_text("0")

    def sample(actions, y, rng):
        return toy.sample(actions, y, rng) * scale + float(file.read_text())

    protocol = toy.protocol(sample=sample)
    protocol.calibrate(KNOWN[:20])
    scale[0] = 2
    with pytest.raises(sf.NotCalibrated, match="sample has changed, in scale"):
        protocol.run(UNSEEN[0])
    with pytest.raises(sf.NotCalibrated):
        toy.protocol(sample=sample).run(UNSEEN[0])
    scale[0] = 1
    assert toy.protocol(sample=sample).run(UNSEEN[0]).bounds == protocol.run(UNSEEN[0]).bounds
    file.write_text("1")
    with pytest.raises(sf.NotCalibrated, match="shift.txt"):
        protocol.run(UNSEEN[0])


def test_an_edit_of_measure_or_a_metric_voids_a_named_calibration():
    toy.protocol(name="named").calibrate(KNOWN)
    for change in ({"measure": lambda x, actions, rng: 2 * toy.measure(x, actions, rng)}, {"metrics": {"distance": lambda a, b: 0}}):
        with pytest.raises(sf.NotCalibrated):
            toy.protocol(name="named", **change).run(UNSEEN[0])


def test_a_new_metric_needs_no_sampling_and_a_counter_voids_nothing():
    calls = []

    def sample(actions, y, rng):
        calls.append(len(actions))
        return toy.sample(actions, y, rng)

    first = toy.protocol(sample=sample)
    first.calibrate(KNOWN[:20])
    sampled = len(calls)
    second = toy.protocol(
        ["closeness >= -1.5", "total <= 3"], sample=sample, metrics={"Closeness": lambda a, b: -abs(a - b).max(), "total": np.sum}
    )
    second.calibrate(KNOWN[:20])
    assert len(calls) == sampled + 1 and sampled >= 20 * len(toy.ROUNDS)  # the one call is its probe
    assert set(second.run(UNSEEN[0]).rounds) >= {"provisional_closeness", "provisional_total"}
    assert "provisional_distance" in first.run(UNSEEN[0]).rounds


def test_a_function_that_keeps_state_is_refused():
    own = np.random.default_rng(0)
    protocol = toy.protocol(sample=lambda actions, y, rng: toy.sample(actions, y, own))
    with pytest.raises(ValueError, match="sample changes own as it runs"):
        protocol.calibrate(KNOWN[:12])


def test_a_warm_start_is_refused():
    """A calibration interleaves its cases, so each would start from another's state, unlike a run."""
    state = {}

    def sample(actions, y, rng):
        draws = toy.sample(actions, y, rng)
        state["draws"] = draws if len(actions) == toy.ROUNDS[0] else (draws + state["draws"]) / 2
        return state["draws"]

    with pytest.raises(ValueError, match="sample changes state as it runs"):
        toy.protocol(sample=sample).calibrate(KNOWN[:12])


def test_a_change_that_the_hash_misses_voids_the_calibration_and_its_samples(monkeypatch):
    def sample(actions, y, rng):
        return toy.sample(actions, y, rng) + np.set_in_a_library

    monkeypatch.setattr(np, "set_in_a_library", 0, raising=False)
    protocol = toy.protocol("distance <= 20", sample=sample)
    protocol.calibrate(KNOWN[:20])
    before = protocol.evaluate(UNSEEN[:4]).cases["truth_distance"]
    monkeypatch.setattr(np, "set_in_a_library", 5)
    with pytest.raises(sf.NotCalibrated, match="sample has changed, in something outside its code"):
        protocol.evaluate(UNSEEN[:4])
    protocol.calibrate(KNOWN[:20])
    assert before.max() < 3 < protocol.evaluate(UNSEEN[:4]).cases["truth_distance"].min()


def test_a_sampler_may_ignore_its_generator():
    def sample(actions, y, rng):
        return y.mean(0) + np.random.default_rng().normal(0, 0.01, (16, 3))

    protocol = toy.protocol("distance <= 50", sample=sample)
    protocol.calibrate(KNOWN[:20])
    assert protocol.evaluate(UNSEEN).cleared_rate > 0


def test_other_users_of_the_machine_get_nothing(calibrated):
    with pytest.raises(ConnectionError, match="401"):
        Link(sidecar().client._address, "a guess")
    assert (sidecar().notes / "samples.sqlite").exists() and sidecar().notes.stat().st_mode & 0o077 == 0


def test_an_exception_keeps_its_traceback():
    def broken(actions, y, rng):
        return {}["missing"]

    with pytest.raises(KeyError) as raised:
        toy.protocol(sample=broken).calibrate(KNOWN)
    assert traceback.extract_tb(raised.tb)[-1].line == 'return {}["missing"]'


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sample": lambda actions, y, rng: y.mean(0)}, r"must be \(draws, \*\(3,\)\)"),
        ({"measure": lambda x, actions, rng: x}, "first axis must follow"),
        ({"measure": lambda x, actions, rng: None}, "measure must return an array of numbers, not None"),
        ({"measure": None}, "give recorded measurements"),
        ({"trained_on": KNOWN[5:7]}, "trained on 2 of these cases, such as case 5"),
        ({"targets": ["distanse <= 1"]}, "unknown metric"),
    ],
)
def test_mistakes_are_named(change, message):
    with pytest.raises(ValueError, match=message):
        toy.protocol(**change).calibrate(KNOWN)


def test_ctrl_c_interrupts_and_the_next_call_goes_on():
    calls = []

    def sample(actions, y, rng):
        calls.append(0)
        if len(calls) == 100:
            signal.raise_signal(signal.SIGINT)
        return toy.sample(actions, y, rng)

    protocol = toy.protocol(sample=sample)
    with pytest.raises(KeyboardInterrupt):
        protocol.calibrate(KNOWN)
    assert len(calls) == 100
    protocol.calibrate(KNOWN)
    assert len(calls) <= len(KNOWN) * len(toy.ROUNDS) + 6  # the interrupted call, the probe, and the checks that it repeats


def test_recorded_arrays_and_a_policy_of_ones_own():
    rng = np.random.default_rng(3)
    recorded = np.array([toy.measure(x, range(40), rng) for x in KNOWN])
    protocol = toy.protocol(measure=None, choose=lambda actions, y, samples, count, rng: range(39, -1, -1))
    protocol.calibrate(KNOWN[1:], measurements=recorded[1:])
    blind, replayed = protocol.run(measurements=recorded[0]), protocol.run(KNOWN[0], measurements=recorded[0])
    assert list(blind.actions[:4]) == [39, 38, 37, 36] and np.array_equal(blind.measurements, recorded[0][blind.actions])
    assert blind.outcome == "cleared" and blind.bounds == replayed.bounds


def test_a_truth_may_be_one_number():
    problem = sf.Problem(
        20, lambda x, a, rng: x + rng.normal(size=len(a)), lambda a, y, rng: rng.normal(y.mean(), len(y) ** -0.5, 8), trained_on=()
    )
    protocol = sf.Protocol(problem, "rmse <= 1", alpha=0.2, rounds=[5, 20])
    protocol.calibrate(KNOWN[:12, 1])
    run = protocol.run(0.3)
    assert run.estimate.shape == (1,) and run.bounds["rmse"] <= 1 and not run.certificate.get("caveats") and run.plot()


def test_compare_pairs_the_cases(calibrated):
    wasteful = toy.protocol(sample=lambda actions, y, rng: toy.sample(actions, y[: len(y) // 2], rng))
    wasteful.calibrate(KNOWN)
    comparison = sf.compare({"all": calibrated, "half": wasteful}, UNSEEN)
    costs = wasteful.evaluate(UNSEEN).cases["cost"] - calibrated.evaluate(UNSEEN).cases["cost"]
    interval = need("scipy.stats").stats.ttest_1samp(costs, 0).confidence_interval()
    assert list(comparison.table.loc["half", ["cost_difference", "cost_low", "cost_high"]]) == pytest.approx([costs.mean(), *interval])
    assert costs.mean() > 0 and "against all" in repr(comparison) and comparison.plot()


def test_compare_refuses_what_any_sampler_was_trained_on(calibrated):
    with pytest.raises(ValueError, match="trained on 1 of these cases"):
        sf.compare([toy.protocol(trained_on=UNSEEN[:1]), calibrated], UNSEEN)


def test_suggest_and_ingest(calibrated):
    rng = np.random.default_rng(4)
    with calibrated.start() as acquisition:
        assert acquisition.suggest(2) == [{"_id": 0, "action": 0}, {"_id": 1, "action": 1}]
        with pytest.raises(ValueError, match="not one that the run waits for"):
            acquisition.ingest([{"_id": 30, "y": UNSEEN[0]}])
        with pytest.raises(ValueError, match="does not fit the question"):
            acquisition.tell(np.zeros((4, 2)))
        while points := acquisition.suggest(3):
            acquisition.ingest([{**point, "y": toy.measure(UNSEEN[0], [0], rng)[0]} for point in reversed(points)])
    assert acquisition.result().outcome == "cleared" and acquisition.should_stop()[0]
    with calibrated.start() as abandoned:
        pass
    assert not abandoned.result().bounds


def test_the_bluesky_plan(calibrated):
    need("bluesky"), need("ophyd")
    from bluesky import RunEngine
    from ophyd.sim import SynAxis, SynSignal

    from suffice.bluesky import measure_until_enough

    rng, documents = np.random.default_rng(4), []
    motor, detector = SynAxis(name="angle"), SynSignal(lambda: toy.measure(UNSEEN[0], [0], rng)[0], name="counts")
    engine = RunEngine(call_returns_result=True)
    run = engine(
        measure_until_enough(calibrated, [detector], {motor: 4.5 * np.arange(40)}, "counts"), lambda *d: documents.append(d)
    ).plan_result
    *points, verdict = [document["data"] for kind, document in documents if kind == "event"]
    assert run.outcome == verdict["outcome"] == "cleared" and verdict["bound_distance"] == run.bounds["distance"]
    assert [point["angle"] for point in points] == list(4.5 * run.actions) and len(points) < 40
    assert np.array_equal([point["counts"] for point in points], run.measurements) and documents[0][1]["suffice"]["run"] == run.id


def test_an_exported_problem_gives_the_same_results_on_a_server(calibrated, program, tmp_path):
    folder = calibrated.export(tmp_path / "toy")
    np.savez(tmp_path / "known.npz", truth=KNOWN)
    np.savez(tmp_path / "unseen.npz", truth=UNSEEN)
    subprocess.run([program, "plugin", "add", folder], check=True)
    command = [program, "serve", folder / "protocol.yaml", "--data-root", tmp_path, "--listen", "127.0.0.1:0"]
    token = "a-token-for-this-test-and-no-other"
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env={**os.environ, "SUFFICE_TOKEN": token}) as server:
        try:
            client, stages = Client(server.stdout.readline().split()[-1], token), []
            served = sf.FileProtocol("problem", server=client)
            with pytest.raises(sf.NotCalibrated):
                served.evaluate("unseen.npz")
            client.calibrate("problem", "known.npz", stages.append)
            assert all(set(stage) == {"stage", "done", "total"} for stage in stages)
            here, there = calibrated.evaluate(UNSEEN), served.evaluate("unseen.npz")
            np.testing.assert_allclose(here.cases["bound_distance"], there.cases["bound_distance"], rtol=1e-12)
            assert served.run("unseen.npz", case=1).bounds == pytest.approx(calibrated.run(UNSEEN[1]).bounds, rel=1e-12)
        finally:
            server.terminate()
