"""`hotdice grade` and `hotdice anonymise`."""

from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from hotdice.cli.output import (
    GameArgument,
    Json,
    StudyOption,
    print_json,
    print_table,
    progress_bar,
)

if TYPE_CHECKING:
    from hotdice.records.results import Grades

MOST_PROBLEMS = 40
WIDTH = 100


def grade(
    game: GameArgument,
    files: Annotated[
        list[Path], Argument(help="Records of rolls or of turns: CSV, TSV or a workbook.")
    ],
    aim: Annotated[str, Option(help="What the best play is best for: points, or win.")] = "points",
    study: StudyOption = None,
    json: Json = False,
) -> None:
    """Grade recorded play, and set it against the theory."""
    from hotdice import api
    from hotdice.study.folder import Study
    from hotdice.study.privacy import ignore_records

    # A teacher whose site is built on GitHub may never run a build on this machine.
    folder = Study.find(study).folder
    if (folder / "records").is_dir():
        ignore_records(folder)
    with progress_bar("Grading"):
        found = api.grade(game, *files, aim=aim.lower(), study=study)
    if json:
        return print_json(found)
    if any(player.cost is not None for player in found.players):
        _print_grades(found)
    elif found.players:
        print_table(
            ["player", "turns", "points"], [(p.player, p.turns, p.points) for p in found.players], 1
        )
        print("Totals cannot tell skill from luck. For that, record each roll.")
    for finding in found.findings:
        print(f"\n{fill(finding.answer, WIDTH)}")
    if found.problems:
        print("\nThese rows have problems, and their turns are not graded:")
    for problem in found.problems[:MOST_PROBLEMS]:
        print(f"  {problem.source}, row {problem.row}: {problem.message}")
    if (more := len(found.problems) - MOST_PROBLEMS) > 0:
        print(f"  There are {more:,} more, which --json lists.")


def anonymise(study: StudyOption = None) -> None:
    """Copy the study's records without names, so that they can be committed."""
    from hotdice.study.anonymising import anonymise_records
    from hotdice.study.folder import Study
    from hotdice.study.privacy import protect_records

    found = Study.find(study or ".")
    protect_records(found.folder)
    for folder in anonymise_records(found):
        print(f"Wrote {folder}, with numbers in place of names.")
    print("Commit the copy. Run this command again whenever the records change.")


def _print_grades(found: "Grades") -> None:
    factor, unit = (1, "points") if found.aim == "points" else (100, "percentage points of a win")

    def figure(value: float | None, sign: str = "") -> str:
        return "" if value is None else f"{factor * value:{sign}z,.2f}"

    print_table(
        ["player", "turns", "points", "decisions", "not best", "cost", "luck"],
        [
            (
                p.player,
                p.turns,
                p.points,
                p.decisions,
                p.mistakes,
                figure(p.cost),
                figure(p.luck, "+"),
            )
            for p in found.players
        ],
        text=1,
    )
    print(f"Cost is what the decisions gave up, and luck what the rolls added, in {unit}.")
    worst = [
        (player.player, each.roll, each.played, each.better, each.row, each.turn, figure(each.cost))
        for player in found.players
        for each in player.worst
    ]
    if worst:
        print()
        print_table(["player", "roll", "played", "better", "row", "held", "cost"], worst, text=4)
