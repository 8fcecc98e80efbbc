"""Numbers, dice and users' text, as they go into a page."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any

from markupsafe import Markup

from hotdice.report.quarto import JOINER
from hotdice.rules.phrases import listed

_PIPS = tuple("123456")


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
    return _inert(" ".join(str(value).split()))


def _inert(text: str) -> Markup:
    return Markup(re.sub("[{`$\n]", lambda sign: f"&#{ord(sign[0])};", html.escape(text)))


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
    """`3-5-5-5`, drawn. A face with a name is written out."""
    if not faces:
        return Markup("–")
    rolled = faces.split("-")
    drawn, label = "".join(map(_die, _gathered(rolled))), as_html(", ".join(rolled))
    return Markup(f'<span class="dice" role="img" aria-label="{label}">{drawn}</span>')


def _gathered(faces: list[str]) -> Iterator[str]:
    """Words take room, so several alike are counted."""
    for face, run in groupby(faces):
        count = len(list(run))
        yield from [face] * count if face.isdigit() or count == 1 else [f"{count}× {face}"]


def _die(face: str) -> str:
    if face in _PIPS:
        return f'<span class="die die-{face}"></span>'
    kind = "" if re.fullmatch("[0-9]{1,2}", face) else " die-word"
    return f'<span class="die{kind}">{as_markdown(face)}</span>'


def printed_dice(faces: str) -> Markup:
    drawn = (
        f"#die({face})" if face in _PIPS else f"#named-die({typst_text(face)})"
        for face in _gathered(faces.split("-"))
    )
    return Markup(f"`#box[{''.join(drawn)}];`{{=typst}}")


def typst_text(text: str) -> str:
    escaped = re.sub(r"[^\w ]", lambda sign: f"\\u{{{ord(sign[0]):x}}}", text)
    return f'"{escaped}"'


def typst_value(value: str | Iterable[Any]) -> Markup:
    """Text, or lists of it, for a raw block of Typst."""
    if isinstance(value, str):
        return Markup(typst_text(value))
    return Markup(f"({''.join(f'{typst_value(each)},' for each in value)})")


def code(value: object) -> Markup:
    return Markup(f"<code>{as_markdown(value)}</code>")


def command(line: str) -> Markup:
    """A command that wraps between its words, and not at the dashes of a flag."""
    words = " ".join(f"<code>{_inert(word)}</code>" for word in line.split(" "))
    return raw_block(f'<p class="command">{words}</p>')


def listing(source: str) -> Markup:
    """Lines of code that stay text."""
    lines = "\n".join(source.strip().splitlines())
    return raw_block(f'<pre class="listing" tabindex="0"><code>{_inert(lines)}</code></pre>')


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
    "typst": typst_value,
    "code": code,
    "command": command,
    "listing": listing,
    "html": as_html,
    "described": described,
    "together": together,
}
