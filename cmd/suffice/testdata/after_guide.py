"""Goes on where the plugin guide ends: the Python client against a real server, and a new version under an old calibration."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from suffice.client import Client, ServerError


def ask_and_tell(client: Client) -> None:
    cases = np.load("mine/testdata/unseen.npz")
    run = client.start("mine")["id"]
    certificate = client.acquire(run, lambda actions: {"y": cases["y"][0, actions, None]})
    assert certificate["outcome"] == "cleared", certificate
    assert np.sqrt(np.mean((client.artifact(run, "estimate.npy") - cases["x"][0]) ** 2)) < 1
    assert next(client.runs())["id"] == run
    assert client.wait(run) == certificate
    assert b"Cleared after" in client.artifact(run, "report.html")
    try:
        client.run("no such/run")
    except ServerError as error:
        assert error.status in (400, 404), error
    else:
        raise AssertionError("an unknown run was found")


def with_server(address: str) -> None:
    protocol = Path("mine/protocol.yaml").read_text().replace("use: linear-replay", "use: ask, replay: linear-replay")
    Path("ask.yaml").write_text(protocol)
    with subprocess.Popen(["suffice", "serve", "ask.yaml", "--listen", address]) as server:
        try:
            while server.poll() is None:
                try:
                    client = Client(f"http://{address}")
                    next(client.runs())
                    break
                except OSError:  # it has not written its token, or does not listen yet
                    time.sleep(0.1)
            ask_and_tell(client)
        finally:
            server.terminate()


def changed_weights_need_a_new_version_and_calibration() -> None:
    def refused(*arguments: str) -> str:
        result = subprocess.run(["suffice", *arguments], capture_output=True, text=True, check=False)
        assert result.returncode == 2, result
        return result.stderr

    np.save("mine/weights.npy", np.ones(3))
    assert "raise the version" in refused("plugin", "add", "mine")
    code = Path("mine/plugin.py")
    code.write_text(code.read_text().replace('version = "1"', 'version = "2"'))
    subprocess.run(["suffice", "plugin", "add", "mine"], check=True)
    assert "mine@2" in refused("run", "mine/protocol.yaml", "--data", "mine/testdata/unseen.npz", "--case", "0")


with_server(f"127.0.0.1:{sys.argv[1]}")
changed_weights_need_a_new_version_and_calibration()
