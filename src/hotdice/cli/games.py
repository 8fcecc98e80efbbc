"""Commands that ask the engines about one game."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import accumulate
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hotdice.cli.cards import print_boxes
from hotdice.cli.output import (
    Cores,
    GameArgument,
    Json,
    Seed,
    Solo,
    StudyOption,
    check_parquet_name,
    error_bound,
    face_names,
    games_in,
    note_whose_turn,
    print_figures,
    print_json,
    print_table,
    progress_bar,
)
from hotdice.model.intervals import share_interval
from hotdice.model.results import CardResult, PointsSolution, Shares, SoloResult, SoloSolution

Strategies = Annotated[
    list[str],
    Argument(
        help="Such as bank-at or bank-at:points=20. Give one strategy for a single turn, or one "
        "for each player for a whole game."
    ),
]
ROUNDING = 1e-12  # A smaller error is not worth a line.
Busts = Annotated[int, Option(help="With the rule bust_streak: the busts in a row so far.")]
TurnLimit = Annotated[
    int | None,
    Option(help="Stop a game as unfinished once each player has had so many turns."),
]


def solve(
    game: GameArgument,
    players: Annotated[int, Option(help="Give 2 or more to solve the whole game.")] = 1,
    solo: Solo = False,
    within: Annotated[
        int | None,
        Option(metavar="N", help="With --solo: the chance to finish in at most N turns."),
    ] = None,
    reach: Annotated[
        int | None, Option(metavar="X", help="With --solo: the chance of a total of X or better.")
    ] = None,
    cores: Cores = None,
    study: StudyOption = None,
    json: Json = False,
) -> None:
    """Find what perfect play achieves.

    By default, this is the best average score of one turn. With --players, it is each player's
    chance to win. With --solo, it is the fewest turns that a game takes on average, or its best
    average total. A scorecard game needs no --solo. To see the plays themselves, use
    `hotdice advise`.
    """
    from hotdice import api

    with progress_bar("Solving") as progress:
        found = api.solve(
            game,
            players,
            solo=solo,
            within=within,
            reach=reach,
            cores=cores,
            study=study,
            progress=progress,
        )
    if isinstance(found, SoloSolution):
        print_figures(found) if json else _print_best_alone(found, within, reach)
    elif json:
        print_json(found, **_fraction(found))
    elif isinstance(found, PointsSolution):
        print(f"With perfect play, a turn averages {found.mean:.9f} points ({_exactness(found)}).")
        note_whose_turn(game, study)
    else:
        _print_seats(found.win, ["optimal-win"] * players)
        if found.converged:
            print(f"The solver converged, with an error under {error_bound(found.error)}.")
        else:
            print(f"The solver did not converge in {found.unsettled} positions, where it cycled.")
        if found.unfinished:
            print(f"{found.unfinished:.4%} of games end in stalemate, and count as shared wins.")
        if found.floor is not None:
            print(f"The solver stops scores at {found.floor:,}. The error includes that effect.")
        if found.gain_from_worst:
            print(
                f"By playing differently, one player could add at most {found.gain_from_start:.1e} "
                f"to their chance from the start, and {found.gain_from_worst:.1e} in any position."
            )


def evaluate(
    game: GameArgument,
    strategies: Strategies,
    busts: Busts = 0,
    solo: Solo = False,
    study: StudyOption = None,
    json: Json = False,
) -> None:
    """Calculate exactly how well strategies do.

    With one strategy, this gives the chance of each score in a turn. With several, it gives each
    player's chance to win. With --solo, it gives the chance of each number of turns, or each total.
    On a scorecard, it gives the chance of each total, and what each box scores.
    """
    from hotdice import api

    with progress_bar("Evaluating"):
        found = api.evaluate(game, *strategies, busts=busts, solo=solo, study=study)
    if isinstance(found, SoloResult):
        if json:
            return print_figures(found)
        _print_pdf(found.pdf, "total" if found.turns is None else "turns")
        print(f"{_alone(found.turns, found.mean, '{:.9f}')}.")
        print(f"The standard deviation is {found.sd:.6f}.")
        if found.error > 1e-9:
            print(f"Very long games are left out. Their chance is {found.error:.1e}.")
        print_boxes(found.boxes if isinstance(found, CardResult) else ())
    elif isinstance(found, Shares):
        if json:
            return print_json(found)
        _print_seats(found.win, strategies)
        print(f"The error is under {error_bound(found.error)}.")
        if found.unfinished:
            print(f"The chance that the game never ends is {found.unfinished:.6g}.")
    elif json:
        print_json(found, mean=found.mean, sd=found.sd, **_fraction(found))
    else:
        _print_pdf(found.pdf)
        exactly = "" if found.fraction is None else f" ({_exactness(found)})"
        print(f"A turn averages {found.mean:.9f} points{exactly}.")
        print(f"The standard deviation is {found.sd:.6f}.")
        if found.error > ROUNDING:
            print(f"Very long turns are left out. Their chance is {found.error:.1e}.")
        note_whose_turn(game, study)


def simulate(
    game: GameArgument,
    strategies: Strategies,
    n: Annotated[
        str | None,
        Option(
            "-n",
            "--n",
            metavar="N",
            help="Games to play. [default: 100000, or 2000 if they run as plain Python]",
        ),
    ] = None,
    seed: Seed = 0,
    cores: Cores = None,
    busts: Busts = 0,
    solo: Solo = False,
    turn_limit: TurnLimit = None,
    games: Annotated[
        Path | None,
        Option(metavar="FILE.parquet", help="Also write a row for each game and seat."),
    ] = None,
    study: StudyOption = None,
    json: Json = False,
) -> None:
    """Estimate how well strategies do, by playing many games.

    This is a Monte Carlo simulation. It works for games that are too large for `hotdice evaluate`.
    """
    from hotdice import api
    from hotdice.files.writing import replacing
    from hotdice.research.simulating import SimulatedSolo, SimulatedTurn

    if games:
        check_parquet_name("--games", games)
    with progress_bar("Simulating") as progress:
        found = api.simulate(
            *(game, *strategies),
            n=games_in(n),
            solo=solo,
            seed=seed,
            cores=cores,
            busts=busts,
            turn_limit=turn_limit,
            games=bool(games),
            study=study,
            progress=progress,
        )
    if games:
        with replacing(games) as temporary, temporary.open("wb") as file:
            found.games.write_parquet(file)
    if json:
        print_figures(found)
    elif isinstance(found, SimulatedSolo):
        value, high = found.turns or found.mean or 0.0, found.high
        _print_pdf(found.pdf, "total" if found.turns is None else "turns")
        spelled = "{:.6f}" + ("" if high is None else f" ± {high - value:.6f}")
        print(f"{_alone(found.turns, found.mean, spelled)} (95% interval, {found.n:,} games).")
        if found.unfinished:
            print(
                f"That leaves out {found.unfinished:,} games that were unfinished after "
                f"{found.turn_limit:,} turns."
            )
    elif isinstance(found, SimulatedTurn):
        _print_pdf(found.pdf)
        _print_mean(found.mean, found.high, found.n)
        note_whose_turn(game, study)
    else:
        _print_seats(found.win, strategies, list(zip(found.low, found.high, strict=True)))
        print(f"That is from {found.n:,} simulated games.")
        if found.unfinished:
            print(
                f"{found.unfinished:,} unfinished games stopped at {found.turn_limit:,} turns each."
            )


def replay(
    game: GameArgument,
    strategies: Strategies,
    number: Annotated[int, Option(help="Which game of the simulation to show.")] = 1,
    seed: Seed = 0,
    busts: Busts = 0,
    solo: Solo = False,
    turn_limit: TurnLimit = None,
    study: StudyOption = None,
    json: Json = False,
) -> None:
    """Show one simulated game roll by roll."""
    from hotdice import api

    steps = api.replay(
        game,
        *strategies,
        number=number,
        seed=seed,
        busts=busts,
        solo=solo,
        turn_limit=turn_limit,
        study=study,
    )
    if json:
        return print_json({"steps": [asdict(step) for step in steps]})
    names = face_names(game, study)
    rows = [
        (
            s.turn,
            s.seat,
            names.spell(s.roll),
            names.spell_play(s.keep, s.name),
            ": ".join(filter(None, (s.action, s.choice))),
            s.points,
            s.score,
        )
        for s in steps
    ]
    print_table(["turn", "seat", "roll", "keep", "then", "turn total", "score"], rows, text=5)


def _fraction(found: object) -> dict[str, str]:
    fraction = getattr(found, "fraction", None)
    return {} if fraction is None else {"fraction": f"{fraction.numerator}/{fraction.denominator}"}


def _exactness(found: object) -> str:
    if not (fraction := _fraction(found).get("fraction")):
        return f"converged, with an error under {error_bound(getattr(found, 'error'))}"  # noqa: B009
    return f"exactly {fraction}" if len(fraction) < 60 else "exact; --json gives the fraction"


def _print_best_alone(found: SoloSolution, within: int | None, reach: int | None) -> None:
    if found.chance is None:
        result = _alone(found.turns, found.mean, "{:.9f}").lower()
    elif within:
        result = (
            f"the chance to finish within {within:,} turn{'s' * (within > 1)} is {found.chance:.9f}"
        )
    else:
        result = f"the chance of a total of {reach:,} or better is {found.chance:.9f}"
    print(f"With perfect play, {result} (with an error under {error_bound(found.error)}).")


def _alone(turns: float | None, mean: float | None, spelled: str) -> str:
    if turns is None:
        return f"A game averages {spelled.format(mean)} points"
    return f"A game averages {spelled.format(turns)} turns"


def _print_pdf(pdf: dict[int, float], heading: str = "score") -> None:
    rows = zip(pdf, pdf.values(), accumulate(pdf.values()), strict=True)
    shown = [(score, f"{p:.6f}", f"{upto:.6f}") for score, p, upto in rows if p >= 5e-7]
    print_table([heading, "chance (PDF)", "this or less (CDF)"], shown)
    if hidden := len(pdf) - len(shown):
        rare = "scores" if heading == "score" else "results"
        print(f"{hidden} very rare {rare} are not shown. --json has them.")


def _print_mean(mean: float, high: float | None, n: int) -> None:
    if high is None:
        print(
            f"All {n:,} turns scored {mean:g}, so there is no interval for the average. "
            f"Other scores may have a chance of up to {share_interval(0, n)[1]:.2g} (95%)."
        )
    else:
        print(f"A turn averages {mean:.6f} ± {high - mean:.6f} points (95% interval, {n:,} turns).")


def _print_seats(
    win: list[float], names: Sequence[str], intervals: Sequence[tuple[float, float]] = ()
) -> None:
    shares = [f"{share:.9f}" for share in win]
    if intervals:
        shares = [
            f"{share:.6f} ({low:.6f} to {high:.6f})"
            for share, (low, high) in zip(win, intervals, strict=True)
        ]
    heading = "chance to win (95% interval)" if intervals else "chance to win"
    print_table(
        ["seat", "strategy", heading],
        zip(range(1, len(win) + 1), names, shares, strict=True),
        text=2,
    )
