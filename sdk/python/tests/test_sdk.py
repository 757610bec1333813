"""What can be checked without a host. The Go tests of plugins/host, plugins/scaffold and cmd/suffice run the rest."""

import hashlib
import os
import subprocess
import sys
import threading
from pathlib import Path

import grpc
import numpy as np
import pytest

import suffice
from suffice._calls import Call, MainThread
from suffice._wire import CHUNK_SIZE, Decoder, Encoder, as_array, message_class
from suffice.client import Client

ARRAYS = {
    "scalar": np.float64(2.5),
    "empty": np.zeros((0, 3)),
    "odd": np.arange(3, dtype=np.uint8),
    "fortran": np.arange(6.0).reshape(2, 3).T,
    "big-endian": np.arange(4, dtype=">f4"),
    "strided": np.arange(10)[::-2],
    "complex": np.array([1 + 2j], np.complex64),
    "flags": np.array([True, False]),
    "half": np.ones(2, np.float16),
    "text": np.array([["a", "é"]]),
    "one chunk": np.arange(CHUNK_SIZE // 8),
    "chunks": np.arange(CHUNK_SIZE // 3),
}


@pytest.mark.parametrize("names", [[name] for name in ARRAYS] + [list(ARRAYS)])
def test_arrays_survive_the_wire(names):
    e = Encoder()
    encoded = e.response("fit", {"learned": e.bundle({name: ARRAYS[name] for name in names})})
    messages = [message_class("CallResponse").FromString(m) for m in encoded]
    assert all(len(m.chunk.data) <= CHUNK_SIZE for m in messages)
    assert [m.chunk.more for m in messages] == [True] * (len(messages) - 1) + [False]
    got = Decoder(messages[0], iter(messages[1:])).bundle(messages[0].fit.learned)
    for name in names:
        np.testing.assert_array_equal(got[name], ARRAYS[name])
        assert got[name].shape == ARRAYS[name].shape
        assert got[name].flags.writeable and got[name].flags.aligned


def test_a_request_that_breaks_off_is_not_answered():
    first = message_class("CallRequest")(measure={"actions": [1]}, chunk={"data": b"half", "more": True})
    with pytest.raises(suffice.Cancelled):
        Decoder(first, iter([]))


def test_cancelling_interrupts_a_wait_but_not_an_import(tmp_path, monkeypatch):
    (tmp_path / "slow_import.py").write_text("import time, sys\nsys.cancel_now()\ntime.sleep(0.2)")
    monkeypatch.syspath_prepend(tmp_path)
    main, waited = MainThread(), []
    call = Call(lambda _: waited.append([__import__("slow_import"), threading.Event().wait(60)]), interruptible=True)
    monkeypatch.setattr(sys, "cancel_now", lambda: (call.cancel(), main.interrupt(call)), raising=False)
    main.submit(call)
    main.stop()
    main.work()
    assert "slow_import" in sys.modules and not waited


def test_a_3d_mri_scan_is_transformed_along_its_partitions():
    volume, axes = np.random.default_rng(0).random((6, 1, 4, 5)), (0, 2, 3)
    full = np.fft.fftshift(np.fft.fftn(np.fft.ifftshift(volume, axes), axes=axes, norm="ortho"), axes)
    setup = {"grid": np.array([4, 5]), "partitions": np.array([6, 3, 0, 6, 0, 0])}
    case, lines = suffice.Case("mri.cartesian/v1", "", [], setup, shape=(3, 4, 5)), list(range(29, -1, -1))
    measured = suffice.Measurements(lines, {"kspace": np.moveaxis(full, -1, 1).reshape(30, 1, 1, 4)[lines]})
    np.testing.assert_allclose(suffice.mri.image(case, suffice.mri.kspace(case, measured)), volume[1:4, 0], atol=1e-5)


def test_mri_images_are_laid_out_like_the_truth():
    coils = np.random.default_rng(0).standard_normal((2, 3, 10, 5))  # (slice, coil, readout, phase)
    full = np.fft.fftshift(np.fft.fft2(np.fft.ifftshift(coils, (2, 3)), norm="ortho"), (2, 3))
    case, lines = suffice.Case("mri.cartesian/v1", "", [], {"grid": np.array([10, 5])}, shape=(2, 5, 4)), [2, 4, 0, 1, 3]
    grid = suffice.mri.kspace(case, suffice.Measurements(lines, {"kspace": np.moveaxis(full, -1, 0)[lines]}))
    truth = np.linalg.norm(coils, axis=1)[:, 2:7, :4]
    np.testing.assert_allclose(suffice.mri.image(case, [grid, 2 * grid]), [truth, 2 * truth], rtol=1e-4)


def test_the_local_token_goes_only_to_a_local_server(tmp_path, monkeypatch):
    (tmp_path / "token").write_text("secret")
    monkeypatch.setenv("SUFFICE_HOME", str(tmp_path))
    monkeypatch.delenv("SUFFICE_TOKEN", raising=False)
    Client()
    with pytest.raises(ValueError, match="token"):
        Client("https://example.org")


def test_a_method_that_returns_nothing_is_told_so():
    with pytest.raises(TypeError, match="not a NoneType"):
        as_array(None)


def test_afford_skips_what_is_taken_repeated_or_too_dear():
    case = suffice.Case("m", "", [suffice.Action(i, cost) for i, cost in enumerate([0.1, 5, 0.2, 0.1])])
    assert case.afford(np.array([3, 1, 0, 0, 2]), taken=[3], budget=0.3) == [0, 2]


def test_pinned_refuses_other_weights(tmp_path):
    path, digest = tmp_path / "weights", hashlib.sha256(b"old").hexdigest()
    path.write_bytes(b"old")
    assert suffice.pinned(path, digest) == path
    path.write_bytes(b"new")
    with pytest.raises(suffice.BadInput, match="calibrate again"):
        suffice.pinned(path, digest)


def test_serve_names_a_missing_method():
    class Mistyped(suffice.Sampler):
        def samples(self, request): ...

    with pytest.raises(TypeError, match="lacks the method sample"):
        suffice.serve(Mistyped)


THREADED = """
import threading, suffice
both = threading.Barrier(2)
class Meeting(suffice.Metric):
    name, version, thread_safe = "meeting", "1", True
    def score(self, request):
        return [both.wait(60)]
suffice.serve(Meeting)
"""


def test_a_thread_safe_plugin_under_a_debugger_overlaps_calls():
    environment = {**os.environ, "PYTHONPATH": str(Path(suffice.__file__).parents[1])}
    request, response = message_class("CallRequest"), message_class("CallResponse")
    with subprocess.Popen([sys.executable, "-c", THREADED, "--debug"], env=environment, stdout=subprocess.PIPE, text=True) as plugin:
        try:
            _, address, token = next(line for line in plugin.stdout if line.startswith("SUFFICE_ATTACH=")).strip().split(",")
            with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
                stream = channel.stream_stream("/suffice.plugin.v1.PluginService/Call", request.SerializeToString, response.FromString)

                def call(**fields):
                    return stream(iter([request(**fields)]), metadata=[("suffice-token", token)])

                instance = next(call(configure={"settings_json": "{}"})).configure.instance
                empty = {"dtype": "uint8", "shape": [0]}
                calls = [call(instance=instance, score={"estimate": empty, "references": empty}) for _ in range(2)]
                assert sorted(next(c).score.scores[0] for c in calls) == [0, 1]
        finally:
            plugin.kill()
