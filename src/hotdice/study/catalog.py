"""The tables that say what a study holds."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import ceil, floor

from hotdice.rules import Game, rules_in_words
from hotdice.store.rows import Findings, Row
from hotdice.strategies.parameters import spelled
from hotdice.study.files import Publication, PublishedTable
from hotdice.study.trials import Trial


def catalog(
    games: Mapping[str, Game],
    trials: Sequence[Trial],
    publications: Mapping[str, Publication],
) -> Findings:
    sweeps = {trial.game.id: _sweep(trial) for trial in trials}
    entries = [
        ({"experiment": trial.id, "game": trial.game.id, "strategy": entry.label}, place, entry)
        for trial in trials
        for place, group in enumerate(trial.groups, 1)
        for entry in group
    ]
    return {
        "games": [
            {
                **{"game": game.id, "name": game.rules.name, "family": game.rules.family},
                **{
                    "place": place,
                    "rules": game.rules.model_dump_json(),
                    **sweeps.get(game.id, {}),
                },
                **{"words": "\n".join(rules_in_words(game.rules)), "rule_hash": game.rules.digest},
            }
            for place, game in enumerate(games.values(), 1)
        ],
        "experiments": [
            {
                "experiment": name,
                "title": e.title or name,
                "question": e.question,
                "seed": e.seed,
                "league": e.league,
            }
            for name, e in {trial.id: trial.experiment for trial in trials}.items()
        ],
        "experiment_games": [{"experiment": trial.id, "game": trial.game.id} for trial in trials],
        "entries": [
            key
            | {
                "name": entry.strategy.name,
                "description": entry.strategy.description,
                "place": place,
            }
            for key, place, entry in entries
        ],
        "parameters": [
            key | {"parameter": name, "value": spelled(value), "number": _number(value)}
            for key, _, entry in entries
            for name, value in entry.given.items()
        ],
        "sources": [{"source": s, "title": p.title, "url": p.url} for s, p in publications.items()],
        "published_pdf": [
            {"source": source} | row
            for source, publication in publications.items()
            if publication.table
            for row in published_counts(publication.table)
        ],
    }


def published_counts(table: PublishedTable) -> Iterator[Row]:
    """Each share as a count, with the range of counts that would be printed the same."""
    digits = {score: -int(share.as_tuple().exponent) for score, share in table.pdf.items()}
    finest = max(digits.values(), default=0)
    for score, share in table.pdf.items():
        # A bare 0 or 1 shows no digits, so it is as fine as the rest of the table.
        places = digits[score] if 0 < share < 1 else finest
        slack = Fraction(table.n, 2 * 10**places) if places > 0 else 0
        count = Fraction(share) * table.n
        yield {
            "game": table.game,
            "score": score,
            "games": round(count),
            "n": table.n,
            "count_from": max(0, min(round(count), ceil(count - slack))),
            "count_to": min(table.n, max(round(count), floor(count + slack))),
        }


def _sweep(trial: Trial) -> Row:
    for rule in map(str.lower, trial.experiment.sweep):
        value = getattr(trial.game.rules, rule)
        return {"swept_from": trial.base.id, "swept_rule": rule, "swept_value": value}
    return {}


def _number(value: object) -> float | None:
    return float(value) if isinstance(value, int | float) and not isinstance(value, bool) else None
