"""Machine code gives Python's answer, or gives up."""

import ctypes
import math
from itertools import product
from random import Random

import numpy as np
import pytest
from pytest import approx

from hotdice import Turn, evaluate, simulate, strategy
from hotdice.strategies.compiling import UnsupportedError, compile_strategy
from hotdice.strategies.roster import Roster, load_file
from tests.support import engine_for, seated

ANSWER = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_void_p, ctypes.c_void_p)
HEADER = "import math\nfrom hotdice import strategy\nTABLE = {1: 0.5, 2: -3}\n"
# Every turn in a game of two dice to 6, up to 8 points.
POSITIONS = [
    Turn(points, dice, 1, 0, score, rival, 6, 2, 0, can_bank, rival >= 6)
    for points, dice, score, rival, can_bank in product(
        range(1, 9), (1, 2), range(6), range(8), (False, True)
    )
]


@pytest.fixture
def written(tmp_path):
    """A strategy whose `rate` has this body, and which banks where the rating is over 3."""

    def write(body, helpers=""):
        lines = "".join(f"    {line}\n" for line in body.splitlines())
        (tmp_path / "mine.py").write_text(
            f"{HEADER}{helpers}\ndef rating(turn):\n{lines}"
            "@strategy(family='press-your-luck', rate=rating)\n"
            "def mine(turn):\n    return rating(turn) > 3\n"
        )
        return load_file(tmp_path / "mine.py")[0]

    return write


def share_answered(found, positions=POSITIONS):
    """Fails on any answer that is not Python's."""
    compiled, answered = compile_strategy(found, found.defaults), 0
    views = np.array(positions, np.int64)
    for address, function in zip(compiled[:2], found.functions, strict=False):
        machine = ANSWER(address)
        for row, turn in enumerate(positions):
            answer = machine(views.ctypes.data + row * views.strides[0], compiled[2].ctypes.data)
            if not math.isnan(answer):
                assert answer == function(turn), turn
                answered += 1
    return answered / len(positions) / len(found.functions)


GAP = "(turn.best_rival - turn.score)"


@pytest.mark.parametrize(
    "body",
    [
        f"return 4 * 2 ** ({GAP} // 2)",
        f"return {GAP} // -3 + {GAP} % -3 + {GAP} % 4",
        f"return {GAP} / 7 // 0.1 + {GAP} * 0.7 % -0.3",
        f"return round({GAP} / 2) + int({GAP} / 3) + math.ceil({GAP} / 4)",
        f"return ({GAP} >> 1) + ({GAP} << turn.dice) + ({GAP} & 5 | 8 ^ turn.points) + ~{GAP}",
        "return turn.can_bank + turn.last_turn - -turn.can_bank",
        f"return {GAP} and turn.dice - 1 or 0.5",
        f"return (4, 5, 6)[{GAP} % 5 - 2] + TABLE[turn.dice] + TABLE.get(turn.points, 9)",
        "return math.exp(turn.points / 9) + math.log(turn.points) + turn.points ** 0.5",
        "a, b = turn.points, 1\nb, a = a, b\nreturn a + (a := 5) * b - a",
        "total = 0\nfor n in range(turn.score, -1, -2):\n    total += n\nreturn total",
        "for n in (7, 5, 3):\n    if n > turn.points:\n        continue\n    break\nreturn n",
        "n = turn.points\nwhile n > 1:\n    n = n // 2\nreturn n if 1 < turn.score <= 4 else 0",
        "return math.inf if (turn.dice, turn.score) in ((1, 2), (2, 3)) else min(turn[4] or 1, 2)",
    ],
)
def test_where_machines_and_python_differ_the_answer_is_pythons(written, body):
    assert share_answered(written(body)) == 1


@pytest.mark.parametrize(
    "body",
    [
        "return 3 ** (7 * turn.points) % 10",
        "return (1 << 9 * turn.points) % 7",
        f"return turn.points >> {GAP}",
        f"return turn.points // {GAP}",
        f"return {GAP} ** 0.5",
        f"return 0 ** {GAP}",
        "return 10.0 ** (50 * turn.points)",
        "return int(1e300 * 1e2 ** turn.points > 0) + int(1e3 ** turn.points) % 7",
        "return (1, 2, 3)[turn.points]",
        "return (1, 2, 3)[2 ** (1 - turn.dice)]",
        "return TABLE[turn.points]",
        "if turn.dice == 1:\n    x = 3\nreturn x",
        "if turn.dice == 1:\n    return 3",
        "assert turn.dice == 1\nreturn 3",
        "while turn.points == 7:\n    pass\nreturn 3",
    ],
)
def test_it_gives_up_just_where_it_cannot_be_sure(written, body):
    assert 0 < share_answered(written(body)) < 1


def expression(chance, depth, names):
    def part():
        return expression(chance, depth - 1, names)

    if not depth or chance.random() < 0.15:
        constants = ["0", "1", "2", "-3", "10", "62", "0.1", "-2.5", "True", "10**14", "1e300"]
        return f"({chance.choice(chance.choice([names, names, constants]))})"
    pick = chance.choice
    operators = [*"+-*+-*/%&|^", "//", "//", ">>"]
    return pick(
        [
            *[lambda: f"({part()} {pick(operators)} {part()})"] * 6,
            # A small right side, or Python itself would never finish.
            lambda: f"({part()} {pick(['**', '<<'])} {pick([GAP, 'turn.points', '-1', '0.5'])})",
            lambda: f"({part()} {pick(['<', '>=', '==', '!=', 'and', 'or'])} {part()})",
            lambda: f"({part()} if {part()} else {part()})",
            lambda: f"({pick(['-', '+', 'not '])}{part()})",
            lambda: (
                f"{pick(['abs', 'round', 'int', 'float', 'math.floor', 'math.sqrt'])}({part()})"
            ),
            lambda: f"{pick(['min', 'max', 'helper'])}({part()}, {part()})",
            lambda: f"({part()}, 2.5, 7)[{part()} % 4 - 1]",
        ]
    )()


def generated(seed):
    chance, names = Random(seed), [GAP, "turn.points", "turn.dice", "turn.score", "turn.can_bank"]
    first = expression(chance, 2, names)
    test, change, last = (expression(chance, depth, [*names, "x"]) for depth in (1, 2, 3))
    opening = chance.choice([f"if {test}:", "for _ in range(turn.dice):"])
    return f"x = {first}\n{opening}\n    x = {change}\nreturn {last}"


HELPER = "def helper(a, b, c=2):\n    return a - b if a > b else b / c\n"


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_generated_strategies_answer_as_python_does_in_every_position(written):
    shares = [share_answered(written(generated(seed), HELPER)) for seed in range(120)]
    assert sum(share == 1 for share in shares) > 20
    assert sum(0 < share < 1 for share in shares) > 20


def test_every_built_in_strategy_compiles_and_answers_everywhere():
    for found in Roster().strategies.values():
        if found.family == "press-your-luck" and found.function and not found.simulated_only:
            assert share_answered(found) == 1, found.name


@pytest.mark.parametrize(
    ("body", "helpers", "named"),
    [
        ("return turn.points * 10**18 // BIG", "BIG = 10**18", "a whole number of 2**50"),
        ("return turn.points * N", "import numpy\nN = numpy.int8(100)", "a value of type int8"),
        ("TABLE[3] = 1\nreturn 1", "", "a change to `TABLE[3]` (mine.py, line 6)"),
        ("return sum(n for n in range(turn.dice))", "", "`(n for n in range(turn.dice))`"),
        ("return turn.can_bank is True", "", "`is`"),
        ("return f(turn.dice)", "def f(n):\n    return n and f(n - 1)", "recursion"),
        ("return abs(turn.dice)", "abs = len", "something other than a tuple"),
    ],
)
def test_what_is_not_known_to_be_safe_is_not_compiled(written, body, helpers, named):
    with pytest.raises(UnsupportedError) as refusal:
        compile_strategy(written(body, helpers), {})
    assert named in f"{refusal.value} ({refusal.value.place})"


def test_a_file_that_was_edited_after_loading_is_not_compiled_in_its_place(written, tmp_path):
    loaded = written("return turn.points + 1")
    written("return turn.points + 2.5")
    with pytest.raises(UnsupportedError, match="source is missing or has changed"):
        compile_strategy(loaded, {})


@pytest.fixture(scope="module")
def greed30(tmp_path_factory):
    path = tmp_path_factory.mktemp("games") / "greed30.yaml"
    path.write_text("name: Greed to 30\nextends: greed\ntarget: 30\n")
    return path


def test_a_negative_power_is_a_fraction(greed30):
    @strategy(family="press-your-luck")
    def power(turn):
        if turn.dice == 1:
            return turn.points >= 8 + 4 * 2 ** ((turn.best_rival - turn.score) // 10)
        return turn.points >= 25

    assert evaluate(greed30, power, "bank-at:points=20").win[0] == approx(0.608413719, abs=1e-9)


ONE_DIE = 12


def test_a_global_or_a_closure_that_changes_between_runs_counts(greed30, monkeypatch):
    others = 25

    @strategy(family="press-your-luck")
    def mine(turn):
        limit = ONE_DIE if turn.dice == 1 else others
        return turn.points >= limit + (turn.best_rival - turn.score) // 10

    def share():
        return evaluate(greed30, mine, "bank-at:points=20").win[0]

    assert share() == approx(0.615543, abs=1e-6)
    monkeypatch.setitem(globals(), "ONE_DIE", 10)
    assert (before := share()) == approx(0.609667, abs=1e-6)
    others = 24
    assert share() != approx(before, abs=1e-6)


def test_a_question_that_machine_code_gives_up_on_goes_to_python(caplog):
    @strategy(family="press-your-luck", name="twin")
    def vast(turn):
        return (turn.points << 6 * turn.score) >> 6 * turn.score >= 4 + turn.score % 5

    @strategy(family="press-your-luck", name="twin")
    def modest(turn):
        return turn.points >= 4 + turn.score % 5

    caplog.set_level("INFO", "hotdice")
    pig = engine_for("pig", target=30)
    first, second = (pig.evaluate_game(seated(pig, each, "bank-at")) for each in (vast, modest))
    assert first.win == approx(second.win, abs=1e-14)
    assert simulate("pig", vast, vast, n=300) == simulate("pig", modest, modest, n=300)
    assert "twin runs as plain Python where its numbers grow too large" in caplog.text
