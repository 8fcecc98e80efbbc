import asyncio
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

from hotdice.errors import HotdiceError
from hotdice.report import conda, quarto
from hotdice.report.quarto import check_quarto, run_quarto
from tests.workflow.harness import (
    ANSWER_VERSION,
    BUILD,
    SNAKEMAKE,
    TINY,
    copy_study,
    last_words,
    run,
    steps,
)

PAGE = """---
title: Dice
format: {html: {theme: [default, theme.scss], html-math-method: mathml}, typst: default}
---
A mean of $7/2$ pips.

![A die](die.svg)
"""
DIE = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="4"/></svg>'


def write_program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return str(path)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.delenv("HOTDICE_QUARTO", raising=False)
    monkeypatch.setenv("HOTDICE_CACHE", str(tmp_path / "my cache"))
    return tmp_path / "my cache"


@pytest.fixture
def installs(empty_cache, monkeypatch):
    """Stands in for the download, and lists the folders that were installed into."""
    prefixes = []

    def install(_package, prefix, *_):
        prefixes.append(prefix)
        time.sleep(0.1)
        for tool in ("quarto", *quarto.TOOLS.values()):
            write_program(prefix / "bin" / tool, "true")

    monkeypatch.setattr(quarto, "install_from_conda", install)
    return prefixes


@pytest.mark.slow
def test_html_and_pdf_render_in_a_folder_with_spaces(tmp_path):
    project = tmp_path / "my project"
    project.mkdir()
    (project / "page.qmd").write_text(PAGE)
    (project / "die.svg").write_text(DIE)
    (project / "theme.scss").write_text("/*-- scss:rules --*/\nh1 { color: teal; }\n")
    run_quarto(["render", "page.qmd"], project)
    assert "<math" in (project / "page.html").read_text()
    assert (project / "page.pdf").read_bytes().startswith(b"%PDF")


def test_a_chosen_quarto_is_used_and_nothing_is_installed(tmp_path, monkeypatch, empty_cache):
    program = write_program(tmp_path / "my quarto", f'{ANSWER_VERSION}\nprintf "%s|" "$@" > called')
    monkeypatch.setenv("HOTDICE_QUARTO", program)
    run_quarto(["render", "a page.qmd"], tmp_path)
    assert (tmp_path / "called").read_text() == "render|a page.qmd|"
    assert not empty_cache.exists()


def test_a_chosen_quarto_that_is_missing_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("HOTDICE_QUARTO", str(tmp_path / "absent"))
    with pytest.raises(HotdiceError, match=r"HOTDICE_QUARTO is .*absent.*not a program"):
        run_quarto(["render"], tmp_path)


@pytest.mark.parametrize(
    ("script", "refusal"),
    [
        ("echo 1.8.19", None),
        ("echo 1.10.0", None),
        ("echo 1.8.9", r"is Quarto 1\.8\.9, but the site needs 1\.8\.19"),
        ("echo Python 3.11.2", "does not answer --version"),
        ("echo 1.9.38; exit 1", "does not answer --version"),
    ],
)
def test_a_chosen_quarto_must_be_recent(tmp_path, monkeypatch, script, refusal):
    monkeypatch.setenv("HOTDICE_QUARTO", write_program(tmp_path / "quarto", script))
    with pytest.raises(HotdiceError, match=refusal) if refusal else nullcontext():
        check_quarto()


def test_arm_linux_needs_a_quarto_of_its_own(tmp_path, monkeypatch, empty_cache):
    monkeypatch.setattr("platform.system", lambda: "Linux")
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    with pytest.raises(HotdiceError, match=r"none for Linux on aarch64.*HOTDICE_QUARTO"):
        check_quarto()
    monkeypatch.setenv("HOTDICE_QUARTO", write_program(tmp_path / "quarto", ANSWER_VERSION))
    check_quarto()


@pytest.mark.slow
@pytest.mark.parametrize("build", [BUILD, [*SNAKEMAKE, "--cores", "1"]], ids=["hotdice", "plain"])
def test_an_old_quarto_stops_a_build_before_any_job(tmp_path, build):
    study = copy_study(TINY, tmp_path)
    refused = run(build, study, {"HOTDICE_QUARTO": write_program(tmp_path / "old", "echo 1.4.0")})
    assert refused.returncode == 2
    assert "needs 1.8.19" in last_words(refused)
    assert not list(study.glob("results/*/*"))


@pytest.mark.slow
def test_a_build_of_the_database_needs_no_quarto(tmp_path):
    (tmp_path / "experiments").mkdir()
    (tmp_path / "experiments/e.yaml").write_text(
        "{games: pig, strategies: bank-at, n: 10, extras: none}"
    )
    built = run([*BUILD, "--", "results/results.duckdb"], tmp_path, {"HOTDICE_QUARTO": "absent"})
    assert built.returncode == 0, built.stderr
    assert "solve pig" in steps(built)


def test_a_failure_shows_the_end_of_the_output_without_the_stack(tmp_path, monkeypatch):
    script = "seq 1000; echo 'ERROR: bad page' >&2; yes '    at f (x.js)' | head -n 99; exit 3"
    monkeypatch.setenv(
        "HOTDICE_QUARTO", write_program(tmp_path / "quarto", f"{ANSWER_VERSION}\n{script}")
    )
    with pytest.raises(HotdiceError, match="status 3") as failure:
        run_quarto(["render"], tmp_path)
    assert str(failure.value).endswith("1000\nERROR: bad page")
    assert len(str(failure.value).splitlines()) < 30


def test_without_a_network_the_message_says_what_to_do(tmp_path, monkeypatch, empty_cache):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("HOTDICE_CONDA_CHANNEL", f"http://127.0.0.1:{deaf.getsockname()[1]}/c")
        with pytest.raises(HotdiceError, match=r"Check the network.*HOTDICE_QUARTO"):
            run_quarto(["render"], tmp_path)
    assert not list(empty_cache.glob("*/receipt"))


def test_a_cache_that_cannot_be_written_is_named(tmp_path, empty_cache):
    empty_cache.write_text("a file where the folder should be")
    with pytest.raises(HotdiceError, match="HOTDICE_CACHE"):
        run_quarto(["render"], tmp_path)


def test_several_callers_install_once(tmp_path, installs):
    with ThreadPoolExecutor() as pool:
        list(pool.map(run_quarto, [["render"]] * 3, [tmp_path] * 3))
    assert len(installs) == 1


@pytest.mark.parametrize("lost", ["receipt", "bin/pandoc"])
def test_an_unfinished_or_damaged_install_is_made_again(tmp_path, installs, lost):
    run_quarto(["render"], tmp_path)
    (installs[0] / lost).unlink()
    (installs[0] / "debris").touch()
    run_quarto(["render"], tmp_path)
    assert len(installs) == 2
    assert not (installs[0] / "debris").exists()


def test_it_installs_under_a_running_event_loop(tmp_path, monkeypatch, empty_cache):
    async def download(package, channel, prefix, downloads):
        for tool in ("quarto", *quarto.TOOLS.values()):
            write_program(prefix / "bin" / tool, "echo rendered")

    async def cell():
        return run_quarto(["render"], tmp_path)

    monkeypatch.setattr(conda, "_install", download)
    with ThreadPoolExecutor() as pool:  # The browser's tests may have a loop in this thread.
        assert pool.submit(asyncio.run, cell()).result() == "rendered\n"
