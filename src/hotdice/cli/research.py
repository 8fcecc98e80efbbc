"""Commands that tune and compare strategies, and balance games."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from hotdice.cli.cards import print_card_balances
from hotdice.cli.output import (
    Cores,
    GameArgument,
    Json,
    Seed,
    Solo,
    StudyOption,
    error_bound,
    games_in,
    is_scorecard,
    note_whose_turn,
    print_figures,
    print_json,
    print_table,
    progress_bar,
    solo_measure,
)
from hotdice.model.intervals import Z95

if TYPE_CHECKING:
    from hotdice.research.balancing import GameBalance
    from hotdice.research.comparing import Difference, SoloComparison
    from hotdice.strategies.roster import Entry

Games = Annotated[
    str | None,
    Option("-n", "--n", metavar="N", help="Games to simulate, if there is no exact answer."),
]
Strategy = Annotated[str, Argument(help="A strategy, such as bank-at or bank-at:points=20.")]
MOST_POSITIONS = 6

MOST_MOVES = 30


def tune(
    game: GameArgument,
    strategy: Annotated[
        str,
        Argument(
            help="A strategy, such as chase. Add ranges or fixed values as in "
            "chase:base=10..40,pace=5."
        ),
    ],
    players: Annotated[int, Option(help="Give 2 or more to tune for the chance to win.")] = 1,
    opponent: Annotated[
        str | None,
        Option(help="The other players' strategy. [default: the strongest that is quick to find]"),
    ] = None,
    solo: Solo = False,
    n: Games = None,
    seed: Seed = 0,
    cores: Cores = None,
    study: StudyOption = None,
    json: Json = False,
) -> None:
    """Find a strategy's best parameters."""
    from hotdice import api

    with progress_bar("Tuning") as progress:
        found = api.tune(
            *(game, strategy),
            players=players,
            opponent=opponent,
            solo=solo,
            n=games_in(n),
            seed=seed,
            cores=cores,
            study=study,
            progress=progress,
        )
    if json:
        return print_json(found)
    spelled = "{:.6f}".format if players == 1 else "{:.3%}".format
    method = "exact" if not found.n else f"a fresh sample of {found.n:,}"
    if found.low is not None:
        method = f"95%: {spelled(found.low)} to {spelled(found.high)}, from {method}"
    aim = "Average turn" if players == 1 else f"Chance to win against {found.opponent}"
    if solo or (players == 1 and is_scorecard(game, study)):
        aim = f"Average {solo_measure(game, study)} alone"
    print(f"{found.strategy}\n{aim}: {spelled(found.value)} ({method})")
    print(
        f"Proven best in these ranges: all {found.tried:,} settings were evaluated exactly."
        if found.proven
        else f"Not proven best: it did best of the {found.tried:,} settings tried in these ranges."
    )
    for name, words in found.ranges.items():
        print(f"  {name}: {words}")
    if found.failed:
        print(f"The strategy failed at {found.failed:,} of them, with an error or an illegal move.")
    if found.edges:
        print(f"At the end of its range: {', '.join(found.edges)}. A wider range may do better.")


def compare(
    game: GameArgument,
    a: Strategy,
    b: Strategy,
    solo: Solo = False,
    n: Games = None,
    seed: Seed = 0,
    cores: Cores = None,
    study: StudyOption = None,
    json: Json = False,
) -> None:
    """Say whether strategy A beats B, and where they differ."""
    from hotdice import api
    from hotdice.research.comparing import SoloComparison

    with progress_bar("Comparing") as progress:
        found = api.compare(
            game,
            a,
            b,
            solo=solo,
            n=games_in(n),
            seed=seed,
            cores=cores,
            study=study,
            progress=progress,
        )
    if json:
        return print_figures(found)
    print(f"A is {_in_full(game, a, study)}, and B is {_in_full(game, b, study)}.")
    if isinstance(found, SoloComparison):
        return _print_alone(found, a_wins=found.winner == _entry(game, a, study).label)
    if found.winner:
        print("A beats B." if 2 * found.share + found.unfinished > 1 else "A loses to B.")
    else:
        print("This sample cannot tell them apart." if found.n else "They are level.")
    method = f"exact, with an error under {error_bound(found.error or 0)}"
    if found.n:
        method = f"95%: {found.low:.2%} to {found.high:.2%}, from {found.n:,} games"
    print(f"A wins {found.share:.2%} of games, taking turns to start ({method}).")
    print("It wins {:.2%} going first, and {:.2%} going second.".format(*found.seats))
    if found.unfinished:
        print(f"{found.unfinished:.2%} of games never end, and have no winner.")
    _print_differences("scores", "A's gain, in percentage points", found.positions, 100)
    part = "box" if is_scorecard(game, study) else "position in a single turn"
    _print_differences(part, "A's gain, in points", found.turn_positions, 1)
    if found.n and not found.turn_positions:
        print("Positions are left out, since they need an exact evaluation of both strategies.")


def _print_alone(found: "SoloComparison", a_wins: bool) -> None:
    if found.winner:
        print("A does better than B." if a_wins else "A does worse than B.")
    else:
        print("This sample cannot tell them apart." if found.n else "They are level.")
    (first, second), unit = (
        (found.turns, "turns") if found.turns else (found.mean or (0, 0), "points")
    )
    print(f"Alone, a game averages {first:.6f} {unit} for A, and {second:.6f} for B.")
    method = (
        f"95%: {found.low:+.6f} to {found.high:+.6f}, from {found.n:,} games each"
        if found.n
        else "exact"
    )
    print(f"The difference is {found.difference:+z.6f} ({method}).")


def _entry(game: str, strategy: str, study: Path | None) -> "Entry":
    from hotdice.study.folder import Study

    found = Study.find(study)
    return found.roster.entry(found.game(game).rules.family, strategy)


def _in_full(game: str, strategy: str, study: Path | None) -> str:
    """With the parameters that were left at their defaults."""
    from hotdice.rules.parameters import label

    entry = _entry(game, strategy, study)
    return label(entry.strategy.name, entry.values)


def _print_differences(where: str, what: str, found: Sequence["Difference"], scale: int) -> None:
    rows = [(each.position, each.gain) for each in found[:MOST_POSITIONS]]
    if rest := found[MOST_POSITIONS:]:
        rows.append((f"in {len(rest)} others", sum(each.gain for each in rest)))
    if rows:
        print()
        print_table([where, what], [(at, f"{scale * gain:+z.3f}") for at, gain in rows], text=1)


def balance(
    games: Annotated[list[str], Argument(help="Games' ids, or their files' paths.")],
    players: Annotated[int, Option(help="The number of players.")] = 2,
    strategy: Annotated[
        str | None, Option(help="What everybody plays. [default: the strongest strategy]")
    ] = None,
    n: Games = None,
    seed: Seed = 0,
    cores: Cores = None,
    study: StudyOption = None,
    json: Json = False,
) -> None:
    """Measure each game's length, fairness, skill and moves, or a scorecard's boxes."""
    from hotdice import api
    from hotdice.research.card_balancing import CardBalance

    with progress_bar("Balancing") as progress:
        found = api.balance(
            *games,
            players=players,
            strategy=strategy,
            n=games_in(n),
            seed=seed,
            cores=cores,
            study=study,
            progress=progress,
        )
    if json:
        return print_json(found)
    print_card_balances([game for game in found.games if isinstance(game, CardBalance)])
    if others := [game for game in found.games if not isinstance(game, CardBalance)]:
        _print_balances(others, players)
    for given in games:
        note_whose_turn(given, study)


def _print_balances(games: list["GameBalance"], players: int) -> None:
    def row(name: str, cell: Callable[["GameBalance"], str]) -> list[str]:
        return [name, *map(cell, games)]

    rows = [
        row("best average turn", lambda game: "–" if game.mean is None else f"{game.mean:,.2f}"),
        row("turns in a game, in all", lambda game: f"{game.turns:,.1f}"),
        row("rolls in a game, in all", lambda game: f"{game.rolls:,.1f}"),
        row("rolls for each player", lambda game: _each(game.rolls, players)),
        *(
            [f"seat {seat + 1} wins", *(f"{game.win[seat]:.2%}" for game in games)]
            for seat in range(players)
        ),
        row("fairest head start, in points", _head_starts),
        row("seat 1 then wins" if players == 2 else "the seats then win", _shares_with_head_starts),
        row("and each player rolls", lambda game: _each(game.fair_rolls, players)),
        row("comebacks", lambda game: _percent(game.comeback)),
        row("skill: wins against random play", lambda game: _percent(game.skill)),
        row("everybody plays", lambda game: game.strategy),
        row("chances to win are", lambda game: "solved" if game.solved else _within(game.n or 1)),
    ]
    print_table(["", *(game.game for game in games)], rows, text=1)
    sample = min(game.profile_n for game in games)
    print(
        "A comeback is a win from a quarter of the target behind.\n"
        f"Rolls, comebacks and skill are from {sample:,} games, {_within(sample)}."
    )
    for game in games:
        _print_combos(game)
        _print_moves(game)


def _each(total: float | None, players: int) -> str:
    return "–" if total is None else f"{total / players:,.1f}"


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def _within(n: int) -> str:
    return f"simulated, ±{Z95 * 0.5 / n**0.5:.1%}"


def _shares_with_head_starts(game: "GameBalance") -> str:
    starts = [game.head_start] if game.head_start else game.head_starts
    return "/".join(_percent(start.share) for start in starts) or "–"


def _head_starts(game: "GameBalance") -> str:
    if start := game.head_start:
        return f"{start.points:,} for seat {start.seat}" if start.points else "none"
    return "/".join(str(start.points) for start in game.head_starts) or "–"


def _print_moves(game: "GameBalance") -> None:
    if game.moves:
        print(f"\nThe named moves of {game.game}, as {game.moves[0].strategy} plays them.")
        rows = [(move.name, f"{move.offered:,.2f}", f"{move.taken:.1%}") for move in game.moves]
        print_table(["move", "times offered in a game", "taken"], rows[:MOST_MOVES], text=1)
        if hidden := len(rows[MOST_MOVES:]):
            print(f"{hidden:,} rarer moves are not shown. --json has them.")


def _print_combos(game: "GameBalance") -> None:
    def change(value: float | None, scale: int = 1) -> str:
        return "–" if value is None else f"{scale * value:+z,.2f}"

    rows = [
        [
            *(combo.name, f"{combo.offered:.2%}", f"{combo.taken:.2%}"),
            *(change(combo.mean_change), change(combo.share_change, 100)),
            *(
                change(combo.turns_change),
                combo.flag or "there is no game without it" * (combo.mean_change is None),
            ),
        ]
        for combo in game.combos
    ]
    if rows:
        print(f"\nHow often a roll of {game.game} offers each combo, and best play takes it.")
        print("The last three columns are the changes from removing the combo.")
        changes = "average turn", "seat 1 wins, % points", "turns"
        headings = "combo", "offered", "taken", *changes, ""
        print_table(headings, rows, text=1)
