"""Users' names, made safe for paths and addresses."""

import hashlib
import re
import unicodedata


def plain_name(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", letters)) or "x"


def slug(text: str) -> str:
    """A name that is safe in paths and addresses, and differs for different texts."""
    plain = plain_name(text)[:60]
    return plain if plain == text else f"{plain}-{hashlib.sha256(text.encode()).hexdigest()[:6]}"
