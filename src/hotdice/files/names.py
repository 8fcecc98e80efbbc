"""Users' names, made safe for paths and addresses."""

import hashlib
import os
import re
import unicodedata
from pathlib import Path

ADDRESS = r"[a-z0-9-]+\.html(#[\w-]+)?"  # of a page of the site


def plain_name(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", letters)) or "x"


def slug(text: str) -> str:
    """A name that is safe in paths and addresses, and differs for different texts."""
    plain = plain_name(text)[:60]
    return plain if plain == text else f"{plain}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"


def spelled(path: Path, base: Path = Path()) -> str:
    """One spelling for each file, as Snakemake takes another for a new input."""
    relative = os.path.relpath(path, base)
    return os.path.abspath(path) if relative.startswith("..") else relative  # noqa: PTH100
