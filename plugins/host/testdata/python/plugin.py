"""A sampler that does whatever the geometry of a case tells it to."""

import mmap
import os
import signal
import subprocess
import threading
import time
from functools import cache

import numpy as np
import suffice

print("printed on import")


@cache
def ones(*shape):
    return np.ones(shape, np.float32)


class Faulty(suffice.Sampler):
    name, version, training = "faulty-py", "1", 0.5
    settings = (suffice.Setting("scale", "float"), suffice.Setting("mask", "arrays"))

    def __init__(self, scale, mask):
        self.weight = np.random.rand()
        self.given = {"types": np.array([type(scale).__name__, type(mask).__name__])}

    def fit(self, examples):
        return {example.group: example.truth.value for example in examples}

    def sample(self, request):
        assert threading.current_thread() is threading.main_thread()
        match request.case.geometry:
            case "echo":
                samples = request.state["samples"].copy()
                request.state["samples"][...] = 0
                return suffice.Posterior(samples, state=dict(self.learned))
            case "sized":
                shape = request.state["shape"].tolist()
                return suffice.Posterior(ones(*shape), ones(*shape[1:]))
            case "print":
                print("from Python")
                subprocess.run(["sh", "-c", "cat; echo from a child"], check=True)
            case "raise":
                return {}["kspace"]
            case "input":
                raise suffice.BadInput("scan.h5 is truncated")
            case "greedy":
                return np.ones((1 << 30, 1 << 20))
            case "unmapped":
                return mmap.mmap(-1, 1 << 60)
            case "killed":
                os.kill(os.getpid(), signal.SIGKILL)
            case "crash":
                os._exit(7)
            case "exit":
                raise SystemExit(3)
            case "deaf":  # loses its first signal, as does a call that is just about to block
                handler = signal.signal(signal.SIGURG, lambda *_: signal.signal(signal.SIGURG, handler))
                print("deaf")
                time.sleep(3600)
            case "wait":
                try:
                    print("waiting")
                    time.sleep(3600)
                finally:
                    print("cancelled")
        features = {"pid": os.getpid(), "draw": self.weight + np.random.rand()}
        return suffice.Posterior(ones(2, 2), features=features, state=self.given)


suffice.serve(Faulty)
