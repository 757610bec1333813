"""Does one job of interfaces_linux_test.go through the Python client, and prints the seconds that it took."""

import sys
import time

import numpy as np
from suffice.client import Client

url, job, name = sys.argv[1:]
client, cases = Client(url), np.load("data/new.npz")
x, y = cases["x"][0], cases["y"][0]
jobs = {
    "calibrate": lambda: client.calibrate(name, "known.npz"),
    "evaluate": lambda: client.evaluate(name, "new.npz"),
    "stream": lambda: client.evaluate(name, "new.npz", stream=True, truths=0.1),
    "compare": lambda: client.compare(["small", name], "new.npz"),
    "truth": lambda: client.truth(name, x),
    "run": lambda: client.wait(client.start("small", "new.npz", 0, name)["id"]),
    "ask": lambda: client.acquire(client.start("asked", run_id=name)["id"], lambda actions: {"y": y[actions]}),
    "show": lambda: client.run(name),
    "artifact": lambda: client.artifact(name, "estimate.npy"),
    "report": lambda: client.artifact(name, "report.html"),
    "page": lambda: next(client.runs()),
    "list": lambda: list(client.runs()),
}
began = time.perf_counter()
jobs[job]()
print(time.perf_counter() - began)
