"""Numbers, dice and users' text, as they go into a page."""

import html
import re
from collections.abc import Callable, Iterable
from typing import Any

from markupsafe import Markup

from hotdice.report.quarto import JOINER
from hotdice.store.rows import listed


def as_markdown(value: object) -> Markup:
    """Text that stays text. As an entity, no sign can start markup."""
    if isinstance(value, Markup):
        return value
    text = number(value, 4) if isinstance(value, float) else re.sub(r"\s+", " ", str(value))
    escaped = re.sub(r"[!-+\-./:-@\[-`{-~]", lambda sign: f"&#{ord(sign[0])};", text)
    return Markup(re.sub("(?<=&#12[35];)(?=&#12[35];)", JOINER, escaped))


def as_html(value: object) -> Markup:
    """The same inside a raw HTML block, which must stay on one line."""
    if isinstance(value, Markup):
        return value
    escaped = html.escape(" ".join(str(value).split()))
    return Markup(re.sub("[{`$]", lambda sign: f"&#{ord(sign[0])};", escaped))


def raw_block(markup: str) -> Markup:
    return Markup(f"\n```{{=html}}\n{markup}\n```\n")


def number(value: float | None, digits: int = 0) -> str:
    return "–" if value is None else f"{value:z,.{digits}f}".replace("-", "−")


def percent(value: float | None, digits: int = 1) -> str:
    return "–" if value is None else f"{number(100 * value, digits)}%"


def points(value: float | None, digits: int = 2) -> str:
    """A difference between shares, in percentage points."""
    return number(None if value is None else 100 * value, digits)


def tiny(value: float | None) -> str:
    if not value:
        return number(value)
    mantissa, exponent = f"{value:.1e}".split("e")
    raised = str(int(exponent)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{value:.2g}" if value >= 0.001 else f"{mantissa}×10{raised}"


def count(value: int, one: str, many: str = "") -> str:
    return f"{value:,} {one if value == 1 else many or one + 's'}"


def dice(faces: str | None) -> Markup:
    """`3-5-5-5`, drawn."""
    if not faces:
        return Markup("–")
    rolled = [int(face) for face in faces.split("-")]
    drawn = "".join(
        f'<span class="die die-{face}"></span>' if face <= 6 else f'<span class="die">{face}</span>'
        for face in rolled
    )
    label = ", ".join(map(str, rolled))
    return Markup(f'<span class="dice" role="img" aria-label="{label}">{drawn}</span>')


def printed_dice(faces: str) -> Markup:
    return Markup("`#box[" + "".join(f"#die({int(f)})" for f in faces.split("-")) + "];`{=typst}")


def code(value: object) -> Markup:
    return Markup(f"<code>{as_markdown(value)}</code>")


def described(docstring: str) -> Markup:
    """Text in which what stands in backticks is set in code type."""
    parts = docstring.split("`")
    return Markup("").join(code(p) if i % 2 else as_markdown(p) for i, p in enumerate(parts))


def together(words: Iterable[object]) -> str:
    return listed([str(word) for word in words] or ["none"])


FILTERS: dict[str, Callable[..., Any]] = {
    "num": number,
    "pct": percent,
    "pp": points,
    "tiny": tiny,
    "counted": count,
    "dice": dice,
    "printed_dice": printed_dice,
    "code": code,
    "html": as_html,
    "described": described,
    "together": together,
}
