"""Set up .venv if it needs it, then run hotdice. Needs only Python 3.11 to 3.14.

python3 run.py              build the site
python3 run.py ARGS         run `hotdice ARGS`
python3 run.py test [ARGS]  run the tests, with any further arguments for pytest
"""

from __future__ import annotations

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NoReturn

# The oldest systems for which every package in requirements.lock has a wheel.
OLDEST_GLIBC = {"x86_64": "2.27", "aarch64": "2.28"}
OLDEST_MACOS = "12"
OTHER_PYTHON = "Use Python 3.11, 3.12 or 3.13, as in `python3.13 run.py`."
OTHER_SYSTEM = "Use a recent Debian or Ubuntu, in a container or a virtual machine if need be."
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
# Holds the fingerprint of the last complete set-up and then its extras, or else UNFINISHED.
# It is also the lock.
STATE = VENV / "setup-state"
UNFINISHED = "unfinished"


def python_obstacle() -> str | None:
    """Why the locked packages cannot be installed for this Python, and what to do."""
    version = "{}.{}".format(*sys.version_info)
    if sys.version_info < (3, 11):  # noqa: UP036
        return f"Python {version} is too old. {OTHER_PYTHON}"
    if sys.version_info >= (3, 15):
        return f"the locked NumPy and SciPy have no builds for Python {version}. {OTHER_PYTHON}"
    if platform.python_implementation() != "CPython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
        return f"it needs the ordinary CPython, not PyPy or a free-threaded build. {OTHER_PYTHON}"
    if sys.version_info >= (3, 14) and not can_compile_c():
        return (
            f"on Python {version}, Snakemake's `immutables` package must be compiled, which takes "
            f"a C compiler and Python's headers. {OTHER_PYTHON} Or install those two "
            "(build-essential and python3-dev on Debian and Ubuntu)."
        )
    return None


def can_compile_c() -> bool:
    compiler = os.environ.get("CC") or sysconfig.get_config_var("CC") or "cc"
    headers = Path(sysconfig.get_path("include"), "Python.h")
    return bool(shutil.which(compiler.split()[0])) and headers.exists()


def system_obstacle() -> str | None:
    """Why the locked packages cannot be installed on this system, and what to do."""
    system, machine = platform.system(), platform.machine()
    if system == "Darwin":
        if machine != "arm64":
            return (
                "Numba and llvmlite have no builds for Intel Macs. On Apple silicon, use an arm64 "
                "Python. On an Intel Mac, use Linux in a container or a virtual machine."
            )
        if is_older(platform.mac_ver()[0], OLDEST_MACOS):
            return f"Numba and SciPy need macOS {OLDEST_MACOS} or later. Update macOS."
        return None
    if system == "Windows":
        return "it runs on Linux and macOS. On Windows, use WSL."
    if system != "Linux" or machine not in OLDEST_GLIBC:
        return f"Numba has no builds for {system} on {machine}. Use x86-64 or 64-bit Arm Linux."
    library, version = platform.libc_ver()
    if library != "glibc" or is_older(version, OLDEST_GLIBC[machine]):
        found = f"glibc {version}" if library == "glibc" else "another C library, as Alpine does"
        needed = f"glibc {OLDEST_GLIBC[machine]} or later"
        return f"its packages need {needed}, but this Linux has {found}. {OTHER_SYSTEM}"
    return None


def is_older(version: str, other: str) -> bool:
    return [int(n) for n in version.split(".")[:2]] < [int(n) for n in other.split(".")]


def fingerprint() -> str:
    inputs = [(ROOT / name).read_bytes() for name in ("requirements.lock", "pyproject.toml")]
    return hashlib.sha256(b"\0".join([os.fsencode(ROOT), *inputs])).hexdigest()


def extras_for(args: list[str]) -> set[str]:
    """The optional packages that a command needs. A build needs none."""
    extras = {"dev"} if args[:1] == ["test"] else set()
    if "--slurm" in args or (extras and any("slurm" in word for word in args)):
        extras.add("slurm")
    return extras


def installed_extras() -> set[str]:
    return set(STATE.read_text().split()[1:])


def is_ready(extras: set[str]) -> bool:
    if not (PYTHON.exists() and STATE.exists()):
        return False
    return STATE.read_text().startswith(fingerprint()) and extras <= installed_extras()


def can_be_updated() -> bool:
    """Whether .venv is whole and was made at this path, which its scripts spell out."""
    activate = VENV / "bin" / "activate"
    return (
        STATE.read_text() != UNFINISHED
        and PYTHON.exists()
        and activate.exists()
        and os.fsencode(VENV) in activate.read_bytes()
        and subprocess.run([PYTHON, "-Im", "pip", "--version"], capture_output=True).returncode == 0
    )


def empty_venv() -> None:
    for path in set(VENV.iterdir()) - {STATE}:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def run_step(command: list[str], lock: int, advice: str) -> None:
    # The step shares the lock, so that it still holds others off if this process is killed.
    if subprocess.run(command, cwd=ROOT, stdout=sys.stderr, pass_fds=[lock]).returncode:
        sys.exit(f"Set-up failed. {advice} Then run the same command again.")


def install(lock: int, extras: set[str]) -> None:
    wanted, reusable = fingerprint(), can_be_updated()
    kept = sorted(extras | installed_extras())  # so that those too stay at their locked versions
    STATE.write_text(UNFINISHED)
    print(f"Installing into {VENV}. This can take a few minutes.", file=sys.stderr)
    if not reusable:
        # Found before emptying, as this may be the very Python that .venv links to.
        base_python = str(Path(sys.executable).resolve())
        empty_venv()
        advice = "Install Python's venv module (python3-venv on Debian and Ubuntu)."
        run_step([base_python, "-Im", "venv", str(VENV)], lock, advice)
    project = f".[{','.join(kept)}]" if kept else "."
    packages = ["--constraint", "requirements.lock", "--editable", project]
    pip = [str(PYTHON), "-Im", "pip", "--disable-pip-version-check", "--quiet"]
    advice = (
        "pip's message is above. If it could not connect or write, check the network and the free "
        "disk space. If it found no version of a package, or failed to build one, then the package "
        f"index has no build of it for Python {platform.python_version()} on {platform.system()} "
        f"{platform.machine()}: see Platforms in docs/limits.md."
    )
    run_step([*pip, "install", *packages], lock, advice)
    STATE.write_text(" ".join([wanted, *kept]))


def set_up(extras: set[str]) -> None:
    import fcntl  # Not at the top: Windows lacks it, and should get main's message instead.

    VENV.mkdir(exist_ok=True)
    with STATE.open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print("Waiting for another run.py to finish setting up.", file=sys.stderr)
            fcntl.flock(lock, fcntl.LOCK_EX)
        if not is_ready(extras):
            install(lock.fileno(), extras)


def hand_over(args: list[str]) -> NoReturn:
    if args[:1] == ["test"]:
        os.chdir(ROOT)
        command = ["pytest", "-n", "2", "--dist", "loadgroup", *args[1:]]
    else:
        command = ["hotdice", *(args or ["build"])]
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    # -P keeps a stray random.py in the working directory from shadowing a library.
    os.execv(PYTHON, [str(PYTHON), "-P", "-m", *command])


def main() -> None:
    try:
        extras = extras_for(sys.argv[1:])
        if not is_ready(extras):
            obstacle = system_obstacle() or python_obstacle()  # No `:=`: Python 3.7 must get here.
            if obstacle:
                sys.exit(f"hotdice cannot be installed here: {obstacle}")
            set_up(extras)
        hand_over(sys.argv[1:])
    except OSError as error:
        sys.exit(f"Set-up failed: {error}. Mend that, or delete {VENV}, and try again.")
    except KeyboardInterrupt:
        sys.exit("Set-up was interrupted. Run the same command to start it again.")


if __name__ == "__main__":
    main()
