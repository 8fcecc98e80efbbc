import os
import resource
import shutil
import signal
import socket
import subprocess
import time

import duckdb
import polars as pl
import pytest
from filelock import FileLock

from hotdice.paths import cache_folder
from hotdice.study.workflow.failure import GO_ON
from tests.workflow.harness import (
    BUILD,
    SNAKEMAKE,
    SUMMARIES,
    UNTIL_LOADED,
    edit,
    forget,
    last_words,
    published,
    run,
    stand_in_quarto,
    steps,
    succeed,
    tables,
    would_run,
)

pytestmark = pytest.mark.xdist_group("tiny study")

CRASH = """import os, signal
    if os.environ.get("CRASH") and memory:
        os.killpg(0, signal.SIGKILL)
    memory["chances"] ="""


def start(command, folder):
    return subprocess.Popen(
        command, cwd=folder, stderr=subprocess.PIPE, text=True, start_new_session=True
    )


def leftovers(folder):
    return list(folder.rglob("*.partial*"))


def test_killed_while_simulating_and_then_while_loading(study):
    before, rows = published(study), tables(study)
    edit(study / "strategies/moody.py", 'memory["chances"] =', CRASH)
    edit(study / "experiments/grid.yaml", "seed: 1", "seed: 1\nshards: 2")
    first = run(BUILD, study, {"CRASH": "yes"})
    assert first.returncode == -signal.SIGKILL
    assert published(study) == before

    with start(BUILD, study) as second:
        while second.poll() is None and not list(study.glob("results/.results.duckdb.*")):
            time.sleep(0.005)
        os.killpg(second.pid, signal.SIGKILL)
        said = second.stderr.read()
    assert said.strip().endswith(SUMMARIES[0])
    assert (first.stderr + said).count("] simulate grid dash steady") == 2  # once for each shard
    assert leftovers(study)
    assert published(study) == before

    assert steps(succeed([*BUILD, *UNTIL_LOADED], study)) == SUMMARIES[:1]
    after = tables(study)
    assert {name for name in rows if after[name] != rows[name]} == {"strategy_code"}
    assert not leftovers(study)


def test_killed_while_rendering(study):
    before = published(study)
    forget(study, "site")
    killed = run(BUILD, study, stand_in_quarto(study, ": > index.html; kill -KILL 0"))
    assert killed.returncode == -signal.SIGKILL
    assert published(study) == before
    assert steps(succeed(BUILD, study, stand_in_quarto(study))) == SUMMARIES[1:]
    assert published(study).keys() >= {path for path in before if path.suffix == ".html"}
    assert not leftovers(study)


def test_an_interrupt_ends_in_one_message(study):
    before = published(study)
    forget(study, "site")
    stopped = run(BUILD, study, stand_in_quarto(study, "kill -INT 0; exit 1"))
    assert stopped.returncode == 1
    assert "interrupted" in last_words(stopped)
    assert published(study) == before


def test_so_does_one_while_the_database_runs_a_query(study):
    before = published(study)
    slow = "FROM solutions, (SELECT sum(hash(range) % 2) AS s FROM range(100_000_000_000))"
    edit(study / "published/folklore.yaml", "FROM solutions", slow)
    with start(BUILD, study) as build:
        while not list(study.glob("results/.results.duckdb.*")):
            time.sleep(0.01)
        os.killpg(build.pid, signal.SIGINT)
        _, *lines = build.stderr.read().splitlines()
    assert lines == [f"error: the build was interrupted. {GO_ON}"]
    assert published(study) == before


def test_a_write_that_fails_leaves_the_last_results_whole(study):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    before = published(study)
    forget(study, "database")
    failed = run(BUILD, study, preexec_fn=limit_file_size)
    assert failed.returncode == 1
    assert "disk space" in last_words(failed)
    assert published(study) == before
    assert not leftovers(study)


def test_plain_snakemake_remakes_a_truncated_table_and_a_damaged_database(study):
    rows = tables(study)
    (file,) = study.glob("results/tables/turn_counts/simulate.grid.dash.steady.*")
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2])
    (study / "results/results.duckdb").write_bytes(b"not a database")
    finished = succeed([*SNAKEMAKE, "--cores", "2", "--until", "load_database"], study)
    assert finished.stderr.count("Finished jobid") == 2  # that one job, and the database
    assert tables(study) == rows


def test_a_second_build_waits_for_the_first(study):
    (file,) = study.glob("results/tables/solutions/solve.dash.*")
    with FileLock(study / ".snakemake/hotdice.lock") as first:
        unfinished = file.rename(file.with_suffix(".partial"))
        with start(BUILD, study) as second:
            assert "Another build is using this folder" in second.stderr.readline()
            unfinished.rename(file)
            first.release()
            assert second.stderr.read() == ""
    assert second.returncode == 0


def test_a_step_that_failed_is_not_taken_for_done(study):
    before = published(study)
    edit(study / "published/folklore.yaml", "FROM solutions", "FROM nowhere")
    for _ in range(2):
        assert "folklore.yaml: claim 1" in last_words(run(BUILD, study))
    assert published(study) == before


def test_missing_files_are_made_again(study):
    (study / "results/tables/thumbs/thumb.low.parquet").unlink()
    (study / "results/work/advisor/low.zip").unlink()
    assert would_run(study) == {"thumb.low", "export.low", "load_database", "render_site"}


def test_without_snakemakes_records_only_what_is_out_of_date_runs(study):
    shutil.rmtree(study / ".snakemake")
    edit(study / "strategies/steady.py", ">= rolls", "> rolls")
    steady = {"evaluate.grid.dash.steady", "simulate.grid.dash.steady.1"}
    assert would_run(study) == {*steady, "catalog", "load_database", "render_site"}


def test_a_read_only_home_does_not_matter(study):
    forget(study, "site")
    edit(study / "pages/notes.qmd", "There are", "We have")
    homeless = {"HOME": "/proc/home", "XDG_CACHE_HOME": ""}  # Not even root can make this folder.
    assert steps(succeed(BUILD, study, homeless)) == SUMMARIES[1:]
    assert "We have" in (study / "results/site/notes.html").read_text()


def test_a_database_that_is_open_for_writing_is_left_alone(study):
    with duckdb.connect(study / "results/results.duckdb") as writer:
        writer.execute("CREATE TABLE mine AS SELECT 1; CHECKPOINT")
        refused = run(BUILD, study)
    assert refused.returncode == 2
    assert "open for writing in another program. Close it" in last_words(refused)
    assert tables(study)["mine"] == [(1,)]


def test_without_a_network_for_quarto_the_message_says_what_to_do(study, tmp_path):
    before = published(study)
    forget(study, "site")
    (tmp_path / "engines").symlink_to(cache_folder() / "engines")  # a cache that lacks only Quarto
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        offline = {"HOTDICE_CACHE": str(tmp_path), "HOTDICE_QUARTO": "", "no_proxy": "127.0.0.1"}
        offline["HOTDICE_CONDA_CHANNEL"] = f"http://127.0.0.1:{deaf.getsockname()[1]}/channel"
        failed = run(BUILD, study, offline)
    assert failed.returncode
    assert "Check the network" in last_words(failed)
    assert published(study) == before


def test_a_table_of_an_unknown_format_is_refused_by_name(study):
    (file,) = study.glob("results/tables/solutions/solve.dash.*")
    pl.read_parquet(file).write_parquet(file, metadata={"hotdice_format": "99"})
    before, newer = published(study), file.read_bytes()
    refused = run(BUILD, study)
    assert refused.returncode == 2
    assert f"{file.name} has format 99" in last_words(refused)
    assert (published(study), file.read_bytes()) == (before, newer)


def test_a_database_of_an_unknown_format_is_not_overwritten(study):
    with duckdb.connect(study / "results/results.duckdb") as database:
        database.execute("UPDATE provenance SET format = 99")
    before = published(study)
    refused = run(BUILD, study)
    assert refused.returncode == 2
    assert "results.duckdb has format 99" in last_words(refused)
    assert published(study) == before


@pytest.fixture(autouse=True)
def _interruptible():
    """A test run that was started in the background would pass its deafness to Ctrl-C on."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)
