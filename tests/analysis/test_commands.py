"""The commands that pages print run as they stand, and replay the game that the page shows."""

import json
import shlex

import pytest

import hotdice
from hotdice.errors import HotdiceError
from hotdice.report.findings.commands import grade_command, replay_command
from hotdice.report.findings.contents import sample_games
from hotdice.study.folder import Study
from hotdice.study.jobs import simulate
from hotdice.study.jobs.task import Task
from hotdice.study.plan import Plan
from tests.workflow.harness import cli

RULES = (
    "{extends: greed-two-dice, target: 9, combos: {'two ones, a=b': {faces: [1, 1], points: 3}}}"
)
STRATEGY = """from hotdice import strategy

@strategy(family="press-your-luck")
def wordy(turn, word: str = ""):
    return turn.points >= len(word)
"""
ODD_IDS = ["-dash", "Bo's  $game", "a[target=5]"]
EXPERIMENTS = [
    "games: pig, sweep: {target: [20, 30]}",
    "games: pig, sweep: {head_start: [0/6], target: ['1,000']}",
    "games: pig, sweep: {ending: [rounds], rounds: [2], target: [30]}, players: 2",
    "games: plain, sweep: {'combos.two ones, a=b.points': [8], combos.seven: ['off']}",
    "games: elsewhere/other.yaml",
    "games: elsewhere/pig.yaml, sweep: {dice: [3]}",
    *(f'games: "games/{name}.yaml", players: 2' for name in ODD_IDS),
]


@pytest.fixture
def study(tmp_path, monkeypatch):
    files = {f"games/{name}.yaml": RULES for name in ["plain", *ODD_IDS]}
    files |= {"elsewhere/other.yaml": RULES, "elsewhere/pig.yaml": RULES}
    files["strategies/wordy.py"] = STRATEGY
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "experiments").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("experiment", EXPERIMENTS)
def test_the_printed_replay_is_the_first_game_of_the_download(study, written, experiment):
    playing = (
        'strategies: "wordy:word=it\'s $1 = a*", opponent: bank-at, n: 10, seed: 7, extras: none'
    )
    (study / "experiments/e.yaml").write_text(f"{{{experiment}, {playing}}}")
    found = Study(study)
    job = next(job for job in Plan(found).jobs.values() if job.rule == "simulate")
    rows = [row | {"game": job.game_id} for row in simulate.run(Task(job, study))["samples"]]
    shown = sample_games(written(samples=rows), "e")

    _, name, *words = shlex.split(replay_command(shown.game, shown.lineup, 7))
    finished = cli(study, name, "--json", *words)
    assert finished.returncode == 0, finished.stderr
    replayed = [
        ("-".join(map(str, step["roll"])), step["action"], step["points"], step["score"])
        for step in json.loads(finished.stdout)["steps"]
    ]
    first_game = shown.steps.filter(number=1).select("roll", "action", "points", "score")
    assert replayed == first_game.rows()
    assert found.game(shown.game).rules.digest == job.game.rules.digest


@pytest.mark.parametrize("game", ODD_IDS)
def test_the_printed_grade_command_runs(study, game):
    (study / "FILE").write_text("player,points\nAda,3\n")
    assert "Ada" in cli(study, *shlex.split(grade_command(game))[1:]).stdout


def test_a_swept_id_needs_no_experiment(study):
    (study / "games/short.yaml").write_text("{extends: pig, target: 20}")
    (study / "experiments/broken.yaml").write_text("games: [")
    assert hotdice.solve("pig[target=20]", 2).win == hotdice.solve("short", 2).win
    assert "to 20 or more" in cli(study, "check", "elsewhere/pig.yaml[target=20]").stdout


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ("pig[traget=20]", "Did you mean 'target'"),
        ("pig[target=ten]", "expected a whole number"),
        ("pig[target=20,target=30]", "given twice"),
        ("pog[target=20]", "no game with the id 'pog'"),
        ("pig[target]", "no game with the id"),
    ],
)
def test_a_faulty_swept_id_is_refused(game, message):
    with pytest.raises(HotdiceError, match=message):
        hotdice.solve(game)
