"""One unit of the workflow. Its name holds a hash of all that its results depend on.

So a changed rule, strategy or engine makes a new name, which Snakemake has yet to build, and
everything else is found already done.
"""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from hotdice.engines import PACKAGES
from hotdice.errors import BuildError
from hotdice.files import source_hash
from hotdice.names import plain_name
from hotdice.paths import PACKAGE
from hotdice.rules import Game, Rules
from hotdice.store.schema import FORMAT, tables
from hotdice.strategies.roster import Roster


class Kind(NamedTuple):
    tables: str  # that it writes
    parts: str = ""  # of the game's family, which it reaches through `Engine.part`


_PLAYING = "table points win leader player"
KINDS = {
    "catalog": Kind(
        "games experiments experiment_games entries parameters unsolved sources published_pdf"
    ),
    "solve": Kind(
        "solutions odds survival thresholds leaves choices streaks bust_points "
        "stages keeps targets target_keeps",
        "table points survey",
    ),
    "win": Kind("wins lengths head_starts frontier pots opening_pdf deviations", "table win duel"),
    "thumb": Kind("thumbs", f"{_PLAYING} thumb duel survey"),
    "advise": Kind("advice", "table advise"),
    "example": Kind("examples", "table"),
    "evaluate": Kind(
        "turns turn_pdf turn_losses matches responses match_losses", f"{_PLAYING} survey duel"
    ),
    "league": Kind("league", f"{_PLAYING} duel"),
    "simulate": Kind("turn_counts match_counts samples notes", f"{_PLAYING} simulate"),
    "pair": Kind("league_counts", f"{_PLAYING} simulate"),
    "profile": Kind("profiles convergence streak_counts", f"{_PLAYING} simulate"),
    "export": Kind("", "table"),
}


@dataclass(frozen=True)
class Job:
    kind: str
    topic: str  # for people
    game_id: str = ""
    rules: dict[str, Any] = field(default_factory=dict)
    experiment: str = ""
    strategies: list[str] = field(default_factory=list)
    opponents: dict[str, str] = field(default_factory=dict)  # by player count; "" for a lone turn
    settings: dict[str, Any] = field(default_factory=dict)
    sources: list[str] = field(default_factory=list)  # hashes of the strategies' files

    @cached_property
    def game(self) -> Game:
        return Game(self.game_id, TypeAdapter(Rules).validate_python(self.rules), self.game_id)

    @property
    def tables(self) -> list[str]:
        return KINDS[self.kind].tables.split()

    @property
    def strategy_names(self) -> list[str]:
        specs = {*self.strategies, *self.opponents.values()}
        return sorted({spec.partition(":")[0] for spec in specs if spec})

    def require_sources(self, roster: Roster) -> None:
        """Results of an edited strategy must not be stored under the name of the old one."""
        for name, planned in zip(self.strategy_names, self.sources, strict=True):
            if roster.fingerprint(roster.find(self.rules["family"], name)) != planned:
                raise BuildError(f"{name} was edited during the build. Run the build again.")

    @cached_property
    def spec(self) -> str:
        return json.dumps(asdict(self), sort_keys=True)

    @cached_property
    def name(self) -> str:
        code = _code_of(self.kind, self.rules.get("family"))
        digest = hashlib.sha256(f"{self.spec}{code}".encode()).hexdigest()
        return f"{self.kind}.{plain_name(self.topic)[:80]}.{digest[:12]}"

    @classmethod
    def read(cls, path: Path) -> "Job":
        return cls(**json.loads(path.read_bytes()))


@cache
def _code_of(kind: str, family: str | None) -> str:
    parts = [f"{PACKAGES[family]}.{part}" for part in KINDS[kind].parts.split()] if family else []
    columns = [
        [(n, c.type) for n, c in tables()[t].columns.items()] for t in KINDS[kind].tables.split()
    ]
    return f"{FORMAT}{columns}{code_hash(f'jobs.{kind}', 'jobs.runner', *parts)}"


def code_hash(*modules: str) -> str:
    """A hash of these modules of hotdice and of all that they import from it."""
    found: set[Path] = set()
    waiting = [path for module in modules if (path := _module_file(module))]
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += _imported_by(path)
    return source_hash(sorted(found))


@cache
def _module_file(module: str) -> Path | None:
    place = PACKAGE / module.replace(".", "/")
    return next((p for p in (place.with_suffix(".py"), place / "__init__.py") if p.is_file()), None)


@cache
def _imported_by(path: Path) -> list[Path]:
    # Ruff keeps imports in this one form, and matching it is far quicker than parsing.
    statement = r"^\s*from hotdice\.([\w.]+) import (\([^)]*\)|.*)"
    modules = [
        name
        for module, names in re.findall(statement, path.read_text(encoding="utf-8"), re.MULTILINE)
        for name in (module, *(f"{module}.{word}" for word in re.findall(r"\b[a-z_]+\b", names)))
    ]
    return [file for module in modules if (file := _module_file(module))]
