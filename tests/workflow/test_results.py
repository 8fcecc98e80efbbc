"""What the tiny study's experiments find, read as a notebook would."""

import subprocess
from http.client import HTTPConnection
from urllib.parse import urlsplit

import polars as pl
import pytest

from hotdice import HotdiceError, open_results, simulate
from hotdice.errors import BuildError
from hotdice.study.folder import Study
from hotdice.study.jobs.runner import run_job
from hotdice.study.jobs.task import Task
from hotdice.study.plan import Plan
from tests.workflow.harness import HOTDICE, cli, edit, last_words

pytestmark = pytest.mark.xdist_group("tiny study")


@pytest.fixture
def results(built):
    return open_results(built / "results")


def test_a_grid_runs_every_pair_of_settings(results):
    means = dict(results.sql("SELECT strategy, mean FROM turns WHERE experiment = 'grid'").rows())
    assert set(means) == {f"steady:points={p},rolls={r}" for p in (4, 8) for r in (1, 2)}
    assert means["steady:points=8,rolls=1"] == pytest.approx(20 / 6)
    assert means["steady:points=8,rolls=2"] == pytest.approx(25 / 36 * 8)


def test_a_sweep_solves_each_value_of_the_rule(results):
    swept = results.sql("FROM games JOIN turns USING (game) WHERE experiment = 'sweep'")
    assert dict(swept.select("swept_value", "mean").rows()) == pytest.approx({1: 2.5, 3: 7.5})
    assert results.table("claims")["verdict"].to_list() == ["reproduced"]


def test_precision_sets_the_number_of_games_by_the_spread(results):
    widths = results.sql("""
        SELECT 1.96 * sd / sqrt(sum(games)) AS width
        FROM turns JOIN turn_counts USING (experiment, game, strategy)
        WHERE experiment = 'sweep' GROUP BY game, sd""")["width"]
    assert len(widths) == 2
    assert widths.is_between(0.018, 0.02).all()


def test_random_and_remembering_strategies_play_a_league_by_simulation(results):
    played = results.sql("SELECT first, second, sum(games) FROM league_counts GROUP BY ALL")
    assert sorted(played.rows()) == [("coin-flip", "moody", 500), ("moody", "coin-flip", 500)]
    assert results.sql("FROM matches WHERE experiment = 'league'").is_empty()


def test_the_command_line_repeats_a_stored_simulation(results, built):
    label = "steady:points=8,rolls=2"
    query = "SELECT sum(score * games) / sum(games) FROM turn_counts WHERE strategy = $label"
    again = simulate("dash", label, n=200_000, seed=1, study=built)
    assert results.sql(query, label=label).item() == pytest.approx(again.mean, abs=1e-12)


def test_two_cores_give_the_same_counts(built, tmp_path):
    name = "simulate.grid.dash.steady.1"
    again = tmp_path / "turn_counts/again.parquet"
    task = Task(Plan(Study(built)).jobs[name], built, cores=2)
    run_job(task, [], [again], tmp_path / "reads.json", "key")
    on_one_core = pl.read_parquet(built / f"results/tables/turn_counts/{name}.parquet")
    assert sorted(pl.read_parquet(again).rows()) == sorted(on_one_core.rows())


def test_a_strategy_that_is_edited_during_a_build_is_not_stored_as_the_old_one(study):
    job = Plan(Study(study)).jobs["simulate.grid.dash.steady.1"]
    edit(study / "strategies/steady.py", ">= rolls", "> rolls")
    with pytest.raises(BuildError, match="a strategy was edited during the build"):
        run_job(Task(job, study), [], [], study / "reads.json", "key")


def test_a_job_may_return_only_the_tables_that_its_kind_declares(built, tmp_path, monkeypatch):
    monkeypatch.setattr("hotdice.study.jobs.solve.run", lambda _: {"solutions": [], "odds": []})
    task = Task(Plan(Study(built)).jobs["solve.dash"], built)
    with pytest.raises(KeyError, match=r"solve returned \['odds'\]"):
        run_job(task, [], [], tmp_path / "reads.json", "key")


def test_frames_and_charts(results):
    ranking = results.ranking("grid", "dash")
    assert ranking["strategy"][0] == "steady:points=8,rolls=2"
    distribution = results.distribution("grid", "dash", "steady:points=8,rolls=1")
    assert distribution["pdf"].max() == pytest.approx(1 / 6)
    assert distribution["cdf"][-1] == pytest.approx(1)
    assert "moody" in results.ranking_chart("league", "dash", players=2).to_json()
    assert "Chance" in results.distribution_chart("grid", "dash", ranking["strategy"][0]).to_json()


@pytest.mark.parametrize(
    ("ask", "hint"),
    [
        (lambda results: results.table("turnz"), "Did you mean 'turns'"),
        (lambda results: results.ranking("gird", "dash"), "Did you mean 'grid'"),
        (lambda results: results.ranking("league", "dash"), "players: .* Choose from: 2"),
        (lambda results: results.distribution("grid", "dash", "moody"), "strategy: .*'moody'"),
    ],
)
def test_a_wrong_name_gets_a_hint(results, ask, hint):
    with pytest.raises(HotdiceError, match=hint):
        ask(results)


def test_serve_previews_the_site_on_loopback(built):
    command = [*HOTDICE, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=built, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = urlsplit(server.stdout.readline().split()[1])
            assert address.hostname == "127.0.0.1"
            connection = HTTPConnection(address.netloc, timeout=60)
            connection.request("GET", "/")
            page = connection.getresponse().read()
            assert page == (built / "results/site/index.html").read_bytes()
            assert "--port" in last_words(cli(built, "serve", "--port", address.port))
        finally:
            server.kill()
