from pytest import approx

from hotdice.report.findings import profiles, races

GAME = [{"name": "G", "rules": '{"target": 10}'}]


def test_the_fairest_head_start(written):
    rows = [{"head_start": points, "share": 0.56 - 0.025 * points} for points in range(10)]
    found = races.head_starts(written(games=GAME, head_starts=rows), "g")
    assert (found.fairest, found.fairest_share) == (2, approx(0.51))
    assert found.shares["head_start"].to_list() == [0, 1, 2, 3, 4]


def test_the_head_start_goes_to_the_first_seat_if_that_is_the_worse(written):
    rows = [{"head_start": points, "share": 0.44 + 0.02 * points} for points in range(10)]
    found = races.head_starts(written(games=GAME, first_head_starts=rows), "g")
    assert (found.seat, found.fairest, found.even_share, found.evens) == ("first", 3, 0.44, True)


def test_a_head_start_that_only_turns_the_tables_does_not_even_the_game(written):
    rows = [{"head_start": points, "share": 0.47 + 0.059 * points} for points in range(5)]
    found = races.head_starts(written(games=GAME, first_head_starts=rows), "g")
    assert (found.fairest, found.evens, found.level) == (1, False, False)


def test_first_choices_are_mapped_if_they_are_numbered(written):
    def choices(*names):
        rows = [{"score": n, "rival": 0, "name": name} for n, name in enumerate(names)]
        return races.first_choices(written(first_choices=rows), "g")

    found = choices("5 dice", "12 dice", "5 dice", "2 dice")
    assert found[2:] == ("5 dice", True, "2 dice", "12 dice")
    assert found.shares.row(0) == ("5 dice", 0.5)
    assert not choices("safe", "bold").numbered
    assert choices() is None


def test_a_place_goes_by_its_label_or_its_dice():
    assert (races.place("0", 2), races.place("", 1)) == ("“0”", "1 die to roll")


def test_shares_of_the_seats(written):
    seats = [{"players": 2, "seat": 1, "share": 0.5}, {"players": 2, "seat": 2, "share": 0.4}]
    tables = written(wins=seats, matches=[seat | {"experiment": "baseline"} for seat in seats])
    assert races.seat_share(tables, "g", 2, 2)["share"] == 0.4
    assert races.share_for_points(tables, "g") == approx(0.45)
    assert races.seat_share(tables, "g", 3, 1) is races.share_for_points(tables, "other") is None


def frontier(written, dice, **columns):
    """Each column is a function of the dice, the score and the rival's, which are 0 to 9."""
    cells = [(d, score, rival) for d in dice for score in range(10) for rival in range(10)]
    rows = [
        dict(zip(("dice", "score", "rival"), cell, strict=True))
        | {name: column(*cell) for name, column in columns.items()}
        for cell in cells
    ]
    return written(games=GAME, frontier=rows)


def test_a_map_sets_apart_the_banks_that_reach_the_target(written):
    def limit(dice, score, rival):
        return None if dice == 6 else 4

    (whole,) = races.banking_maps(frontier(written, [1, 6], bank_from=limit), "g")
    assert (whole.drawn, whole.opening, whole.has_blanks) == (True, 4, False)
    assert set(whole.cells.filter("to_target")["score"]) == {6, 7, 8, 9}


def test_maps_with_too_many_cells_are_thinned(written, monkeypatch):
    def limit(dice, score, rival):
        return None if dice == 6 else 4

    monkeypatch.setattr(races, "MOST_CELLS", 400)
    whole = races.banking_maps(frontier(written, range(1, 5), bank_from=limit), "g")
    assert [each.cells.height for each in whole] == [100] * 4
    thinned = races.banking_maps(frontier(written, range(1, 7), bank_from=limit), "g")
    assert [each.cells.height for each in thinned] == [25] * 5
    assert (whole[0].step, thinned[0].step) == (None, 2)


def test_dice_that_seldom_bank_short_of_the_target_get_no_map(written):
    def limit(dice, score, rival):
        return {1: 9 - score if rival == 9 and score < 8 else None, 2: 10 - score}.get(dice, 4)

    *maps, seldom, never = races.banking_maps(frontier(written, range(1, 8), bank_from=limit), "g")
    assert [each.drawn for each in (*maps, seldom, never)] == [True] * 5 + [False] * 2
    assert (seldom.lowest_rival, seldom.lowest_total, seldom.opening) == (9, 9, None)
    assert never.lowest_total is None


def test_the_scores_matter_only_if_a_limit_changes_with_them(written):
    assert not races.scores_matter(frontier(written, [1, 2], bank_from=lambda dice, *_: dice), "g")
    assert races.scores_matter(frontier(written, [1], bank_from=lambda *cell: cell[2] or None), "g")


def test_second_thresholds(written):
    def again(dice, score, rival):
        return 9 if dice == 2 and score >= 8 else None

    found = races.second_thresholds(frontier(written, [1, 2], roll_again_from=again), "g")
    assert (found.by_dice.rows(), found.pairs) == ([(2, None, 20)], 100)
    assert (found.example["score"], found.example["rival"]) == (8, 0)
    assert races.second_thresholds(frontier(written, [1]), "g") is None


def test_equal_finishing_lines_are_drawn_as_one(written):
    same = races.finishing(frontier(written, [1, 2], finish_on=lambda *_: 10), "g")
    assert same.totals["rolling"].to_list() == ["1 or 2 dice"] * 10
    assert not (same.varies_with_dice or same.contrast or same.never_stop or same.drawn)

    def total(dice, score, rival):
        return None if dice == 3 else 10 + score + dice * rival

    found = races.finishing(frontier(written, [1, 2, 3], finish_on=total), "g")
    assert (found.score, found.highest, found.mostly_shared) == (7, 35, False)
    assert (found.example["finish_on"], found.contrast["finish_on"]) == (17, 26)
    assert found.varies_with_dice and found.drawn
    assert (found.boldest, found.never_stop) == ("2 dice", "3 dice")
    assert races.finishing(frontier(written, [1]), "g") is None


def test_the_finishing_example_is_one_in_which_the_rival_matters(written):
    def total(dice, score, rival):
        return 11 if dice == 2 and rival in (7, 8) else 10

    found = races.finishing(frontier(written, [1, 2], finish_on=total), "g")
    assert (found.example["rolling"], found.contrast["rival"]) == ("2 dice", 8)
    assert not found.drawn


def test_finishing_lines_begin_near_where_the_rival_matters(written):
    def total(dice, score, rival):
        return 10 + {8: 1, 9: 2 * dice}.get(rival, 0)

    found = races.finishing(frontier(written, [1, 2], finish_on=total), "g")
    assert (found.totals["rival"][0], found.example["rival"]) == (7, 0)
    assert found.mostly_shared


def test_a_games_length(written):
    def length(chances):
        rows = [{"players": 2, "turns": n, "chance": p} for n, p in enumerate(chances, 1)]
        return races.game_length(written(lengths=rows), "g")

    assert length([0.5, 0.25, 0.25])[1:] == (1.75, 3, 0)
    assert length([0.5, 0.25])[1:] == (1.5, 2, 0.25)
    assert length([0.5, 0.4995, 0.0005]).chances.height == 2
    assert length([]) is None


def test_three_players_at_each_target(written):
    variants = {"short": ("target", 5), "other": ("dice", 10)}
    games = [
        {"game": game, "swept_from": "g", "swept_rule": rule, "rules": f'{{"target": {target}}}'}
        for game, (rule, target) in variants.items()
    ]
    wins = [
        {"game": game, "players": 3, "seat": seat, "share": share, "unsettled": 7}
        for game, shares in {
            "g": (0.4, 0.35, 0.25),
            "short": (0.5, 0.3, 0.2),
            "other": (1,),
        }.items()
        for seat, share in enumerate(shares, 1)
    ]
    found = races.three_players(written(games=GAME + games, wins=wins), "g")
    assert [row[:5] for row in found.rows()] == [(5, 0.5, 0.3, 0.2, 7), (10, 0.4, 0.35, 0.25, 7)]


def test_profiles(written):
    means = {"below zero": 0, "big turn": 0.5, "comeback": 0.25, "lead changes": 3, "turns": 20}
    margins = {"comeback": 0.125, "lead changes": 9, "turns": 2}
    rows = [
        {"measure": name, "mean": mean, "low": mean - margins.get(name, 0), "high": mean}
        | {"n": 90 if name == "comeback" else 100, "unfinished": 10, "turn_limit": 50}
        for name, mean in means.items()
    ]
    tables = written(games=GAME, profiles=rows)
    swings = profiles.swings(tables, "g")
    assert (swings.events["mean"].to_list(), swings.lead_changes, swings.n) == ([0.25, 0.5], 3, 100)
    for measure in ("comeback", "turns"):
        assert profiles.unfinished(tables, "g", measure) == ("G", 10, 100, 50)
    assert profiles.precision(tables, ["g"]) == (90, 0.125, 2)
    assert profiles.profile(tables, "g", "skill") is None
    assert profiles.swings(tables, "x") is profiles.precision(tables, ["x"]) is None
