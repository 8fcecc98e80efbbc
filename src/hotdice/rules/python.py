"""The rules of a game written in Python: its class, and the keys of its match."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import InstanceOf, PlainSerializer

from hotdice.errors import HotdiceError, blamed_on
from hotdice.files.documents import Document
from hotdice.files.hashing import short_hash, source_hash
from hotdice.files.imports import is_self_contained
from hotdice.files.scripts import run_file
from hotdice.rules.exploring import Explorer
from hotdice.rules.game_class import GameClass
from hotdice.rules.matches import CommonRules, PotRules, RaceRules


@dataclass(frozen=True, eq=False)
class Code(GameClass):
    text_hash: str

    @cached_property
    def explored(self) -> Explorer:
        return Explorer(self)

    @cached_property
    def hash(self) -> str:
        """Equal only for games that play alike, so results can be stored under it.

        A file that imports or opens anything may play otherwise tomorrow with the same text. So its
        hash covers every state, roll and move that it gives now.
        """
        if is_self_contained(compile(self.path.read_bytes(), self.path, "exec", dont_inherit=True)):
            return self.text_hash
        return short_hash(self.text_hash, self.paragraphs, self.explored.fingerprint())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Code) and self.hash == other.hash

    def __hash__(self) -> int:
        return hash(self.hash)


class PythonRules(CommonRules):
    code: Annotated[InstanceOf[Code], PlainSerializer(lambda code: code.hash, return_type=str)]

    def as_written(self) -> dict[str, Any]:
        return super().as_written() | {"code": self.code}


class PythonRace(RaceRules, PythonRules):
    pass


class PythonPot(PotRules, PythonRules):
    pass


PYTHON_FAMILIES: dict[str, type[PythonRace] | type[PythonPot]] = {
    "press-your-luck": PythonRace,
    "keep-and-reroll": PythonPot,
}


def read_python_game(path: Path, source: str) -> Document:
    """Its keys, as if from a rule file."""
    module = run_file(path)
    found = [
        value
        for value in vars(module).values()
        if isinstance(value, type) and "__game__" in vars(value)
        if value.__module__ == module.__name__
    ]
    if len(set(found)) != 1:
        raise HotdiceError(
            f"{source}: defines {len(set(found))} games. Put @game(...) on exactly one class, or "
            "begin the file's name with _ if it is only a helper."
        )
    turn = found[0]
    keys, line = turn.__game__  # type: ignore[attr-defined]
    for part, words in ("__doc__", "a docstring that gives its rules"), ("start", "`start`"):
        if not hasattr(turn, part) or (part == "__doc__" and not (turn.__doc__ or "").strip()):
            raise HotdiceError(f"{source}, line {line}: the class needs {words}.")
    for method in "dice(self, state)", "moves(self, state, roll)":
        if not callable(getattr(turn, method.partition("(")[0], None)):
            raise HotdiceError(f"{source}, line {line}: the class needs a method {method}.")
    helpers = [getattr(each, "__file__", None) for each in module.__neighbours__.modules.values()]
    if problem := _misspelt_method(turn, [path, *map(Path, filter(None, helpers))]):
        raise HotdiceError(f"{source}, line {line}: {problem}")
    code = Code(turn, path, line, module.__neighbours__, source_hash([path]))
    try:
        _ = code.hash  # This may play the game, and so find a mistake in it.
    except HotdiceError as error:
        raise blamed_on(source, error) from None
    given = {
        "name": re.sub(r"(?<=[a-z])(?=[A-Z])", " ", turn.__name__),
        "family": "keep-and-reroll" if "goal" in keys else "press-your-luck",
        **keys,
        "code": code,
    }
    return Document(source, given, {(): line} | {(key.lower(),): line for key in keys})


def _misspelt_method(turn: type, files: list[Path]) -> str | None:
    """An optional one, without which a different game would be played with no error."""
    code = b" ".join(file.read_bytes() for file in files if file.suffix == ".py")
    used = set(re.findall(r"\.(\w+)", code.decode(errors="replace")))
    unused = [name for name, value in vars(turn).items() if callable(value) and name not in used]
    for meant in "score", "describe":
        if not hasattr(turn, meant) and (near := get_close_matches(meant, unused, 1, 0.8)):
            return f"nothing calls the method `{near[0]}`. Did you mean `{meant}`?"
    return None
