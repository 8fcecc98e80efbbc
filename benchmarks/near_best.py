"""Measure what play for large groups gives up, wherever the solver reaches.

python benchmarks/near_best.py > data/measured/near-best.csv
"""

import csv
import sys

from hotdice.engines.choosing import choose_engine
from hotdice.engines.native.workers import available_cores
from hotdice.engines.race.players.optimal import duel_the_leader, near_best
from hotdice.engines.race.surveys.groups import losses
from hotdice.rules import load_game, with_rule

# By game, the target for each number of players.
TARGETS = {
    "greed": {3: 100, 4: 12},
    "greed-no-tuples": {3: 50},
    "greed-two-dice": {3: 40, 4: 20, 5: 10},
    "pig": {3: 100},  # In the larger groups that can be solved, nobody banks before the end.
    "farkle": {3: 4000, 4: 1500, 5: 800},
}


def measure(game: str, target: int, players: int) -> dict[str, float]:
    table = choose_engine(with_rule(load_game(game), "target", target)).table
    policies = [near_best(table), duel_the_leader(table, handicap=0)]
    found = losses(table, players, policies, available_cores())
    return {policy.label: loss for policy, loss in zip(policies, found, strict=True)}


def main() -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["game", "target", "players", "strategy", "loss"])
    for game, targets in TARGETS.items():
        for players, target in targets.items():
            for strategy, loss in measure(game, target, players).items():
                writer.writerow([game, target, players, strategy, f"{loss:.6f}"])
            sys.stdout.flush()


if __name__ == "__main__":
    main()
