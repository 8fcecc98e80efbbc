"""run.py in a copy of its own, with real virtual environments and a stand-in for pip."""

import json
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import run as launcher

ROOT = Path(__file__).parents[1]

ECHO = "import json, os, sys; print(json.dumps([__spec__.name, os.getcwd(), *sys.argv[1:]]))"
FAKE_PIP = """
import pathlib, sys
if "install" in sys.argv:
    print("pip talks on standard output")
    with open("installs.log", "a") as log:
        log.write(sys.argv[-1] + "\\n")
    sys.exit(pathlib.Path("offline").exists())
"""
# Runs the real run.py, but makes its environments without pip and puts the stand-ins in them.
DRIVER = f"""
import pathlib, sys
sys.path.insert(0, str(pathlib.Path(__file__).parent))
import run
real_step = run.run_step

def step(command, lock, advice):
    if "venv" not in command:
        return real_step(command, lock, advice)
    real_step([*command, "--without-pip"], lock, advice)
    [site] = run.VENV.glob("lib/*/site-packages")
    for name, code in dict(pip={FAKE_PIP!r}, hotdice={ECHO!r}, pytest={ECHO!r}).items():
        (site / f"{{name}}.py").write_text(code)

run.run_step = step
run.main()
"""


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "my project"
    folder.mkdir()
    for name in ("run.py", "requirements.lock", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    (folder / "driver.py").write_text(DRIVER)
    return folder


def run(project, *args):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    command = [sys.executable, project / "driver.py", *args]
    return subprocess.run(
        command, cwd=project.parent, env=environment, capture_output=True, text=True
    )


def handed_over(project, *args):
    """The module that was run, its working directory and its arguments."""
    return json.loads(run(project, *args).stdout)


def installs(project):
    return len((project / "installs.log").read_text().splitlines())


def test_it_builds_by_default_and_set_up_talks_on_standard_error(project):
    finished = run(project)
    assert json.loads(finished.stdout) == ["hotdice", str(project.parent), "build"]
    assert "pip talks" in finished.stderr


def test_a_second_run_is_silent_and_passes_its_arguments_on(project):
    run(project)
    finished = run(project, "advise", "3 5 5 5")
    assert json.loads(finished.stdout)[2:] == ["advise", "3 5 5 5"]
    assert (finished.stderr, installs(project)) == ("", 1)


def test_tests_run_from_the_top_of_the_project(project):
    expected = ["pytest", str(project), "-n", "2", "--dist", "loadgroup", "-k", "greed"]
    assert handed_over(project, "test", "-k", "greed") == expected


def test_each_command_installs_only_the_extras_that_it_needs(project):
    for command in [], ["test"], ["solve", "pig"], ["build", "--slurm"], ["test", "-m", "slurm"]:
        run(project, *command)
    assert (project / "installs.log").read_text().split() == [".", ".[dev]", ".[dev,slurm]"]


def test_a_file_in_the_working_directory_shadows_nothing(project):
    (project.parent / "json.py").write_text("raise SystemExit('shadowed')")
    assert handed_over(project)[0] == "hotdice"


@pytest.mark.parametrize("name", ["requirements.lock", "pyproject.toml"])
def test_a_changed_input_updates_the_environment_in_place(project, name):
    run(project)
    (project / ".venv" / "mine").touch()
    (project / name).write_text("# changed")
    assert run(project).returncode == 0
    assert installs(project) == 2
    assert (project / ".venv" / "mine").exists()


def test_a_moved_project_gets_a_new_environment(project):
    run(project)
    moved = project.rename(project.with_name("elsewhere"))
    assert run(moved).returncode == 0
    assert str(moved) in (moved / ".venv" / "bin" / "activate").read_text()


def test_an_environment_without_its_python_is_made_again(project):
    run(project)
    (project / ".venv" / "bin" / "python").unlink()
    assert handed_over(project)[0] == "hotdice"


def test_a_failed_install_says_what_to_do_and_the_next_run_starts_afresh(project):
    (project / "offline").touch()
    failed = run(project)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "check the network" in failed.stderr
    assert f"no build of it for Python {platform.python_version()}" in failed.stderr
    (project / "offline").unlink()
    (project / ".venv" / "debris").touch()
    assert run(project).returncode == 0
    assert not (project / ".venv" / "debris").exists()


@pytest.fixture
def pretend(monkeypatch):
    """Makes run.py see Python 3.13 on a recent Linux with no C compiler, but for what is given."""

    def pretend(python=(3, 13), free_threaded=False, **answers):
        usual = {
            "system": "Linux",
            "machine": "x86_64",
            "libc_ver": ("glibc", "2.36"),
            "python_implementation": "CPython",
        }
        for name, answer in (usual | answers).items():
            monkeypatch.setattr(platform, name, lambda answer=answer: answer)
        system = SimpleNamespace(version_info=python, exit=sys.exit, argv=["run.py"])
        monkeypatch.setattr(launcher, "sys", system)
        monkeypatch.setitem(sysconfig.get_config_vars(), "Py_GIL_DISABLED", free_threaded)
        monkeypatch.setenv("CC", "no-such-compiler")

    return pretend


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        ({"python": (3, 10)}, "Python 3.10 is too old. Use Python 3.11"),
        ({"python": (3, 14)}, "`immutables` package must be compiled"),
        ({"python": (3, 15)}, "no builds for Python 3.15"),
        ({"free_threaded": True}, "free-threaded"),
        ({"python_implementation": "PyPy"}, "PyPy"),
        ({"system": "Darwin"}, "llvmlite have no builds for Intel Macs"),
        ({"system": "Darwin", "machine": "arm64", "mac_ver": ("11.7",)}, "macOS 12"),
        ({"system": "Windows"}, "use WSL"),
        ({"machine": "ppc64le"}, "Linux on ppc64le"),
        ({"libc_ver": ("glibc", "2.17")}, "has glibc 2.17"),
        ({"libc_ver": ("", "")}, "Alpine"),
    ],
)
def test_a_platform_without_wheels_is_named_before_any_install(
    pretend, monkeypatch, tmp_path, place, cause
):
    monkeypatch.setattr(launcher, "STATE", tmp_path / "absent")
    monkeypatch.setattr(launcher, "set_up", lambda: pytest.fail("it began to install"))
    pretend(**place)
    with pytest.raises(SystemExit, match=cause):
        launcher.main()


@pytest.mark.parametrize(
    "place",
    [
        {"libc_ver": ("glibc", "2.27")},
        {"machine": "aarch64", "python": (3, 11)},
        {"system": "Darwin", "machine": "arm64", "mac_ver": ("12.0.1",)},
    ],
)
def test_a_platform_with_wheels_is_let_through(pretend, place):
    pretend(**place)
    assert (launcher.system_obstacle(), launcher.python_obstacle()) == (None, None)


def test_runs_that_start_together_install_once(project):
    with ThreadPoolExecutor() as pool:
        assert [finished.returncode for finished in pool.map(run, [project] * 3)] == [0, 0, 0]
    assert installs(project) == 1


def test_the_lock_pins_every_requirement_and_names_no_registry():
    lock = (ROOT / "requirements.lock").read_text()
    pins = {
        pin.name: str(pin.specifier).removeprefix("==")
        for pin in map(Requirement, lock.splitlines())
    }
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    for wanted in map(Requirement, [*project["dependencies"], *extras["dev"], *extras["slurm"]]):
        assert pins[canonicalize_name(wanted.name)] in wanted.specifier
    assert "://" not in lock
