"""A study: a folder with `games/`, `strategies/` and `experiments/`."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from hotdice.errors import HotdiceError
from hotdice.files.folders import file_with_id
from hotdice.paths import BUILT_IN_STUDY
from hotdice.rules import Game, game_files, load_game
from hotdice.strategies.roster import Roster

PARTS = ("games", "strategies", "experiments")


@dataclass(frozen=True)
class Study:
    folder: Path
    _games: dict[str | Path, Game] = field(default_factory=dict, compare=False)

    @staticmethod
    def is_one(folder: Path) -> bool:
        return any((folder / part).is_dir() for part in PARTS)

    @classmethod
    def find(cls, folder: str | Path | None = None) -> "Study":
        """The given folder; else the study around the working directory; else the built-in one."""
        if found := cls.at(Path(folder or ".")):
            return found
        if folder:
            raise HotdiceError(
                f"{folder} is not a study: it has no games, strategies or experiments folder. "
                "Start one with `hotdice init`."
            )
        # Many a folder above has a `games`, so there it takes a study's own file to count.
        above = (study for parent in Path.cwd().parents if (study := cls.at(parent)))
        marked = (study for study in above if file_with_id(study.folder, "study"))
        return next(marked, cls(BUILT_IN_STUDY))

    @classmethod
    def at(cls, folder: Path) -> "Study | None":
        """The folder itself, or else its `data/` if it is a clone of hotdice."""
        if cls.is_one(folder):
            return cls(folder)
        is_a_clone = (folder / "src" / "hotdice").is_dir() and cls.is_one(folder / "data")
        return cls(folder / "data") if is_a_clone else None

    @cached_property
    def roster(self) -> Roster:
        return Roster([self.folder / "strategies"])

    def game(self, name: str | Path) -> Game:
        if name not in self._games:
            self._games[name] = load_game(name, [self.folder / "games"])
        return self._games[name]

    def own_game_ids(self) -> list[str]:
        return list(game_files(self.folder / "games"))

    def game_ids(self) -> list[str]:
        """The study's own and the built-in ones."""
        return sorted(game_files(BUILT_IN_STUDY / "games") | game_files(self.folder / "games"))

    def all_games(self) -> list[Game]:
        return [self.game(name) for name in self.game_ids()]
