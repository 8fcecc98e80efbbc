"""The class that defines a game in Python, and where it came from."""

import inspect
import re
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, eq=False)
class GameClass:
    turn: type
    path: Path
    line: int
    neighbours: AbstractContextManager[None]  # lets it import the files beside it

    @property
    def paragraphs(self) -> list[str]:
        text = inspect.cleandoc(self.turn.__doc__ or "")
        return [" ".join(part.split()) for part in re.split(r"\n\s*\n", text)]
