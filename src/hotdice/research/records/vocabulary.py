"""The limits, accepted words and sentences of grading. The class page reads the same two files."""

import json
import re
import unicodedata
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache
from pathlib import Path

_VOCABULARY = json.loads(Path(__file__).with_name("vocabulary.json").read_bytes())
_SENTENCES: dict[str, str] = json.loads(Path(__file__).with_name("sentences.json").read_bytes())

LIMITS: dict[str, int] = _VOCABULARY["limits"]
SEPARATORS: list[str] = _VOCABULARY["separators"]
UNREADABLE_SUFFIXES: list[str] = _VOCABULARY["unreadable_suffixes"]
KINDS: dict[str, dict[str, list[str]]] = _VOCABULARY["kinds"]
HEADINGS: dict[str, list[str]] = _VOCABULARY["headings"]  # for a column, the likeliest first
WORDS = {meaning: frozenset[str](words) for meaning, words in _VOCABULARY["words"].items()}
ACTIONS: dict[str, str] = {w: action for action, ws in _VOCABULARY["actions"].items() for w in ws}

LONGEST_QUOTE = 30
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff]")
_REMARK = re.compile(r"\s*(\(.*\))?\s*[:?*]?\s*$")


def say(sentence: str, /, **values: object) -> str:
    return _SENTENCES[sentence].format(**values)


def quoted(text: str) -> str:
    """All of a record's own text in a message stands in these marks, so that it can be hidden."""
    cut = text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}…"
    return "“" + re.sub("[“”]", '"', cut) + "”"


def figure(value: float, digits: int = 0) -> str:
    """Halves round up, as they do in a browser, even if they fall short by a rounding error."""
    rounded = Decimal(round(value, 7)).quantize(Decimal(10) ** -digits, ROUND_HALF_UP)
    return f"{rounded:z,}".replace("-", "−")


def counted(count: int, one: str) -> str:
    return f"{count:,} {one}{'s' * (count != 1)}"


def p_in_words(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {figure(p_value, 3)}"


@lru_cache(maxsize=1 << 14)
def tidied(cell: str) -> str:
    """Without stray spaces, or the marks by which a spreadsheet is told that a cell is text."""
    text = " ".join(_UNSEEN.sub("", unicodedata.normalize("NFKC", cell)).split())
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text.removeprefix("'")


@lru_cache(maxsize=1 << 14)
def heading(cell: str) -> str:
    """`Roll (dice):` names the column `roll`."""
    return _REMARK.sub("", cell[:80].lower(), count=1)
