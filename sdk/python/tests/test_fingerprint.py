"""A calibration holds only while this hash does, so every edit that can change a result must change it."""

import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest

from suffice._driver.fingerprint import Fingerprint
from suffice._driver.versions import Watched

PRELUDE = "import collections, dataclasses, functools, os, random, threading, numpy as np, scipy.sparse\n"


def digest(source):
    namespace = {"__name__": "__main__"}
    exec(PRELUDE + textwrap.dedent(source), namespace)  # noqa: S102 - as a notebook runs a cell
    return Fingerprint(namespace["f"]).digest


EDITS = {
    "constant": "f = lambda x: x * {}",
    "global": "k = {}\nf = lambda x: x * k",
    "element": "a = np.zeros(100_000); a[77_777] = {}\nf = lambda: a",
    "shape": "a = np.zeros(4).reshape({}, -1)\nf = lambda: a",
    "closure": "f = (lambda k: lambda: k)({})",
    "default": "def f(x, k={}): return k",
    "helper": "def g(): return {}\nf = lambda: [g() for _ in 'a']",
    "recursion": "def g(n): return f(n - {})\ndef f(n): return g(n)",
    "partial": "f = functools.partial(pow, exp={})",
    "named partial": "f = functools.update_wrapper(functools.partial(pow, exp={}), pow)",
    "cached": "@functools.lru_cache\ndef g(): return k\nk = {}\nf = lambda: g()",
    "decorated": "@np.errstate(all='ignore')\ndef f(): return {}",
    "vectorised": "f = np.vectorize(lambda x: x + {})",
    "left out of its pickle": "class C:\n __getstate__ = lambda self: dict()\nc = C(); c.k = {}; f = lambda: c.k",
    "attribute": "class C:\n def m(self): return self.k\nc = C(); c.k = {}; f = c.m",
    "method": "class B:\n def m(self): return {}\nclass C(B):\n def __call__(self): return self.m()\nf = C()",
    "property": "class C:\n k = property(lambda self: {})\nc = C(); f = lambda: c.k",
    "static": "class C:\n k = staticmethod(lambda: {})\nf = lambda: C.k()",
    "slots": "@dataclasses.dataclass(slots=True)\nclass C:\n k: int\nc = C({}); f = lambda: c.k",
    "tuple": "c = collections.namedtuple('C', 'k')({}); f = lambda: c.k",
    "mapping": "c = collections.OrderedDict(k=[{{'a', {}}}]); f = lambda: c",
    "sparse": "a = scipy.sparse.eye(3) * {}\nf = lambda: a",
    "masked": "a = np.ma.array([1, 2], mask=[{} == 1, 0])\nf = lambda: a",
    "bound builtin": "f = np.full(3, {}).dot",
    "beside a lock": "class C: pass\nc = C(); c.lock = threading.Lock(); c.k = {}\nf = lambda: c.k",
    "module": "m = type(os)('mine'); m.k = {}\nf = lambda: m.k",
    "by name": "k = {}\nf = lambda: globals()['k']",
    "environment": "os.environ['SUFFICE_TEST_K'] = '{}'\nf = lambda: os.environ['SUFFICE_TEST_K']",
    "library function": "g = [np.sin, np.cos][{} - 1]\nf = lambda: g",
}


@pytest.mark.parametrize("source", EDITS.values(), ids=EDITS)
def test_an_edit_changes_it_and_a_rerun_does_not(source):
    assert digest(source.format(1)) == digest("\n# moved down\nunrelated = 3\n" + source.format(1)) != digest(source.format(2))


def test_global_generators_do_not_count():
    source = "from numpy.random import randn\nrandn(); random.random()\nf = lambda: randn() + random.random()"
    assert digest(source) == digest(source)


def test_what_cannot_be_read_counts_as_changed():
    source = "g = (i for i in range(3))\nf = lambda: next(g)"
    assert digest(source) != digest(source)


def test_a_mapped_file_counts(tmp_path):
    def version(k):
        np.full(2, k).tofile(tmp_path / "weights")
        watched = Watched("f", lambda: np.memmap(tmp_path / "weights", int), tmp_path)
        watched()
        return watched.version

    assert version(1) == version(1) != version(2)


def test_it_is_equal_across_processes_and_follows_imports(tmp_path):
    script = "from suffice._driver.fingerprint import Fingerprint\nnames = {'a', 'b', 'c'}\n"
    script += "def f(x):\n import mine\n return mine.k, names, x in {'d', 'e'}\nprint(Fingerprint(f).digest)"

    def in_new_process(k, seed):
        (tmp_path / "mine.py").write_text(f"k = {k}")
        env = {**os.environ, "PYTHONHASHSEED": seed, "PYTHONPATH": os.pathsep.join([*sys.path, str(tmp_path)])}
        return subprocess.check_output([sys.executable, "-B", "-c", script], env=env)

    assert in_new_process(1, "1") == in_new_process(1, "2") != in_new_process(2, "1")
