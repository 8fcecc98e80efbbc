import re
from contextlib import chdir

import duckdb
import polars as pl
import pytest

import hotdice
from tests.workflow.harness import (
    BUILD,
    SNAKEMAKE,
    SUMMARIES,
    UNTIL_LOADED,
    cli,
    edit,
    last_words,
    published,
    run,
    steps,
    succeed,
    tables,
    would_run,
)

pytestmark = pytest.mark.xdist_group("tiny study")


def test_a_build_counts_its_steps_and_says_where_the_site_is(first_build):
    folder, finished = first_build
    total = len(steps(finished))
    assert f"[{total}/{total}] render the site" in finished.stderr
    assert {"simulate grid dash steady 1", "win low 2", *SUMMARIES} <= set(steps(finished))
    progress = re.compile(r" *\d+:\d\d \[|.*: \d+% done|Installing Quarto")
    note, *lines = finished.stderr.splitlines()
    assert note.startswith("note: .gitignore now keeps records/ out of git")
    assert all(map(progress.match, lines))
    assert finished.stdout == f"The site is at {folder.resolve() / 'results/site/index.html'}\n"


def test_the_site_has_the_studys_pages_and_no_local_path(built):
    site = built / "results/site"
    assert "There are 4 games." in (site / "notes.html").read_text()
    assert {"game-dash", "game-low", "experiment-grid"} <= {p.stem for p in site.glob("*.html")}
    assert not list(site.rglob("*.qmd"))
    local = built.parent.name.encode()
    assert not [path for path, content in published(built).items() if local in content]


def test_a_second_build_does_nothing_and_nor_does_plain_snakemake(study):
    before = published(study)
    again = succeed(BUILD, study)
    assert again.stderr == ""
    assert "index.html" in again.stdout
    plain = succeed([*SNAKEMAKE, "--cores", "2"], study)
    assert "Nothing to be done" in plain.stderr
    assert published(study) == before


def test_adding_a_strategy_and_removing_an_experiment(study):
    before = tables(study)
    (study / "strategies/bold.py").write_text(
        "from hotdice import strategy\n"
        "@strategy(family='press-your-luck')\n"
        "def bold(turn): return turn.points >= 9\n"
    )
    edit(study / "experiments/grid.yaml", "n: 200", "  - bold\nn: 200")
    (study / "experiments/league.yaml").unlink()
    # A reader in another process neither stops the build nor loses its view.
    with duckdb.connect(study / "results/results.duckdb", read_only=True) as reader:
        ran = steps(succeed(BUILD, study))
        assert reader.sql("FROM league_counts").fetchall() == before["league_counts"]

    assert set(ran) == {
        "catalog",
        "evaluate grid dash bold",
        "simulate grid dash bold 1",
        *SUMMARIES,
    }
    after = tables(study)
    assert any("bold" in row for row in after["turns"])
    for name, rows in before.items():
        kept = [row for row in rows if row[0] != "league"]
        assert [row for row in after[name] if "bold" not in str(row)] == kept, name
    results = study / "results"
    for file in results.glob("tables/*/*.parquet"):
        assert "league" not in pl.read_parquet(file).get_column("experiment", default=[])
    assert not list(results.glob("logs/*league*"))
    assert not (results / "site/experiment-league.html").exists()
    assert not [p for p in results.glob("site/*.html") if "experiment-league" in p.read_text()]
    assert "bold" in (results / "site/experiment-grid.html").read_text()


def test_a_helper_and_the_data_that_it_reads_rerun_just_the_jobs_that_read_them(study):
    data = study.parent / "margin.txt"
    data.write_text("0")
    reading = "from pathlib import Path\nMARGIN = int(Path('..', 'margin' + '.txt').read_text())"
    (study / "strategies/_limit.py").write_text(reading)
    played = {"evaluate grid dash steady", "simulate grid dash steady 1", SUMMARIES[0]}
    before = tables(study)
    assert set(steps(succeed([*BUILD, *UNTIL_LOADED], study))) == played
    assert tables(study) == before
    data.write_text("3")
    assert set(steps(succeed([*BUILD, *UNTIL_LOADED], study))) == played
    assert tables(study)["turns"] != before["turns"]


def test_a_failing_strategy_has_the_last_word(study):
    before = published(study)
    edit(study / "strategies/steady.py", "return turn.points", "return turn.pints")
    failed = run(BUILD, study)
    assert failed.returncode == 2
    assert re.search(r"steady.*line 9.*pints", last_words(failed), re.DOTALL)
    assert len(last_words(failed).splitlines()) <= 3
    assert published(study) == before
    assert "evaluate.grid.dash.steady" in would_run(study)


def test_from_python_a_bad_file_is_an_exception(study):
    edit(study / "experiments/grid.yaml", "seed", "sead")
    with chdir(study.parent), pytest.raises(hotdice.HotdiceError) as refusal:
        hotdice.build(study.name, cores=1)
    assert re.fullmatch(r".*grid.yaml, line 7.*Did you mean 'seed'\?", str(refusal.value))
    assert refusal.value.exit_code == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--quick", "--full"], "exclude each other"),
        (["--cores", "0"], "1 or more"),
        (["--", "--bogus"], "unrecognized arguments: --bogus"),
    ],
)
def test_bad_arguments_are_refused_before_any_work(tmp_path, monkeypatch, arguments, message):
    for name in ("HOTDICE_STUDY", "HOTDICE_MODE"):
        monkeypatch.setenv(name, "")  # so that they are put back afterwards
    refused = cli(tmp_path, "build", *arguments)
    assert refused.returncode == 2
    assert message in last_words(refused)
    assert not list(tmp_path.iterdir())
