"""Rolls as sorted tuples of faces, with whole-number weights."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement
from math import comb, factorial, prod

from hotdice.errors import HotdiceError, TooLargeError

Faces = tuple[int, ...]

MAX_KEEPS = 700_000


def live_faces(weights: Sequence[int]) -> Faces:
    return tuple(face for face, weight in enumerate(weights, 1) if weight)


def rolls(dice: int, weights: Sequence[int]) -> Iterator[tuple[Faces, int]]:
    """Each distinct roll with its weight. The weights sum to `sum(weights) ** dice`."""
    for roll in combinations_with_replacement(live_faces(weights), dice):
        orders = factorial(dice) // prod(map(factorial, Counter(roll).values()))
        yield roll, orders * prod(weights[face - 1] for face in roll)


def splits(roll: Faces) -> list[tuple[Faces, Faces]]:
    """Each distinct way to part a roll into dice kept and dice left, keeping none included."""
    counts = Counter(roll).items()
    found: list[tuple[Faces, Faces]] = [((), ())]
    for face, n in counts:
        ways = [((face,) * k, (face,) * (n - k)) for k in range(n + 1)]
        found = [(kept + more, left + rest) for kept, left in found for more, rest in ways]
    return found


def refuse_too_many_keeps(dice: int, weights: Sequence[int]) -> None:
    sides = len(live_faces(weights))
    keeps = comb(2 * sides + dice, dice)
    if keeps > MAX_KEEPS:
        raise TooLargeError(
            f"{dice} dice of {sides} sides make {keeps:,} ways to roll and keep; "
            f"the limit is {MAX_KEEPS:,}. Use fewer dice or sides."
        )


def parse_faces(typed: str | Sequence[int], sides: int) -> Faces:
    """Read `3,5,5,5`, `3 5 5 5`, `3-5-5-5` or, while every face is one digit, `3555`."""
    one_piece = isinstance(typed, str | int)
    text = str(typed).strip() if one_piece else ",".join(map(str, typed))
    if not re.fullmatch(r"[0-9]{1,20}((\s*[,\-–]\s*|\s+)[0-9]{1,20})*", text):
        raise HotdiceError(f"'{text}' is not a list of faces. Type them as 3,5,5,5.")
    words = re.findall(r"[0-9]+", text)
    if len(words) == 1 and sides < 10 and one_piece:
        words = list(text)
    faces = tuple(sorted(map(int, words)))
    for face in faces:
        if not 1 <= face <= sides:
            raise HotdiceError(
                f"'{text}': these dice have no face {face}. Type faces from 1 to {sides}, "
                "with commas between them."
            )
    return faces


def spell(faces: Sequence[int]) -> str:
    return "-".join(map(str, faces))
