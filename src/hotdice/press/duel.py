"""Whole games under the lens: how long they last, and where a strategy loses them."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property

import numpy as np
from scipy import sparse

from hotdice.engine.results import Shares
from hotdice.native.jit import Floats, Ints
from hotdice.players.policy import Policy
from hotdice.press import win
from hotdice.press.evaluate import banked_shares, endings, evaluate_game, is_quick, shares_by_opener
from hotdice.press.habits import Follower, Habits, habits, lead_cap
from hotdice.press.race import Race, final_payoff
from hotdice.press.respond import best_reply
from hotdice.press.sweep import rare_points
from hotdice.press.table import Table
from hotdice.store.rows import Findings, Row

MAX_TURNS = 20_000
GRID = 100  # scores on a side of the frontier's map


def describe_length(table: Table, players: int) -> Findings:
    if players > 2 or not is_quick(table, players):
        return {}
    duel, last_turn = Duel(table), table.terms.last_turn_ending
    _, ended = duel.course(duel.best, duel.best)
    return {"lengths": [{"turns": n + last_turn, "chance": p} for n, p in enumerate(ended, 1) if p]}


def describe_play(table: Table, players: int) -> Findings:
    if players > 2:
        return {}
    return {"head_starts": head_starts(table), "frontier": list(_frontier(table))}


def head_starts(table: Table) -> list[Row]:
    race = Race(table, 2)
    first = race.shares(win.solved(table, 2).after, np.arange(race.target))[0]
    return [{"head_start": i * table.terms.unit, "share": share} for i, share in enumerate(first)]


def _frontier(table: Table) -> Iterator[Row]:
    target, unit = table.terms.target, table.terms.unit
    scores, reach = range(0, target, -(-target // GRID)), rare_points(table, 1e-5)
    states, dice = np.array([(s, dice) for s, (dice, hot) in enumerate(table.states) if not hot]).T
    past = reach if table.terms.last_turn_ending else 1
    for score in scores:
        width = target - score + past
        t = np.arange(1, width)
        for rival in scores:
            bank, rolled = win.bank_or_roll(table, (score, rival), target + past)
            edges = bank[1:width] - rolled[1:width, states].T
            for count, edge in zip(dice.tolist(), edges, strict=True):
                row = {"dice": count, "score": score * unit, "rival": rival * unit}
                clear = abs(edge) > 1e-10  # Nearer than that is a tie.
                yield row | _switches(t[clear].tolist(), (edge[clear] > 0).tolist(), score, table)


def _switches(points: list[int], banks: list[bool], score: int, table: Table) -> Row:
    def first(wanted: bool, start: int | None) -> int | None:
        with suppress(ValueError):
            return None if start is None else banks.index(wanted, start)
        return None

    bank_from = first(True, 0)
    finish = first(True, bisect_left(points, table.terms.target - score))
    found = {
        "bank_from": bank_from,
        "roll_again_from": first(False, bank_from),
        "finish_on": finish,
    }
    return {
        name: (points[at] + score * (name == "finish_on")) * table.terms.unit
        for name, at in found.items()
        if at is not None
    }


def _spread(weights: Floats, samples: int) -> tuple[Ints, Floats]:
    """Indexes at even steps through the weights, and the weight that each stands for."""
    running = np.cumsum(weights)
    marks = (np.arange(samples) + 0.5) / samples * running[-1]
    chosen, counts = np.unique(np.searchsorted(running, marks), return_counts=True)
    return chosen, counts * running[-1] / samples


class Duel:
    """Exact two-player results. Each policy's turns are worked out once."""

    def __init__(self, table: Table) -> None:
        self.table, self.race = table, Race(table, 2)
        self.habits = cache(lambda policy: habits(self.race, policy))
        self._pairs: dict[tuple[Habits, ...], Shares] = {}
        self.positions = np.arange(self.race.target**2)

    @cached_property
    def solved(self) -> win.Solved:
        return win.solved(self.table, 2)

    @cached_property
    def best(self) -> Habits:
        return self.habits(win.policy(self.table, 2))

    def shares(self, policies: Sequence[Policy]) -> Shares:
        if len(policies) > 2:
            return evaluate_game(self.table, policies)
        seats = [self.best if "situation0" in p.reads else self.habits(p) for p in policies]
        return self._shares(*seats)

    def _shares(self, first: Habits, second: Habits) -> Shares:
        if (first, second) not in self._pairs:
            both = shares_by_opener(self.race, [first, second])
            self._pairs[first, second], self._pairs[second, first] = both
        return self._pairs[first, second]

    def against_best_response(self, policy: Policy) -> float:
        """One minus the share of the rival that exploits it best, with seats alternating."""
        race, target, theirs = self.race, self.race.target, self.habits(policy)
        # The responder's share after a turn of its own, and after one of the policy's.
        # Scores past the lead cap pay alike, so a turn that may stop there is followed no further.
        ceiling = race.ceiling if race.forced_margin else min(race.ceiling, target + lead_cap(race))
        best = self.solved.after
        own, other = np.ones((target, ceiling)), best[1:].copy()
        if self.table.terms.last_turn_ending:
            beyond = np.arange(ceiling - target)
            own[:, target:] = endings(race, [theirs])[0].take(beyond, axis=1, mode="clip")
        for cycles in race.cycles:
            positions = np.unique(cycles)
            replies = race.after_bust(positions)
            (gained,), banks = banked_shares(race, theirs, other, replies)
            score, rival = np.divmod(positions, target)
            ahead = np.minimum(score + 1, target - 1)  # where the gain over best play is known
            guess = best[1, score, rival] + other[0, ahead, rival] - best[1, ahead, rival]
            moving = best_reply(race, own, positions, gained, 1 - banks, 1, guess)
            other[0][np.divmod(positions, target)] = moving
            own[np.divmod(replies, target)] = gained + (1 - banks) * moving
        return 1 - float(own[0, 0] + other[0, 0, 0]) / 2

    def losses(self, policy: Policy) -> Iterator[Row]:
        """Against the optimum, seats alternating. They add up to the policy's shortfall."""
        race, theirs, unit = self.race, self.habits(policy), self.table.terms.unit
        leading, following = self.course(theirs, self.best), self.course(self.best, theirs)
        visits = (leading[0][0] + following[0][1]) / 2
        lost = visits * self._shortfall(theirs, self.positions)
        band = -(-race.target // 5)
        score, rival = np.divmod(self.positions, race.target)
        bands = score // band * 5 + rival // band

        def span(index: int) -> str:
            return (
                f"{index * band * unit:,} to {(min(race.target, (index + 1) * band) - 1) * unit:,}"
            )

        for index, (times, loss) in enumerate(
            zip(np.bincount(bands, visits), np.bincount(bands, lost), strict=True)
        ):
            if loss > 1e-9:
                where = f"on {span(index // 5)} against {span(index % 5)}"
                yield {"position": where, "visits": times, "loss": loss}
        first, second = self._shares(theirs, self.best), self._shares(self.best, theirs)
        if (rest := 0.5 - (first.win[0] + second.win[1]) / 2 - lost.sum()) > 1e-8:
            cut_short = MAX_TURNS in (len(leading[1]), len(following[1]))
            where = "in the last turn" + cut_short * f", or after {MAX_TURNS:,} turns"
            yield {"position": where, "visits": None, "loss": rest}

    def estimator(self, samples: int = 120) -> Callable[[Policy], float]:
        """A quick measure of a policy's shortfall: its turns in a spread of likely positions."""
        visits = self.course(self.best, self.best)[0].sum(axis=0)
        positions, weights = _spread(visits / 2, samples)
        row = np.zeros(len(self.positions), np.int64)
        row[positions] = np.arange(len(positions))
        turns, target = {0: positions}, self.race.target
        if self.solved.last:
            turns[1], last_weights = _spread(self._last_turns(visits) / 2, samples // 6)
            lead, score = np.divmod(turns[1], target)
            deficit = target + lead - score
            best = self.solved.last.final_share(1 * (score == 0), 1, deficit)

        def estimate(policy: Policy) -> float:
            banks, span = Follower(self.race, policy, 1e-6).follow(turns)
            loss = weights @ self._shortfall(Habits(banks, span, row, {}), positions)
            if self.solved.last:
                payoff = final_payoff(np.arange(banks.shape[1]) - deficit[:, None], 1)
                loss += last_weights @ (best - (banks[len(positions) :] * payoff).sum(axis=1))
            return float(loss)

        return estimate

    def _last_turns(self, visits: Floats) -> Floats:
        """The chance of each last turn under best play, numbered as in `Habits.last_rows`."""
        target, leads = self.race.target, lead_cap(self.race)
        chances = np.zeros((leads, target))
        for score, rows in enumerate(self.best.row.reshape(target, target)):
            banks = self.best.banks[rows, target - score :][:, :leads]
            chances[: banks.shape[1]] += banks.T * visits[score * target : (score + 1) * target]
        return chances.ravel()

    def _shortfall(self, mover: Habits, positions: Ints) -> Floats:
        """What one turn gives away, if both play perfectly after it."""
        race, after = self.race, self.solved.after
        (gained,), banks = banked_shares(race, mover, after[:1], positions)
        busted = race.shares(after, race.after_bust(positions))[1]
        shortfall: Floats = race.shares(after, positions)[0] - gained - (1 - banks) * busted
        return shortfall

    def course(self, first: Habits, second: Habits) -> tuple[Floats, list[float]]:
        """Each seat's mean visits to each position, and the chance that turn n makes the target."""
        moves = [self._moves(first), self._moves(second)]
        visits, ended = np.zeros((2, len(self.positions))), list[float]()
        mass = np.eye(1, len(self.positions))[0]
        while (alive := mass.sum()) > 1e-12 and len(ended) < MAX_TURNS:
            seat = len(ended) % 2
            visits[seat] += mass
            mass = moves[seat] @ mass
            ended.append(max(0.0, alive - mass.sum()))
        return visits, ended

    def _moves(self, mover: Habits) -> sparse.csr_array:
        """[next position, position], for the turns that stay short of the target."""
        target = self.race.target
        near = mover.banks[:, :target].copy()
        near[:, 0] = 1 - mover.banks.sum(axis=1)
        turns = sparse.csr_array(near)[mover.row].tocoo()
        score, rival = np.divmod(turns.row, target)
        short = score + turns.col < target
        onward = (rival * target + score + turns.col)[short]
        return sparse.csr_array(
            (turns.data[short], (onward, turns.row[short])), shape=(target**2,) * 2
        )
