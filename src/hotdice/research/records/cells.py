"""Dice, numbers and words, as people type them into cells."""

import re
from contextlib import suppress
from functools import lru_cache

from hotdice.errors import HotdiceError
from hotdice.model.dice import Faces
from hotdice.model.faces import FaceNames
from hotdice.research.records.results import SlipError
from hotdice.research.records.vocabulary import ACTIONS, WORDS, quoted, say

_MONTH = "jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_NAMED_DATE = re.compile(rf"[\d\s.,/-]*(?<![a-z])({_MONTH})[a-z]*[\s.,/-]*\d*[\d\s.,/-]*", re.A)
_NUMBERED_DATE = re.compile(r"(\d{4}|\d\d?)([./-])(\d{4}|\d\d?)(\2(\d{4}|\d\d?))?", re.A)
_TIME = re.compile(r"\d:\d\d", re.A)
_PIPS = str.maketrans({pips: f" {face} " for face, pips in enumerate("⚀⚁⚂⚃⚄⚅", 1)})
_BETWEEN_DIGITS = re.compile(r"\band\b|[\s,;+&/|.·'’()\[\]{}\-–—−]")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}([,. '’])\d{3}(\1\d{3})*", re.A)


def spelled(names: FaceNames, faces: Faces) -> str:
    """As a record should have them."""
    bare = names.sides < 10 and names.numbered
    return ("" if bare else " ").join(map(str, names.shown(faces)))


def read_dice(names: FaceNames, column: str, text: str) -> Faces:
    faces = _faces(names, text.lower())
    if faces:
        return faces
    if text.lower() in WORDS["nothing"]:
        return ()
    refuse_date(names, column, text)
    serial = say("serial") * bool(re.fullmatch("[34][0-9]{4}", text))
    raise SlipError(
        say("not_dice", column=column, text=quoted(text), serial=serial, example=_example(names))
    )


def refuse_date(names: FaceNames, column: str, text: str) -> None:
    if _is_date(names, text.lower()):
        raise SlipError(say("date", column=column, text=quoted(text), example=_example(names)))


def _example(names: FaceNames) -> str:
    return spelled(names, tuple(min(face, names.sides) for face in (3, 5, 5)))


def _faces(names: FaceNames, text: str) -> Faces | None:
    if _is_date(names, text):
        return None
    text = re.sub(r"^([0-9]+)[.,]0+$", r"\1", text).translate(_PIPS)
    digits = _BETWEEN_DIGITS.sub("", text)
    one_by_one = names.sides < 10 and names.numbered and re.fullmatch("[0-9]+", digits)
    listed = re.sub(r"[;+&/]", ",", text).strip("()[] ")
    for typed in [*digits] if one_by_one else text, listed:
        with suppress(HotdiceError):
            return names.parse(typed)
    return None


def _is_date(names: FaceNames, text: str) -> bool:
    """3/5/5 is three dice, but no die shows the 05 or the 2005 that a spreadsheet would make."""
    if _TIME.search(text) or (_NAMED_DATE.fullmatch(text) and re.search("[0-9]", text)):
        return True
    if not _NUMBERED_DATE.fullmatch(text) or re.fullmatch(r"[0-9]+\.0+", text):
        return False
    parts = re.split("[./-]", text)
    return any(len(part) > 1 and (part[0] == "0" or int(part) > names.sides) for part in parts)


def read_action(text: str) -> str:
    if text.lower() not in ACTIONS:
        raise SlipError(say("not_an_action", text=quoted(text)))
    return ACTIONS[text.lower()]


@lru_cache(maxsize=1 << 14)
def read_number(column: str, text: str) -> int:
    """Since these are whole, a mark before three digits can only part the thousands."""
    plain = re.sub("[−–]", "-", text).removeprefix("+")
    if _THOUSANDS.fullmatch(plain):
        plain = re.sub("[^0-9-]", "", plain)
    if whole := re.fullmatch(r"(-?[0-9]{1,9})([.,]0+)?", plain):
        return int(whole[1])
    raise SlipError(say("not_a_number", column=column, text=quoted(text)))
