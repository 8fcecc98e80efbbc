"""Chance and state that a strategy does not declare, and the files that it imports."""

import json
import signal
import subprocess
import sys
from functools import partial

import pytest
from pytest import approx

from hotdice import HotdiceError, evaluate, simulate, strategy
from tests.workflow.harness import HOTDICE, cli, last_words

# Only one position of a turn comes to `flip`.
STRATEGY = """from hotdice import strategy
{imports}
@strategy(family="press-your-luck")
def mine(turn{parameters}):
    {first}
    return turn.points >= 21 or turn.points == 20 and turn.dice == 1 and {flip}
"""


@pytest.fixture
def written(tmp_path):
    def write(helper, flip="_helper.flip()", imports="import _helper", first="", parameters=""):
        (tmp_path / "_helper.py").write_text(helper)
        (tmp_path / "mine.py").write_text(STRATEGY.format(**locals()))
        return str(tmp_path / "mine.py")

    return write


CHANCE = {
    "a module": "import random\ndef flip(): return random.random() < 1e-9",
    "a function": "from random import random as r\ndef flip(): return r() < 1e-9",
    "a generator": "import random\nG = random.Random(1)\ndef flip(): return G.random() < 1e-9",
    "a late import": "def flip():\n import random\n return random.random() < 1e-9",
    "a comprehension": "import random\ndef flip(): return all(random.random() > 1 for _ in 'a')",
    "numpy": "import numpy as n\ndef flip(): return bool(n.random.rand() < 1e-9)",
    "numpy, late": "def flip():\n import numpy\n return numpy.random.default_rng().random() > 1",
    "a default": "import random\ndef flip(r=random.random): return r() < 1e-9",
    "a table": "import random\nT = {1: [random.random]}\ndef flip(): return T[1][0]() > 1",
    "a method": "import random\nclass C:\n def f(s): return random.random() > 1\nflip = C().f",
    "a cache": "import functools, random\n@functools.cache\ndef flip(): return random.random() > 1",
    "a member": "import random\nclass C:\n def __init__(s): s.g = random.Random()\n"
    " def f(s): return s.g.random() > 1\nflip = C().f",
    "a new object": "import random\nclass C:\n def __init__(s): s.x = random.random()\n"
    "def flip(): return C().x > 1",
    "a method by name": "import random\nclass C:\n def f(s): return random.random() > 1\n"
    "c = C()\ndef flip(): return getattr(c, 'f')()",
    "the system": "import os\ndef flip(): return os.urandom(9) == b''",
    "an iterator": "import itertools\nC = itertools.count()\ndef flip(): return next(C) < 0",
    "a library": "from scipy.stats import norm\ndef flip(): return bool(norm.rvs() > 9)",
}
STATE = {
    "a global": "N = 0\ndef flip():\n global N\n N += 1\n return N > 50",
    "a closure": "def f(n):\n def g():\n  nonlocal n\n  n += 1\n  return n % 7 == 0\n return g\n"
    "flip = f(0)",
    "a default": "def flip(seen=[]):\n seen.append(1)\n return len(seen) > 9",
    "an attribute": "def flip():\n flip.n = getattr(flip, 'n', 0) + 1\n return flip.n > 9",
    "an object": "class C:\n n = 0\n def f(s):\n  s.n += 1\n  return s.n > 9\nflip = C().f",
    "a class": "class C:\n n = 0\ndef flip():\n C.n += 1\n return C.n > 9",
    "an array": "import numpy\nA = numpy.zeros(1)\ndef flip():\n A[0] += 1\n return A[0] > 9",
    "a cached list": "import functools\n@functools.cache\ndef log(): return []\n"
    "def flip():\n log().append(1)\n return len(log()) > 50",
    "a dict in a bounded cache": "import functools\n@functools.lru_cache(4)\n"
    "def box(key): return {'n': 0}\ndef flip():\n box(1)['n'] += 1\n return box(1)['n'] > 50",
    "a file": "import pathlib\nP = pathlib.Path(__file__ + '.seen')\n"
    "def flip():\n seen = P.exists()\n P.touch()\n return seen",
}


@pytest.mark.parametrize("helper", [*CHANCE.values(), *STATE.values()], ids=[*CHANCE, *STATE])
def test_chance_or_state_in_a_helper_is_refused(written, helper):
    with pytest.raises(HotdiceError, match=r"mine.py, line \d+\) draws random numbers.*`rng`"):
        evaluate("pig", written(helper))


def test_it_is_refused_in_simulation_and_beside_a_generator_too(written):
    with pytest.raises(HotdiceError, match="keeps state"):
        simulate("pig", written(STATE["a global"]), n=1000)
    with pytest.raises(HotdiceError, match="it uses random"):
        simulate("pig", written(CHANCE["a module"], parameters=", rng"), n=10)


def test_a_cache_whose_key_misses_something_is_refused(written):
    helper = "C = {}\ndef flip(turn): return C.setdefault(turn.dice, turn.points > 9)"
    with pytest.raises(HotdiceError, match="keeps state"):
        evaluate("pig", written(helper, flip="x", first="x = _helper.flip(turn) or turn.points<3"))


TRAINED = """import dataclasses, random
@dataclasses.dataclass
class Learner:
    generator: random.Random
    def train(self): self.bold = self.generator.random() + random.random() >= 0
    def play(self): return self.bold
learner = Learner(random.Random(1))
learner.train()
def flip(): return learner.play()
"""


@pytest.mark.parametrize(
    ("helper", "noted"),
    [
        ("C = {}\ndef flip(): return C.setdefault(1, True)", False),
        ("import functools\n@functools.cache\ndef flip(): return True", False),
        (
            "import functools\n@functools.lru_cache\ndef t(): return [True]\nflip = lambda: t()[0]",
            False,
        ),
        ("import random\ndef other(): return random.random()\ndef flip(): return True", False),
        ("import sys\ndef flip():\n print(file=sys.stderr)\n return True", False),
        ("import datetime\nD = datetime.date(2020, 1, 1)\ndef flip(): return D.day == 1", False),
        (TRAINED, False),
        ("LOG = []\ndef flip():\n LOG.append(1)\n return True", True),
    ],
)
def test_a_cache_or_a_log_is_harmless(written, helper, noted, caplog):
    caplog.set_level("INFO", "hotdice")
    assert evaluate("pig", written(helper)).mean == approx(8.141794894)
    assert ("changes its own variables" in caplog.text) == noted


@pytest.mark.parametrize(
    "clock",
    [
        "from time import time as read",
        "import datetime\ndef read(): return datetime.datetime.now()",
        "from datetime import date\nread = date.today",
    ],
)
def test_a_clock_gets_a_note(written, clock, caplog):
    caplog.set_level("INFO", "hotdice")
    path = written(f"{clock}\ndef flip(): return bool(read())")
    assert evaluate("pig", path).mean == approx(8.141794894)
    assert "whose value changes" in caplog.text


def test_a_strategy_may_run_a_simulation_of_its_own(written):
    helper = (
        "import functools, hotdice\n@functools.cache\n"
        "def flip(): return hotdice.simulate('pig', 'bank-at', n=300_000, cores=2).mean > 0"
    )
    assert evaluate("pig", written(helper)).mean == approx(8.141794894)


def test_a_partial_function_is_blamed_by_its_line():
    def rating(turn, by):
        return turn.points / by

    @strategy(family="press-your-luck", rate=partial(rating, by=0))
    def mine(turn):
        return turn.points > 20

    with pytest.raises(HotdiceError, match=r"line \d+\) raised ZeroDivisionError"):
        evaluate("greed", mine)


def test_a_declared_generator_may_be_used_beside_numpy(written):
    path = written("", "bool(numpy.add(x, rng.random()))", "import numpy", "x = 1", ", rng")
    assert simulate("pig", path, n=1000).pdf[20] > 0


def test_a_helper_that_is_imported_late_is_found_afresh(written):
    def chance_of_20(answer):
        helper = f"def flip(): return {answer}"
        return evaluate("pig", written(helper, imports="", first="import _helper")).pdf.get(20)

    assert (chance_of_20(True), chance_of_20(False)) == (approx(0.099713, abs=1e-6), None)
    assert "_helper" not in sys.modules
    with pytest.raises(HotdiceError, match="it uses random"):
        evaluate("pig", written(CHANCE["a module"], imports="", first="import _helper"))


def test_a_package_of_helpers_is_read_again_after_an_edit(written, tmp_path):
    (tmp_path / "lib").mkdir()
    for bold in (True, False):
        (tmp_path / "lib/limits.py").write_text(f"BANK = {bold}")
        path = written("", "BANK", "from lib.limits import BANK")
        assert (20 in evaluate("pig", path).pdf) == bold


@pytest.mark.parametrize("command", ["evaluate pig", "simulate pig", "replay pig", "check"])
def test_prints_stay_out_of_json(written, tmp_path, command):
    path = written("print('loading')", "True", first="print('asked')")
    finished = cli(tmp_path, *command.split(), path, "--json")
    assert json.loads(finished.stdout)
    assert "loading" in finished.stderr


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ({"flip": "turn.pints > 3"}, "mine.py, line 6): a Turn has no field 'pints'. Did you mean"),
        (
            {"flip": "far(turn)", "imports": "from _helper import far"},
            "_helper.py, line 1): a Turn",
        ),
    ],
)
def test_check_names_a_field_that_is_not_there(written, tmp_path, given, problem):
    refused = cli(tmp_path, "check", written("def far(t): return t.distance", **given))
    assert refused.returncode == 2
    assert problem in last_words(refused)
    assert "best_rival" in refused.stderr


LOOPING = """
from hotdice import strategy
@strategy(family="press-your-luck")
def loops(turn):
    while turn.points == 7 and turn.score == 0:
        pass
    return turn.points >= 20
"""
# Ctrl-C comes once some thread is inside the strategy.
INTERRUPTED = """import os, signal, sys, threading, time
from hotdice.cli import main
def interrupt():
    while not any(f.f_code.co_name == "loops" for f in sys._current_frames().values()):
        time.sleep(0.05)
    time.sleep(0.2)
    os.kill(os.getpid(), signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=interrupt, daemon=True).start()
main()
"""


@pytest.mark.slow
@pytest.mark.parametrize("command", ["evaluate", "simulate -n 200000 --cores 2"])
def test_ctrl_c_stops_a_strategy_that_loops(tmp_path, command):
    (tmp_path / "loops.py").write_text(LOOPING)
    words = [HOTDICE[0], "-c", INTERRUPTED, *command.split(), "pig", "loops.py", "bank-at"]
    stopped = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert stopped.returncode == 128 + signal.SIGINT
    assert "Traceback" not in stopped.stderr
