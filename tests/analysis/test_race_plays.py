from pytest import approx

from hotdice.report.findings import race_plays, races

CELLS = [{"score": score, "rival": rival} for score in (0, 5) for rival in (0, 5)]


def test_the_hot_face_that_is_worth_most_at_the_start(written):
    rows = [
        cell | {"face": face, "dice": dice, "stake": 1, "gain": (face * dice + cell["rival"]) / 100}
        for cell in CELLS
        for face in (2, 3)
        for dice in (1, 2)
    ]
    found = race_plays.hot_faces_to_win(written(hot_wins=rows), "g")
    assert (found.top["face"], found.top["dice"], found.at_start.height) == (3, 2, 4)
    assert (found.least, found.most) == approx((0.06, 0.11))
    assert race_plays.hot_faces_to_win(written(), "g") is None


def test_the_richest_forced_roll_and_where_it_is_declined_soonest(written):
    limits = [None, None, 4, 7]
    rows = [
        cell | {"roll": roll, "points": points, "decline_from": limit if points == 9 else 0}
        for roll, points in (("1-1", 3), ("1-2", 9))
        for cell, limit in zip(CELLS, limits, strict=True)
    ]
    found = race_plays.forced_roll(written(forced_rolls=rows), "g")
    assert (found.roll, found.at_start["decline_from"]) == ("1-2", None)
    assert (found.soonest["score"], found.soonest["rival"], found.has_blanks) == (5, 0, True)


def test_seats_with_and_without_head_starts(written):
    seats = {False: [(0, 0.4), (0, 0.35), (0, 0.25)], True: [(0, 0.33), (2, 0.33), (5, 0.34)]}
    rows = [
        {"players": 3, "fair": fair, "seat": seat, "head_start": start, "share": share}
        | {"stderr": 0.001 * seat, "n": 100}
        for fair in seats
        for seat, (start, share) in enumerate(seats[fair], 1)
    ]
    found = race_plays.group_seats(written(group_seats=rows), "g")
    assert found.head_starts.rows() == [(3, 0, 2, 5)]
    assert found.largest == {"players": 3, "first": 0.4, "last": 0.25}
    assert (found.margin, found.left_over) == approx((1.96 * 0.003, 0.34 - 1 / 3))


def test_near_best_gives_up_less_than_duelling_the_leader():
    found = race_plays.near_best_losses()
    assert found["players"].to_list() == [3, 4, 5]
    assert (found["near-best"] < found["duel-the-leader"]).all()


def test_the_solvers_floor(written):
    assert races.solvers_floor(written(floors=[{"players": 2, "floor": -7}]), "g") == -7
    assert races.solvers_floor(written(), "g") is None


def test_a_share_is_shown_to_the_digits_that_its_error_allows():
    assert [races.good_digits(error) for error in (0, 1.2e-10, 7.6e-7, 0.5)] == [9, 9, 6, 1]
