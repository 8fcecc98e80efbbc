import shutil

import pytest

from tests.workflow.harness import (
    BUILD,
    HOTDICE,
    TINY,
    UNTIL_LOADED,
    edit,
    last_words,
    run,
    steps,
    succeed,
    tables,
)

pytestmark = [pytest.mark.slurm, pytest.mark.xdist_group("slurm")]

# This cluster has no accounting database, and need not be spared frequent questions.
ON_SLURM = [
    *(*HOTDICE, "build", "--slurm", "--", "--slurm-no-account", "--slurm-status-command=squeue"),
    *("--slurm-init-seconds-before-status-checks=2", "--seconds-between-status-checks=2"),
]


def one_experiment(folder):
    """Each job on Slurm starts Snakemake twice, so the study is cut down to a few jobs."""
    others = shutil.ignore_patterns("low.yaml", "league.yaml", "sweep.yaml", "published", "pages")
    shutil.copytree(TINY, folder, ignore=others)
    (folder / "study.yaml").unlink()
    edit(folder / "experiments/grid.yaml", "games: dash", "games: dash\nextras: none")
    return folder


def test_a_cluster_gives_the_same_tables_and_reports_a_failure(slurm, tmp_path):
    local, remote = (one_experiment(tmp_path / name) for name in ("local", "on slurm"))
    succeed([*BUILD, *UNTIL_LOADED], local)
    edit(remote / "experiments/grid.yaml", "seed: 1", "seed: 1\nshards: 2")
    finished = succeed(ON_SLURM, remote, slurm)
    assert tables(remote) == tables(local)
    assert (remote / "results/site/index.html").is_file()
    states = succeed(["squeue", "--noheader", "--states=all", "--format=%T"], remote, slurm)
    assert states.stdout.split().count("COMPLETED") == len(steps(finished))

    edit(remote / "strategies/steady.py", "    return ", "    return 1 % 0 or ")
    failed = run([*ON_SLURM, "--until", "evaluate"], remote, slurm)
    assert failed.returncode == 2
    assert "ZeroDivisionError" in last_words(failed)


def test_a_job_that_sbatch_refuses_ends_with_its_message(slurm, tmp_path):
    study = shutil.copytree(TINY, tmp_path / "study")
    failed = run([*ON_SLURM, "--default-resources", "constraint=none"], study, slurm)
    assert failed.returncode == 1
    assert "Invalid feature specification" in last_words(failed)
