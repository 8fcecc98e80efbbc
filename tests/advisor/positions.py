"""Random questions about tiny games, and a way to treat such a game as too large to solve."""

from hotdice.engines.pot import solver
from hotdice.engines.race.engine import RaceEngine
from hotdice.errors import TooLargeError
from hotdice.model.race import EQUAL_TURNS, LAST_TURN, ROUNDS
from hotdice.model.results import Question


def refuse_to_solve(patch):
    """`patch` is a `MonkeyPatch`. Every whole game is then past the solver's limits."""

    def refuse(*_):
        raise TooLargeError("too large.")

    patch.setattr(RaceEngine, "win_steps", refuse)
    patch.setattr(solver, "size", refuse)


def race_question(rng, engine, players, final=False):
    """A roll in a race, often in a last turn. With `final`, nobody has a turn after it."""
    race, turn = engine.table.race, engine.model.turn
    state = rng.choice([number for number, each in enumerate(turn.states) if turn.rolls(number)])
    scores = [rng.randrange(race.target or 4) for _ in range(players)]
    seat = players if final else rng.randint(1, players)
    place = {}
    if race.ending == ROUNDS:
        place = {"seat": seat, "round": race.rounds if final else rng.randint(1, race.rounds)}
    elif race.ending == EQUAL_TURNS:
        place = {"seat": seat}
    may_be_last = race.ending == LAST_TURN or (race.ending == EQUAL_TURNS and seat > 1)
    if may_be_last and (final or rng.random() < 0.6):
        leader = players - seat + 1 if seat > 1 else rng.randrange(1, players)
        scores[leader] = race.target + rng.randrange(3)
        for later in range(leader + 1, players):
            scores[later] = rng.choice([scores[later], scores[leader]])
    return Question(
        roll=turn.faces[rng.choice(turn.rolls(state))],
        turn=race.unit * (rng.randrange(3) + int(engine.table.rolls.offset[state])),
        hot=turn.states[state].hot,
        scores=tuple(race.unit * score for score in scores),
        **place,
    )


def pot_question(rng, engine, players):
    turn = engine.model.turn
    scores = rng.choices(engine.table.scores[:4], k=rng.randrange(players))
    return Question(turn.faces[rng.choice(turn.rolls(0))], scores=tuple(scores), players=players)
