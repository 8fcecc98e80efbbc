"""The options that commands share, and printing for people and for programs."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from hotdice.errors import HotdiceError

if TYPE_CHECKING:
    from rich.progress import Progress

    from hotdice.model.faces import FaceNames

_json_streams: list[TextIO] = []
_open_bars: list["Progress"] = []  # A terminal has room for only one live display.


@contextmanager
def _diverting_prints() -> Iterator[None]:
    _json_streams.append(sys.stdout)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _json_streams.pop()


def _divert_prints(context: typer.Context, json: bool) -> bool:
    """With --json, what users' code prints goes to standard error."""
    if json:
        context.with_resource(_diverting_prints())
    return json


Json = Annotated[
    bool, typer.Option("--json", help="Print one JSON object.", callback=_divert_prints)
]
GameArgument = Annotated[
    str,
    typer.Argument(
        help="A game's id, such as greed, or the path of its file. To change a rule or a "
        "parameter, write pig:target=20."
    ),
]
Cores = Annotated[int | None, typer.Option(help="Cores to use. [default: all]")]
Solo = Annotated[bool, typer.Option("--solo", help="Play the whole game with no opponent.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same games.")]
StudyOption = Annotated[
    Path | None,
    typer.Option(help="The folder of your own games and strategies. [default: the current folder]"),
]


def number_in(option: str, text: str) -> int:
    from hotdice.files.fields import whole_number

    try:
        return whole_number(text)
    except ValueError as error:
        raise HotdiceError(f"{option}: {error}") from None


def games_in(text: str | None) -> int | None:
    return None if text is None else number_in("-n", text)


def check_parquet_name(option: str, path: Path) -> None:
    """So that a slip cannot write over a game or a strategy."""
    if path.suffix.lower() != ".parquet" or path.is_dir():
        raise HotdiceError(f"{option}: name a file that ends in .parquet, and not '{path}'.")


def face_names(game: str, study: Path | None) -> "FaceNames":
    from hotdice.engines.choosing import choose_engine
    from hotdice.study.folder import Study

    return choose_engine(Study.find(study).game(game)).model.turn.names


def note_whose_turn(game: str, study: Path | None) -> None:
    """To follow figures about a single turn."""
    from hotdice.rules import PressRules
    from hotdice.study.folder import Study

    rules = Study.find(study).game(game).rules
    if isinstance(rules, PressRules) and len(rules.distinct_seats) > 1:
        print(f"The seats of {game} differ. Figures for a single turn are for seat 1.")


def solo_measure(game: str, study: Path | None) -> str:
    """What a lone player of this game plays for."""
    from hotdice.engines.choosing import choose_engine
    from hotdice.study.folder import Study

    return (
        "total" if choose_engine(Study.find(study).game(game)).model.match.is_for_total else "turns"
    )


def is_scorecard(game: str, study: Path | None) -> bool:
    from hotdice.study.folder import Study

    return Study.find(study).game(game).rules.family == "scorecard"


def print_json(value: Any, **more: object) -> None:
    fields = value if isinstance(value, dict) else asdict(value)
    print(json.dumps(fields | more, default=str), file=(sys.stdout, *_json_streams)[-1])


def print_figures(value: Any, **more: object) -> None:
    """As JSON, without whichever of a solo game's figures do not apply."""
    figures = ("turns", "mean", "chance")
    print_json(
        {k: v for k, v in asdict(value).items() if v is not None or k not in figures}, **more
    )


def error_bound(error: float) -> str:
    """Rounding leaves some error even where a method has none."""
    return f"{max(error, 1e-15):.1e}"


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], text: int = 0) -> None:
    """The first `text` columns are words, and the rest figures."""
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(
            Text(heading), justify="left" if index < text else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


@contextmanager
def progress_bar(task: str) -> Iterator["Callable[..., None] | None"]:
    """It is told the fraction that is done, and perhaps a few words. Bars may be nested."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    def report(done: float, words: str = "") -> None:
        description = f"{task}: {words}" if words else task
        bars.update(number, total=1, completed=done, description=description)

    with ExitStack() as stack:
        if not _open_bars:
            console = Console(stderr=True)
            _open_bars.append(stack.enter_context(Progress(console=console, transient=True)))
            stack.callback(_open_bars.pop)
        bars = _open_bars[0]
        number = bars.add_task(task, total=None)
        stack.callback(bars.remove_task, number)
        yield report
