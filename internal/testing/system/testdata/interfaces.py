"""Does one job of interfaces_linux_test.go through the Python client, and prints the seconds that it took."""

import sys
import time

import numpy as np
from suffice.client import Client

url, job, run_id = sys.argv[1:]
client, y = Client(url), np.load("data/new.npz")["y"][0]
jobs = {
    "run": lambda: client.wait(client.start("small", "new.npz", 0, run_id)["id"]),
    "ask": lambda: client.acquire(client.start("asked", run_id=run_id)["id"], lambda actions: {"y": y[actions]}),
    "show": lambda: client.run(run_id),
    "artifact": lambda: client.artifact(run_id, "estimate.npy"),
    "report": lambda: client.artifact(run_id, "report.html"),
    "page": lambda: next(client.runs()),
    "list": lambda: list(client.runs()),
}
began = time.perf_counter()
jobs[job]()
print(time.perf_counter() - began)
