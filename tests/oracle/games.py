"""Hypothesis strategies that draw small games, as rule files or as rules, using every key."""

import yaml
from hypothesis import strategies as st

from hotdice.rules import KeepRules, PressRules
from tests.oracle.keep import worth
from tests.oracle.press import turn_endings
from tests.oracle.scorer import can_avoid_busting_for_ever, can_bank

WEIGHTS = st.sampled_from([1, 0, 2, 3, 0.5, 0.15])
RARELY = st.sampled_from([False, False, False, True])


def as_yaml(file):
    return yaml.safe_dump(file, sort_keys=False)


def _up_to(most, least=1):
    """Largest first, as Hypothesis favours early items and the smallest games test little."""
    return st.sampled_from(range(most, least - 1, -1))


@st.composite
def _equipment(draw, max_dice, max_sides):
    sides = draw(_up_to(max_sides, least=2))
    file = {"name": "Random game", "dice": draw(_up_to(max_dice)), "sides": sides}
    if draw(st.booleans()):
        file["weights"] = draw(st.lists(WEIGHTS, min_size=sides, max_size=sides).filter(any))
    return file


@st.composite
def _combo(draw, dice, sides, unit):
    faces, sizes = st.integers(1, sides), st.integers(1, dice)
    amounts = st.integers(1, 6).map(lambda amount: amount * unit)
    points = amounts | st.just("sum") if unit == 1 else amounts
    match draw(st.sampled_from(["faces", "one group", "one group", "groups", "total", "nothing"])):
        case "faces":
            combo = {"faces": draw(st.lists(faces, min_size=1, max_size=dice))}
        case "one group":
            combo = {"alike": [draw(sizes)], "hot": draw(st.booleans())}
            points = st.dictionaries(faces, amounts, min_size=1, max_size=sides - 1) | points
        case "groups":
            # These may need more dice than the game has, and must then never match.
            combo = {"alike": draw(st.lists(st.integers(1, 2), min_size=2, max_size=3))}
        case "total":
            size = draw(sizes)
            combo = {"dice": size, "total": draw(st.integers(size, size * sides))}
        case "nothing":
            combo = {"nothing": draw(sizes)}
    return combo | {"points": draw(points), "must_roll": draw(RARELY)}


def _cool_overlaps(combos, sides):
    """Leave no face with two hot combos."""
    taken = set()
    for combo in combos:
        if combo.get("hot"):
            points = combo["points"]
            faces = set(points if isinstance(points, dict) else range(1, sides + 1))
            combo["hot"] = not faces & taken
            taken |= faces


@st.composite
def press_files(draw, max_dice=4, max_sides=5, max_target=12, penalties=True):
    """Valid files as dicts. Some can never score or never bust. `max_target` counts point units."""
    file = draw(_equipment(max_dice, max_sides))
    unit = draw(st.sampled_from([1, 1, 5]))
    combos = [draw(_combo(file["dice"], file["sides"], unit)) for _ in range(draw(_up_to(4)))]
    _cool_overlaps(combos, file["sides"])
    # These need not be multiples of the unit, which tests how the engines round.
    amounts = st.integers(1, 6 * unit)
    extras = {"min_bank": amounts, "opening": amounts}
    if penalties:
        extras["bust_penalty"] = st.dictionaries(st.integers(1, file["dice"]), amounts, min_size=1)
        extras["bust_streak"] = st.fixed_dictionaries(
            {"busts": st.integers(1, 3), "penalty": amounts}
        )
    required = {
        "family": st.just("press-your-luck"),
        "combos": st.just({f"combo-{number}": combo for number, combo in enumerate(combos)}),
        "target": _up_to(max_target * unit),
        "ending": st.sampled_from(["first-to-target", "last-turn"]),
    }
    return file | draw(st.fixed_dictionaries(required, optional=extras))


@st.composite
def keep_files(draw, max_dice=4, max_sides=5):
    """Valid files as dicts. In some, every score is the same."""
    file = draw(_equipment(max_dice, max_sides))
    return file | {
        "family": "keep-and-reroll",
        "values": draw(st.dictionaries(st.integers(1, file["sides"]), st.integers(-4, 8))),
        "goal": draw(st.sampled_from(["lowest", "highest"])),
    }


def is_playable(rules):
    """Whether turns end, and a game can have a winner."""
    if isinstance(rules, PressRules):
        return can_bank(rules) and not can_avoid_busting_for_ever(rules)
    faces = [face for face, weight in enumerate(rules.face_weights, start=1) if weight]
    return len({worth(rules, [face]) for face in faces}) > 1


def press_games(**limits):
    return press_files(**limits).map(PressRules.model_validate).filter(is_playable)


def keep_games(**limits):
    return keep_files(**limits).map(KeepRules.model_validate).filter(is_playable)


def races(players, penalties=False):
    """Press-your-luck games small and brisk enough for value iteration over whole games."""
    sides, target = (4, 6) if players == 2 and not penalties else (3, 3)
    games = press_games(max_dice=2, max_sides=sides, max_target=target, penalties=penalties)
    return games.filter(_is_brisk)


def _is_brisk(rules):
    """Iteration crawls when hardly any turn can be banked, or hardly any roll is a bust."""
    least = max(rules.min_bank, rules.opening)
    banked, _ = turn_endings(rules, least, lambda points, rolls: True, negligible=1e-5)
    marathons, _ = turn_endings(rules, 0, lambda points, rolls: rolls >= 10, negligible=1e-5)
    return sum(banked.values()) > 0.15 and sum(marathons.values()) < 0.1
