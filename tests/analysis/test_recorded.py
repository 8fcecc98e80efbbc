from hotdice.report.findings.recorded import recorded, recorded_games

GAMES = [{"game": "g", "name": "Gee", "place": 2}, {"game": "h", "name": "Aitch", "place": 1}]
RECORDS = [{"game": "g", "files": 2}, {"game": "h", "files": 1}]


def test_recorded_games_are_in_the_sites_order(written):
    found = recorded_games(written(games=GAMES, records=RECORDS))
    assert [(each["name"], each["files"]) for each in found] == [("Aitch", 1), ("Gee", 2)]


def test_a_games_record_has_its_own_rows_in_their_order(written):
    players = [
        {"player": "B", "place": 2, "turns": 3},
        {"player": "A", "place": 1, "turns": 4},
        {"player": "C", "place": 1, "turns": 9, "cost": 0.0, "game": "h"},
    ]
    findings = [{"topic": "points", "answer": "No surprise."}]
    tables = written(games=GAMES, records=RECORDS, record_players=players, record_findings=findings)
    found = recorded(tables, "g")
    assert (found.turns, found.has_rolls, found.players["player"].to_list()) == (
        7,
        False,
        ["A", "B"],
    )
    assert found.answers == {"points": "No surprise."}
    assert recorded(tables, "h").has_rolls
