"""From bytes, in any usual encoding, to text."""

import json
import re
from pathlib import Path

import yaml

from hotdice.errors import HotdiceError
from hotdice.files.messages import refusal

MAX_BYTES = 200_000
_SETTINGS = json.loads(Path(__file__).with_name("encodings.json").read_bytes())  # The site's too.
ENCODINGS: list[str] = _SETTINGS["encodings"]
# A few names say little. Without these odds, chardet reads Hélène as Hélčne.
WESTERN_ODDS: float = _SETTINGS["western_odds"]


def read_text(path: Path, source: str) -> str:
    """Messages call the file `source`."""
    raw = read_bytes(path, source)
    if not (encoding := encoding_of(raw)):
        raise HotdiceError(f"{source}: this is not text in a known encoding. Save it as UTF-8.")
    return _tidied(raw.decode(encoding).lstrip("\ufeff"), source)


def read_bytes(path: Path, source: str, most: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(most + 1)
    except FileNotFoundError:
        raise HotdiceError(f"{source}: no such file. Check the path.") from None
    except IsADirectoryError:
        raise HotdiceError(f"{source}: this is a folder. Name a file in it.") from None
    except OSError as error:
        raise HotdiceError(f"{source}: cannot read the file: {error.strerror}.") from None
    if len(raw) > most:
        raise HotdiceError(f"{source}: the file is over {most:,} bytes. Is it the right one?")
    return raw


def encoding_of(raw: bytes) -> str | None:
    """None if it is not text."""
    if raw.isascii() and not re.search(rb"[\0-\4]", raw):
        return "ascii"  # Importing chardet would add a tenth to every short command.
    import chardet

    def likelihood(guess: chardet.DetectionDict) -> float:
        return guess["confidence"] * (WESTERN_ODDS if guess["encoding"] == "Windows-1252" else 1)

    guesses = chardet.detect_all(
        raw, ignore_threshold=True, max_bytes=len(raw), include_encodings=ENCODINGS
    )
    return max(guesses, key=likelihood)["encoding"]


def _tidied(text: str, source: str) -> str:
    """Plain line ends and spaces, and no tabs on blank lines."""
    text = re.sub(r"\r+\n|\r", "\n", text).replace("\xa0", " ").removesuffix("\x1a")
    if odd := yaml.reader.Reader.NON_PRINTABLE.search(text):
        problem = f"found the control character {odd[0]!r}. Save the file as plain UTF-8 text."
        raise refusal(source, _line_at(text, odd.start()), (), problem)
    return re.sub(r"(?m)^ *\t[ \t]*$", "", text)


def _line_at(text: str, index: int) -> int:
    return text.count("\n", 0, index) + 1
