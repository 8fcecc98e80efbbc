"""Solve, simulate and explain dice games.

The names in `__all__` are the public interface; every submodule is private. They load on first
use, so that a strategy file or `hotdice --help` does not wait for the engines.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hotdice.api import advise, evaluate, list_games, list_strategies, replay, simulate, solve
    from hotdice.errors import HotdiceError
    from hotdice.paths import RULES
    from hotdice.players.views import Hand, Turn
    from hotdice.report.notebook import open_results
    from hotdice.strategies.definition import strategy
    from hotdice.workflow.building import build

__version__ = "0.1.0"
__all__ = [
    "RULES",
    "Hand",
    "HotdiceError",
    "Turn",
    "advise",
    "build",
    "evaluate",
    "list_games",
    "list_strategies",
    "open_results",
    "replay",
    "simulate",
    "solve",
    "strategy",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'hotdice' has no attribute '{name}'")
    return getattr(_home(name), name)


def _home(name: str) -> object:
    match name:
        case "RULES":
            from hotdice import paths

            return paths
        case "HotdiceError":
            from hotdice import errors

            return errors
        case "Hand" | "Turn":
            from hotdice.players import views

            return views
        case "strategy":
            from hotdice.strategies import definition

            return definition
        case "build":
            from hotdice.workflow import building

            return building
        case "open_results":
            from hotdice.report import notebook

            return notebook
    from hotdice import api

    return api
