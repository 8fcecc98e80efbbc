"""Finding strategies: every `@strategy` in a folder's Python files, with no registration."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hotdice.errors import HotdiceError, suggestion
from hotdice.files.mentions import files_named_in, files_under
from hotdice.files.scripts import run_file
from hotdice.paths import BUILT_IN_STUDY
from hotdice.strategies import parameters
from hotdice.strategies.definition import FAMILIES, Strategy
from hotdice.strategies.parameters import Value

_FOR_POINTS, _TO_WIN = (
    "Play for the best mean score of a turn.",
    "Play for the best chance to win the game.",
)
SOLVERS = [
    *(Strategy("optimal-points", f, _FOR_POINTS, title="Best play for points") for f in FAMILIES),
    *(Strategy("optimal-win", f, _TO_WIN, title="Best play to win") for f in FAMILIES),
    Strategy(
        "duel-the-leader",
        "press-your-luck",
        "Play the perfect two-player game against the leading rival, as if that rival had "
        "`handicap` more points.",
        {"handicap": 0},
    ),
    Strategy(
        "near-best",
        "press-your-luck",
        "For groups too large to solve: play against as many copies of the leader as would be "
        "the same threat as all the rivals.",
        title="Near-best play",
    ),
]


@dataclass(frozen=True)
class Entry:
    """A strategy with the parameters that were given for it."""

    strategy: Strategy
    given: Mapping[str, Value]

    @property
    def label(self) -> str:
        return parameters.label(self.strategy.name, self.given)

    @property
    def values(self) -> dict[str, Value]:
        return {**self.strategy.defaults, **self.given}

    def title(self, beside: Iterable["Entry"] = ()) -> str:
        """Parameters that it has no place for follow in brackets, if they tell entries apart."""
        settings = [each.values for each in beside if each.strategy.name == self.strategy.name]
        title, others = self.strategy.title or self.strategy.name.replace("-", " ").capitalize(), []
        for key, value in self.values.items():
            if f"{{{key}}}" in title:
                title = title.replace(f"{{{key}}}", parameters.spelled(value))
            elif self.given and any(each[key] != value for each in settings):
                others.append(f"{key} {parameters.spelled(value)}")
        return f"{title} ({', '.join(others)})" if others else title


class Roster:
    """The strategies of some folders and the built-in ones. An earlier folder's name wins."""

    def __init__(self, folders: Sequence[Path] = ()) -> None:
        built_in = BUILT_IN_STUDY / "strategies"
        self.folders = [*(folder for folder in folders if folder.resolve() != built_in), built_in]
        self._files: dict[Strategy, Path] = {}
        self._sources: dict[Path, list[Path]] = {}

    @cached_property
    def strategies(self) -> dict[tuple[str, str], Strategy]:
        found = {(solver.family, solver.name): solver for solver in SOLVERS}
        for folder in reversed(self.folders):
            found |= self._in_folder(folder)
        return dict(sorted(found.items()))

    def _in_folder(self, folder: Path) -> dict[tuple[str, str], Strategy]:
        found: dict[tuple[str, str], Strategy] = {}
        for path in sorted(folder.glob("*.py")):
            for each in load_file(path) if path.name[0] not in "._#~" else []:
                if twin := found.get((each.family, each.name)):
                    raise HotdiceError(
                        f"{path}: '{each.name}' is also defined in {self._files[twin].name}. "
                        "Rename one of them."
                    )
                found[each.family, each.name], self._files[each] = each, path
        return found

    def find(self, family: str, name: str) -> Strategy:
        if name.endswith(".py"):
            return _only_one(Path(name), family)
        if found := self.strategies.get((family, name.lower().replace("_", "-"))):
            return found
        names = [each.name for each in self.strategies.values() if each.family == family]
        if any(name == known for _, known in self.strategies):
            raise HotdiceError(f"'{name}' does not play {family} games. {suggestion('', names)}")
        raise HotdiceError(f"there is no strategy '{name}'. {suggestion(name, names)}")

    def entry(self, family: str, spec: str | Strategy) -> Entry:
        if isinstance(spec, Strategy):
            return Entry(spec, {})
        if not isinstance(spec, str):
            raise HotdiceError(
                f"{spec!r} is no strategy. Give a name, or use @strategy(family=...)."
            )
        name, texts = parameters.split_spec(spec)
        found = self.find(family, name)
        return Entry(found, parameters.convert(found.name, found.defaults, texts))

    def is_built_in(self, found: Strategy) -> bool:
        return found not in self._files or self._files[found].parent == self.folders[-1]

    def sources(self, found: Strategy) -> list[Path]:
        """Every file that a strategy might read. Other strategies' count only if it names them."""
        if found not in self._files:
            return []
        if (file := self._files[found]) not in self._sources:
            others = set(self._files.values()) - {file}
            files = set(files_under(file.parent)) - others
            while named := {other for other in others - files if _is_named(other, files)}:
                files |= named
            roots = [file.parent, file.parent.parent, Path()]
            named = set(files_named_in((f for f in files if f.suffix == ".py"), roots))
            self._sources[file] = sorted(files | named)
        return self._sources[file]


def load_file(path: Path) -> list[Strategy]:
    """The strategies that a file defines."""
    module = run_file(path)
    defined = [
        value
        for value in vars(module).values()
        if isinstance(value, Strategy) and value.functions[0].__module__ == module.__name__
    ]
    for each in defined:
        if any(each.name == solver.name for solver in SOLVERS):
            raise HotdiceError(f"{path}: the name '{each.name}' is the solver's. Choose another.")
    return list(dict.fromkeys(defined))


def _only_one(path: Path, family: str) -> Strategy:
    found = [each for each in load_file(path) if each.family == family]
    if len(found) != 1:
        raise HotdiceError(
            f"{path}: defines {len(found)} {family} strategies. To name a strategy by its file, "
            "put exactly one in it."
        )
    return found[0]


def _is_named(module: Path, files: Iterable[Path]) -> bool:
    word = re.compile(rf"\b{re.escape(module.stem)}\b".encode())
    return any(word.search(file.read_bytes()) for file in files if file.suffix == ".py")
