"""The rules of a game written in Python: its class, and the keys of its match."""

import inspect
import re
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import InstanceOf, PlainSerializer

from hotdice.errors import HotdiceError
from hotdice.files.documents import Document
from hotdice.files.hashing import source_hash
from hotdice.files.mentions import files_named_in, files_under
from hotdice.files.scripts import run_file
from hotdice.rules.matches import CommonRules, PotRules, RaceRules


@dataclass(frozen=True)
class Code:
    hash: str  # of its file, and all that the file may read
    turn: type = field(compare=False)
    path: Path = field(compare=False)
    line: int = field(compare=False)
    neighbours: AbstractContextManager[None] = field(compare=False)

    @property
    def paragraphs(self) -> list[str]:
        text = inspect.cleandoc(self.turn.__doc__ or "")
        return [" ".join(part.split()) for part in re.split(r"\n\s*\n", text)]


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


def read_python_game(path: Path, source: str) -> tuple[Document, list[Path]]:
    """Its keys, as if from a rule file, and the files that it is made from."""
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
    turn, files = found[0], _sources(path)
    keys, line = turn.__game__  # type: ignore[attr-defined]
    for part, words in ("__doc__", "a docstring that gives its rules"), ("start", "`start`"):
        if not hasattr(turn, part) or (part == "__doc__" and not (turn.__doc__ or "").strip()):
            raise HotdiceError(f"{source}, line {line}: the class needs {words}.")
    for method in "dice(self, state)", "moves(self, state, roll)":
        if not callable(getattr(turn, method.partition("(")[0], None)):
            raise HotdiceError(f"{source}, line {line}: the class needs a method {method}.")
    if problem := _misspelt_method(turn, files):
        raise HotdiceError(f"{source}, line {line}: {problem}")
    given = {
        "name": re.sub(r"(?<=[a-z])(?=[A-Z])", " ", turn.__name__),
        "family": "keep-and-reroll" if "goal" in keys else "press-your-luck",
        **keys,
        "code": Code(source_hash(files), turn, path, line, module.__neighbours__),
    }
    return Document(source, given, {(): line} | {(key.lower(),): line for key in keys}), files


def _misspelt_method(turn: type, files: list[Path]) -> str | None:
    """An optional one, without which a different game would be played with no error."""
    code = b" ".join(file.read_bytes() for file in files if file.suffix == ".py")
    used = set(re.findall(r"\.(\w+)", code.decode(errors="replace")))
    unused = [name for name, value in vars(turn).items() if callable(value) and name not in used]
    for meant in "score", "describe":
        if not hasattr(turn, meant) and (near := get_close_matches(meant, unused, 1, 0.8)):
            return f"nothing calls the method `{near[0]}`. Did you mean `{meant}`?"
    return None


def _sources(path: Path) -> list[Path]:
    """The file, the Python beside it that it names, and any data that those name."""
    files, beside = [path], [file for file in files_under(path.parent) if file.suffix == ".py"]
    for file in files:
        lines = re.findall(rb"^\s*(?:from|import)\s.*", file.read_bytes(), re.MULTILINE)
        imported = set(re.findall(r"\w+", b" ".join(lines).decode(errors="replace")))
        tops = {each: Path(each.relative_to(path.parent).parts[0]).stem for each in beside}
        files += [each for each in beside if tops[each] in imported and each not in files]
    return [*files, *(data for data in files_named_in(files, [path.parent]) if data not in files)]
