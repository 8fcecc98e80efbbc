"""Each seat's exact share of a pot, for any strategies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations

import numpy as np

from hotdice.errors import TooLargeError, amount
from hotdice.evaluator.finite_turn import seat_pdfs
from hotdice.model.arrays import Floats, Ints
from hotdice.model.results import Shares
from hotdice.native.jit import kernel
from hotdice.players.policy import Policy
from hotdice.solver.boards import boards
from hotdice.solver.finite import FiniteTable
from hotdice.solver.pot import MAX_OUTCOMES

MAX_PLAYERS = 5
MAX_ROUND_ENDINGS = 50_000_000


@dataclass(frozen=True)
class Seatings:
    """A game as a Markov chain on seatings. Seating 0 is the first round's."""

    replay: Floats  # [seating, next seating]: the chance of a tie that leads there
    wins: Floats  # [seating, player]

    def visits(self) -> Floats:
        """The sum of all powers of `replay`, by squaring: endless ties make it singular."""
        total, power = np.eye(len(self.replay)), self.replay
        for _ in range(40):
            total, power = total + total @ power, power @ power
        return total

    def shares(self) -> Shares:
        win = self.visits()[0] @ self.wins
        unfinished = 1 - float(win.sum())
        return Shares(win.tolist(), 1e-11, unfinished if unfinished > 1e-9 else 0.0)

    def gains(self) -> Floats:
        """Each player's mean gain in antes. Everybody pays one a round."""
        rounds_won: Floats = self.visits()[0] @ self.visits() @ self.wins
        gains: Floats = len(rounds_won) * rounds_won - rounds_won.sum()
        return gains

    def lengths(self, most: int = 200) -> Floats:
        """The chance that the game ends in round 1, 2 and so on, while that is worth listing."""
        seating, ended = np.eye(len(self.replay))[0], list[float]()
        while seating.sum() > 1e-12 and len(ended) < most:
            ended.append((seating @ self.wins).sum())
            seating = seating @ self.replay
        return np.array(ended)


def is_quick(table: FiniteTable, players: int) -> bool:
    """Whether a build should evaluate whole games, and not only simulate them."""
    return bool(players <= MAX_PLAYERS and len(table.scores) ** players <= MAX_ROUND_ENDINGS)


def evaluate_game(table: FiniteTable, policies: Sequence[Policy]) -> Shares:
    return seatings_of(table, policies).shares()


def seatings_of(table: FiniteTable, policies: Sequence[Policy]) -> Seatings:
    players, ranks = len(policies), len(table.scores)
    endings = ranks**players
    if players > MAX_PLAYERS or endings > (MAX_ROUND_ENDINGS if players > 3 else MAX_OUTCOMES):
        raise TooLargeError(
            f"{players} players make {amount(endings)} ways for a round to end; exact evaluation "
            f"takes up to {MAX_PLAYERS} players and {MAX_ROUND_ENDINGS:,} ways ({MAX_OUTCOMES:,} "
            "for two or three players). Simulate instead."
        )
    levels = boards(ranks, players)[0]
    first = np.cumsum([0, *(len(level.ranks) for level in levels)])
    larger = np.concatenate([level.larger + first[k + 1] for k, level in enumerate(levels)])
    seatings = list(permutations(range(players)))
    number = {seating: index for index, seating in enumerate(seatings)}
    pdfs = cache(lambda policy, seat: seat_pdfs(table, policy, players, seat))

    @cache
    def play_round(seated: tuple[Policy, ...]) -> tuple[Floats, Floats]:
        wins, patterns = np.zeros(players), np.zeros(players**players)
        stacked = np.concatenate([pdfs(policy, seat) for seat, policy in enumerate(seated)])
        _every_ending(stacked, larger, np.zeros(players, np.int64), wins, patterns)
        return wins, patterns @ _orders_by_pattern(players)

    replay, wins = np.zeros((len(seatings),) * 2), np.zeros((len(seatings), players))
    for index, seating in enumerate(seatings):
        wins[index, list(seating)], orders = play_round(tuple(policies[p] for p in seating))
        for order, chance in zip(seatings, orders, strict=True):
            replay[index, number[tuple(seating[seat] for seat in order)]] += chance
    return Seatings(replay, wins)


@cache
def _orders_by_pattern(players: int) -> Floats:
    """A pattern gives, for each seat, how many did worse. Its orders are equally likely."""
    worse = np.indices((players,) * players).reshape(players, -1).T
    allowed = (np.diff(worse[:, list(permutations(range(players)))], axis=2) >= 0).all(axis=2)
    chances: Floats = allowed / allowed.sum(axis=1, keepdims=True)
    return chances


@kernel
def _every_ending(pdfs: Floats, larger: Ints, made: Ints, wins: Floats, patterns: Floats) -> None:
    players, ranks = len(wins), pdfs.shape[1]
    for earlier in range(ranks ** (players - 1)):
        board, chance, best, leader, tied = 0, 1.0, ranks, 0, False
        for seat in range(players - 1):
            earlier, rank = divmod(earlier, ranks)
            made[seat], chance, board = rank, chance * pdfs[board, rank], larger[board, rank]
            if rank <= best:
                best, leader, tied = rank, seat, rank == best
        for rank in range(ranks if chance else 0):
            made[players - 1], share = rank, chance * pdfs[board, rank]
            if rank < best or (rank > best and not tied):
                wins[players - 1 if rank < best else leader] += share
                continue
            pattern = 0
            for own in made:
                pattern *= players
                for other in made:
                    pattern += other > own
            patterns[pattern] += share
