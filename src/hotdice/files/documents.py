"""The one way to read YAML: a file as people save it becomes a checked Pydantic model."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import (
    BaseModel,
    ValidationError,
)

from hotdice.errors import HotdiceError
from hotdice.files.decoding import read_text
from hotdice.files.messages import Key, folded, refusal, shown, validation_problem
from hotdice.files.parser import parse

Model = TypeVar("Model", bound=BaseModel)


@dataclass(frozen=True)
class Document:
    """A file's contents as dicts, lists, text and None, with the line of each key."""

    source: str
    data: dict[str, Any]
    lines: Mapping[Key, int]

    def validate(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.data)
        except ValidationError as failure:
            error = failure.errors()[0]
            key = error["loc"] + getattr(error.get("ctx", {}).get("error"), "key", ())
            raise self.refusal(validation_problem(error), *key) from None

    def refusal(self, problem: str, *key: str | int) -> HotdiceError:
        found: Key = ()
        for part in key:
            # Pydantic also lists the branch of a union that it tried, which no file contains.
            if folded((*found, part)) in self.lines:
                found = (*found, part)
        return refusal(self.source, self.lines.get(folded(found)), found, problem)


def read_model(path: Path, model: type[Model]) -> Model:
    return read_document(path).validate(model)


def read_document(path: Path, source: str | None = None) -> Document:
    """Parse a file that holds one mapping. Messages call it `source`, or else by its path."""
    source = source or str(path)
    data, lines = parse(read_text(path, source), source)
    if not isinstance(data, dict):
        raise refusal(source, 1, (), f"expected lines of 'key: value', but found {shown(data)}.")
    return Document(source, data, lines)
