"""What a result was computed from, and whether any of it has changed since.

A user's Python can work out a path as it runs, so its inputs cannot be told from its text.
Instead, `watching.py` records each question that the code put to the world, such as "what does this
file hold?", with a fingerprint of the answer. The result is current while every answer stays the
same. Build systems call such a record a verifying trace (Mokhov, Mitchell and Peyton Jones, "Build
Systems à la Carte", 2018).
"""

import glob
import hashlib
import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Literal, Self

from hotdice.files.hashing import short_hash
from hotdice.files.names import spelled
from hotdice.files.writing import replacing

Kind = Literal["contents", "exists", "listing", "matches", "variable", "version", "unwatched"]
_ABOUT_PATHS = ("contents", "exists", "listing", "matches")


@dataclass
class Reads:
    """Fingerprints by kind of question and then by subject, such as a path."""

    answers: dict[Kind, dict[str, str | None]] = field(default_factory=dict)
    # Paths are stored relative to this folder, so that a study can be moved with its results.
    base: Path = field(default_factory=Path.cwd)

    def note(self, kind: Kind, subject: str | Path) -> None:
        """The first answer stands, so that an edit made during the work counts as a change."""
        given = str(subject)
        name = spelled(Path(given), self.base) if kind in _ABOUT_PATHS else given
        answers = self.answers.setdefault(kind, {})
        if name not in answers:
            answers[name] = self._answer(kind, name)

    def add(self, other: "Reads") -> None:
        for kind, answers in other.answers.items():
            self.answers[kind] = answers | self.answers.get(kind, {})

    @property
    def files(self) -> list[str]:
        return sorted(self.answers.get("contents", ()))

    def are_current(self) -> bool:
        """Never, if the code asked something that cannot be watched, such as another program."""
        if self.answers.get("unwatched"):
            return False
        return all(
            self._answer(kind, subject) == answer
            for kind, answers in self.answers.items()
            for subject, answer in answers.items()
        )

    def save(self, path: Path) -> None:
        with replacing(path) as temporary:
            temporary.write_text(json.dumps(self.answers, indent=1, sort_keys=True))

    @classmethod
    def load(cls, path: Path) -> Self:
        """A record that is missing or damaged vouches for nothing."""
        try:
            return cls(json.loads(path.read_bytes()))
        except (OSError, ValueError):
            return cls({"unwatched": {"the record is lost": None}})

    def _answer(self, kind: Kind, subject: str) -> str | None:
        try:
            return _ASK[kind](self.base, subject)
        except (OSError, ValueError, PackageNotFoundError):
            return None


def _contents(base: Path, name: str) -> str | None:
    if not (base / name).is_file():
        return None
    with (base / name).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _matches(base: Path, pattern: str) -> str:
    return short_hash(sorted(glob.glob(pattern, root_dir=base, recursive=True)))  # noqa: PTH207


def _listing(base: Path, name: str) -> str:
    """Less what a build and Python themselves leave in a study's folder."""
    names = {path.name for path in (base / name).iterdir()}
    return short_hash(sorted(names - {"__pycache__", ".snakemake", "results"}))


_ASK: dict[Kind, Callable[[Path, str], str | None]] = {
    "contents": _contents,
    "exists": lambda base, name: str((base / name).exists()),
    "listing": _listing,
    "matches": _matches,
    "variable": lambda _, name: short_hash(os.environ.get(name)),  # The value may be a secret.
    "version": lambda _, package: version(package),
    "unwatched": lambda *_: None,
}
