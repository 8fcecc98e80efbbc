from pytest import approx

from hotdice.report.findings import comparison, decisions, house_rules

SHARES = {"base": 0.55, "late": 0.45, "fair": 0.501, "idle": 0.5505}


def test_what_each_rule_changes(written):
    tables = written(
        games=[{"game": g, "name": g.title(), "words": f"Roll.\nAs in {g}."} for g in SHARES],
        experiment_games=[{"game": game} for game in SHARES],
        solutions=[{"game": game, "mean": 10} for game in SHARES],
        wins=[
            {"game": game, "players": 2, "seat": 1, "share": share, "error": share / 1e9}
            for game, share in SHARES.items()
        ],
        lengths=[
            {"game": game, "players": 2, "turns": turns, "chance": 1}
            for game, turns in {"base": 8, "fair": 7, "idle": 9}.items()
        ],
        simulated_lengths=[{"game": "late", "mean": 12, "stderr": 0.1, "n": 100}],
        first_turns=[
            {"game": game, "dice": dice, "bank_from": 10 * dice + len(SHARES) * (game == "late")}
            for game in SHARES
            for dice in (1, 2)
        ],
    )
    found = house_rules.house_rules(tables, "e", "base")
    assert found.by_rule["game"].to_list() == ["base", "fair", "late", "idle"]
    assert found.by_rule["change"].to_list() == approx([0, -0.049, -0.1, 0.0005])
    assert (found.fairest["rule"], found.error) == ("As in fair.", 0.5505 / 1e9)
    assert (found.reversing["game"].item(), found.slight["game"].item()) == ("late", "idle")
    assert (found.shortest["game"], found.longest["turns"]) == ("fair", 12)
    assert found.limits.filter(game="late").select("1", "2").row(0) == (14, 24)
    assert house_rules.simulated_length(tables, "late")["margin"] == approx(0.196, abs=1e-3)
    assert house_rules.first_turn(tables, "base").rows() == [("1 die", 10), ("2 dice", 20)]


def test_when_to_take_over(written):
    def limit(dice, score):
        return {1: None, 2: 10 + score if score else None, 3: 2}[dice]

    rows = [
        {"dice": dice, "score": score, "rival": rival, "least": 2, "take_from": limit(dice, score)}
        for dice in (1, 2, 3)
        for score in (0, 5, 9)
        for rival in (0, 5, 9)
    ]
    found = house_rules.takeovers(written(takeovers=rows), "g")
    assert found.level == 5
    assert found.by_dice.select("level", "least", "most", "always").rows() == [
        (None, None, None, False),
        (15, 15, 19, False),
        (2, 2, 2, True),
    ]
    assert (found.mapped["place"], found.cells.height) == ("2 dice", 9)
    assert house_rules.takeovers(written(), "g") is None


def test_decisions_and_limits_by_state(written):
    def plays(place, roll, visits, **values):
        about = {"place": place, "roll": roll, "visits": visits, "state": "s", "keep": ""}
        ranked = enumerate(values.items(), 1)
        return [about | {"rank": n, "name": name, "value": value} for n, (name, value) in ranked]

    later = [row for n in range(2, 10) for row in plays(n, "1-2", 0.1, hold=n, pay=n - 0.5)]
    tables = written(
        games=[{"rules": "{}"}],
        decisions=[*plays(1, "", 1, bold=3, rash=3, safe=2), *later],
        thresholds=[{"state": "a", "bank_from": 3}, {"state": "b"}, {"state": "c", "bank_from": 5}],
    )
    found = decisions.decisions(tables, "g")
    assert (found.openings, found.first["cost"].to_list()) == (["bold", "rash"], [0, 0, 1])
    assert found.best["margin"].to_list() == [0] + [0.5] * 8
    assert (found.shown.height, found.has_rolls) == (decisions.FROM_ONE_STATE, True)
    assert not found.picks_dice
    assert comparison.known(found.shown, "name") and not comparison.known(found.shown, "keep")
    limits = decisions.state_limits(tables, "g")
    assert comparison.having(limits, "bank_from")["state"].to_list() == ["c", "a"]


def test_rolls_that_come_to_the_same_decision_are_shown_once(written):
    rows = [
        {"place": place, "state": "s", "turn": 0, "roll": roll, "action": "roll"}
        | {"rank": rank, "keep": roll[-rank:], "value": value / rank}
        for place, (roll, value) in enumerate({"1-2": 4, "1-3": 4, "1-6": 6}.items(), 1)
        for rank in (1, 2)
    ]
    found = decisions.decisions(written(decisions=rows), "g")
    assert (found.shown["roll"].to_list(), found.picks_dice) == (["1-2", "1-6"], True)
