"""The `@strategy` decorator."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from hotdice.errors import HotdiceError, suggestion
from hotdice.players.views import Hand, Turn
from hotdice.strategies.parameters import Value, check_default

Family = Literal["press-your-luck", "keep-and-reroll"]
VIEWS: dict[str, type[Turn] | type[Hand]] = {"press-your-luck": Turn, "keep-and-reroll": Hand}
FAMILIES = tuple(VIEWS)
ENDGAMES = ("sure", "race", "own")
SUPPLIED = ("rng", "memory")  # parameters that hotdice fills in


@dataclass(frozen=True, eq=False)
class Strategy:
    """A way to play. Calling it calls the function that it was made from."""

    name: str
    family: str
    description: str
    defaults: dict[str, Value] = field(default_factory=dict)
    function: Callable[..., Any] | None = None  # None where a solver plays
    rate: Callable[..., float] | None = None
    endgame: Literal["sure", "race", "own"] = "sure"

    def __call__(self, *args: Any, **parameters: Any) -> Any:
        if not self.function:
            raise HotdiceError(f"{self.name} is a solver's play, and cannot be called.")
        return self.function(*args, **parameters)

    @property
    def functions(self) -> list[Callable[..., Any]]:
        return [function for function in (self.function, self.rate) if function]

    @property
    def simulated_only(self) -> bool:
        return any(name in SUPPLIED for f in self.functions for name in parameter_names(f))


def strategy(
    family: Family,
    *,
    name: str | None = None,
    rate: Callable[..., float] | None = None,
    endgame: Literal["sure", "race", "own"] = "sure",
) -> Callable[[Callable[..., Any]], Strategy]:
    """Make a function a strategy. Its docstring says the play in words.

    A press-your-luck function takes a `Turn` and returns whether to bank. It keeps the most
    points, unless `rate` is given: then it keeps what leads to the `Turn` rated highest.
    `endgame` is what overrules it in a whole game: "sure" banks a certain win and never a certain
    loss; "race" also banks on reaching the target, and in a last turn once ahead; "own" nothing.

    A keep-and-reroll function takes a `Hand` and returns the faces to keep.

    Further parameters need defaults. One named `rng` is given a seeded `random.Random`, and one
    named `memory` a dict that is emptied for each game.
    """
    if callable(family):
        raise HotdiceError('write @strategy(family="press-your-luck") or "keep-and-reroll".')
    for key, word, known in ("family", family, FAMILIES), ("endgame", endgame, ENDGAMES):
        if word not in known:
            raise HotdiceError(f"{key}: '{word}' is unknown. {suggestion(str(word), known)}")
    if family == "keep-and-reroll" and (rate or endgame != "sure"):
        raise HotdiceError("rate and endgame are for press-your-luck strategies. Remove them.")

    def define(function: Callable[..., Any]) -> Strategy:
        title = name or function.__name__.lower().strip("_").replace("_", "-")
        if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,59}", title):
            raise HotdiceError(
                f"'{title}' cannot name a strategy. Use letters a to z, digits and hyphens."
            )
        description = " ".join((inspect.getdoc(function) or "").split())
        defaults = {**(_defaults(rate) if rate else {}), **_defaults(function)}
        return Strategy(title, family, description, defaults, function, rate, endgame)

    return define


def parameter_names(function: Callable[..., Any]) -> list[str]:
    """All but the first, which is the view."""
    return list(inspect.signature(function).parameters)[1:]


def _defaults(function: Callable[..., Any]) -> dict[str, Value]:
    parameters = list(inspect.signature(function).parameters.values())
    if not parameters:
        raise HotdiceError(f"{function.__name__} must take the turn or hand as its first argument.")
    return {p.name: check_default(p) for p in parameters[1:] if p.name not in SUPPLIED}
