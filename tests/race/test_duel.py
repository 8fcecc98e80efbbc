import pytest

from hotdice import advise
from hotdice.engines.choosing import choose_engine
from hotdice.engines.race.solver.course import length_chances, visits
from hotdice.engines.race.surveys import duel
from hotdice.engines.race.surveys import game as race
from hotdice.rules import load_game
from tests.oracle.mixtures import race_mixture
from tests.support import engine_for, run_of, seated


@pytest.fixture(scope="module", params=["greed-two-dice", "pig"])
def engine(request):
    return engine_for(request.param, target=25)


def test_fairest_head_start_in_greed():
    starts = race.head_starts(engine_for("greed").table)
    fair = min(starts, key=lambda row: abs(row["share"] - 0.5))
    assert (fair["head_start"], fair["share"]) == (12, pytest.approx(0.501526, abs=5e-7))


@pytest.mark.slow
def test_fairest_head_start_in_farkle():
    starts = race.head_starts(engine_for("farkle").table)
    fair = min(starts, key=lambda row: abs(row["share"] - 0.5))
    assert (fair["head_start"], fair["share"]) == (200, pytest.approx(0.504002188, abs=5e-10))


def test_nobody_exploits_the_optimum(engine):
    best = seated(engine, "optimal-win", "optimal-win")[0]
    assert duel.RaceDuel(engine.table).against_best_response(best) == pytest.approx(0.5, abs=1e-8)


def test_a_best_response_does_better_than_any_other_rival(engine):
    names = "bank-at:points=9", "optimal-win", "optimal-points", "chase"
    weak, *rivals = (seated(engine, name, name)[0] for name in names)
    match = duel.RaceDuel(engine.table)
    shares = [
        (match.shares([weak, rival]).win[0] + match.shares([rival, weak]).win[1]) / 2
        for rival in rivals
    ]
    assert 0 < match.against_best_response(weak) < min(shares)


def test_never_banking_loses_every_game_to_its_best_response(engine):
    never = seated(engine, "never-bank", "never-bank")[0]
    assert duel.RaceDuel(engine.table).against_best_response(never) == pytest.approx(0, abs=1e-9)


def test_losses_by_position_add_up_where_there_is_no_last_turn():
    engine = engine_for("pig", target=25)
    weak, best = seated(engine, "bank-at:points=9", "optimal-win")
    match = duel.RaceDuel(engine.table)
    shortfall = 0.5 - (match.shares([weak, best]).win[0] + match.shares([best, weak]).win[1]) / 2
    losses = list(match.losses(weak))
    assert "in the last turn" not in [row["position"] for row in losses]
    assert sum(row["loss"] for row in losses) == pytest.approx(shortfall, abs=1e-7)


def test_exact_lengths_match_simulated_ones(engine):
    exact = {r["turns"]: r["chance"] for r in race.describe_match(engine.table, 2)["lengths"]}
    tally = engine.simulate(run_of(engine, "optimal-win", "optimal-win", n=100_000))
    assert sum(exact.values()) == pytest.approx(1, abs=1e-9)
    for turns, chance in exact.items():  # six standard errors of the widest cell
        assert tally.lengths[turns] / tally.n == pytest.approx(chance, abs=0.0095)


@pytest.mark.slow
def test_the_frontier_is_where_the_advisor_starts_to_bank():
    rows = race.describe_play(engine_for("pig").table, 2)["frontier"]
    for row in rows[::397]:
        actions = [
            advise("pig", [2], turn=points - 2, scores=[row["score"], row["rival"]])[0].action
            for points in range(2, row["bank_from"] + 1)
        ]
        assert actions == ["roll"] * (len(actions) - 1) + ["bank"] * bool(actions)
    assert any(row.get("roll_again_from") for row in rows)


@pytest.mark.parametrize(("rule", "least"), [("min_bank", 6), ("opening", 14)])
def test_the_frontier_looks_as_far_as_the_least_bank(rule, least):
    rows = race.describe_play(engine_for("pig", target=12, **{rule: least}).table, 2)["frontier"]
    last = 11 if rule == "min_bank" else 0
    assert {row.get("bank_from") for row in rows if row["score"] == last} == {least}


def test_no_limit_is_below_what_a_turn_can_hold():
    table = engine_for("farkle", target=500).table
    rows = race.describe_play(table, 2)["frontier"] + race.describe_match(table, 2)["first_turns"]
    assert min(row["bank_from"] for row in rows if row["dice"] == 1) == 250


def test_hot_faces_and_forced_rolls_are_as_the_advisor_has_them(tmp_path):
    game = tmp_path / "hot.yaml"
    game.write_text(
        "{name: Hot, family: press-your-luck, dice: 3, sides: 4, target: 20, ending: last-turn,"
        " bust_penalty: {3: 2}, floor: -4, combos: {one: {faces: [1], points: 1},"
        " pair: {alike: [2], points: {2: 2}, hot: true},"
        " run: {faces: [1, 3, 4], points: 4, must_roll: true}}}"
    )
    found = race.describe_play(choose_engine(load_game(game)).table, 2)
    for row in found["hot_wins"][::97]:
        position = {"scores": [row["score"], row["rival"]], "turn": 2, "dice": row["dice"]}
        hot, cold = advise(game, hot=[2], **position), advise(game, **position)
        assert row["gain"] == pytest.approx(hot.value - cold.value, abs=1e-12)
    for row in found["forced_rolls"][::37]:
        scores, first = [row["score"], row["rival"]], row["decline_from"]
        kept = [advise(game, row["roll"], turn=t, scores=scores)[0].keep for t in range(first + 1)]
        assert kept == [(1, 3, 4)] * first + [(1,)]


@pytest.mark.parametrize("seed", range(12))
def test_visits_add_up_to_the_mean_length_of_a_game(seed):
    rules = race_mixture(seed).model_copy(update={"piggyback": False})
    game = duel.RaceDuel(engine_for(rules).table)
    lengths = length_chances(game.positions, [game.best, game.best])
    found = visits(game.positions, game.best, game.best)
    assert not found.cut_short
    assert found.mean.sum() == pytest.approx(sum(n * p for n, p in enumerate(lengths, 1)), 1e-8)
