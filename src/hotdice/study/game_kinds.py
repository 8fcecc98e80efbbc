"""The kinds of game that a site tells apart, with the jobs and the pages that each one gets.

To add a kind, give it a row in `GAME_KINDS`, choose it in `kind_of`, and write its templates.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from hotdice.study.store.schema import BASELINE

if TYPE_CHECKING:
    from hotdice.rules import Rules

# The families, as templates call them.
MATCHES = {"press-your-luck": "press", "keep-and-reroll": "keep", "scorecard": "card"}


class GameKind(NamedTuple):
    pages: Mapping[str, str]  # by topic: the template is `_TOPIC-NAME.qmd`
    jobs: frozenset[str]  # those of `CHOSEN_JOBS` that suit it
    lasts_alone: bool  # whether a game alone has more than one turn, and so gets the job `solo`
    has_lesson: bool = True  # a lesson kit with record sheets, and a page of graded records
    has_practice: bool = True  # whether the practice game and the class page can play its tables


_ONE_TURN = frozenset({BASELINE, "describe", "describe_win", "thumb", "profile", "export"})
_WHOLE_GAME = frozenset({"overview"})
_CARD = frozenset({"card", "export"})
CHOSEN_JOBS = _ONE_TURN | _WHOLE_GAME | _CARD


def _general(jobs: frozenset[str], lasts_alone: bool) -> GameKind:
    return GameKind({"game": "general"}, jobs, lasts_alone, has_lesson=False, has_practice=False)


def _pages(turn: str, match: str) -> dict[str, str]:
    luck = {"luck": turn} if turn == "press" else {}
    return {"game": turn, "win": match, **luck, "print-card": turn}


GAME_KINDS = {
    "press": GameKind(_pages("press", "press"), _ONE_TURN, lasts_alone=True),
    "keep": GameKind(_pages("keep", "keep"), _ONE_TURN, lasts_alone=False),
    # The dice to roll do not say how these turns stand, so their pages go by states.
    "press by states": GameKind(_pages("states", "press"), _ONE_TURN, lasts_alone=True),
    "keep by states": GameKind(_pages("states", "keep"), _ONE_TURN, lasts_alone=False),
    # Only the general engine plays these, and no one turn describes them.
    "general press": _general(_WHOLE_GAME, lasts_alone=True),
    "general keep": _general(_WHOLE_GAME, lasts_alone=False),
    "memory": _general(_WHOLE_GAME | {"export"}, lasts_alone=True),
    "card": GameKind({"game": "card"}, _CARD, True, has_lesson=False, has_practice=False),
}


def kind_of(
    rules: Mapping[str, Any], is_general: bool = False, has_memory: bool = False
) -> GameKind:
    """`rules` has the keys of the rule file."""
    from hotdice.rules.weights import weighs_each_die  # `pages.py` must not wait for NumPy.

    match = MATCHES[rules["family"]]
    if is_general:
        return GAME_KINDS["memory" if has_memory else f"general {match}"]
    by_states = rules.get("code") or rules.get("qualifiers") or weighs_each_die(rules)
    return GAME_KINDS[f"{match} by states" if by_states else match]


def possible_kinds(rules: "Rules") -> list[GameKind]:
    """The kind if a fast path plays the game comes first, and the kind if none does comes last.

    It can take minutes to find that a turn in Python is too large to list, or that its loops cost
    points. So the plan allows for both, and the job `solve` finds out.
    """
    keys = rules.model_dump()
    if not (code := getattr(rules, "code", None)):
        return [kind_of(keys)]
    general = kind_of(keys, is_general=True, has_memory=code.has_memory)
    return [general] if code.varies else [kind_of(keys), general]
