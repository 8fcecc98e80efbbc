"""Set up .venv if it needs it, then run hotdice. Needs only Python 3.11 or later.

python3 run.py              build the site
python3 run.py ARGS         run `hotdice ARGS`
python3 run.py test [ARGS]  run the tests, with any further arguments for pytest
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
# Holds the fingerprint of the last complete set-up, or UNFINISHED. It is also the lock.
STATE = VENV / "setup-state"
UNFINISHED = "unfinished"


def fingerprint() -> str:
    inputs = [(ROOT / name).read_bytes() for name in ("requirements.lock", "pyproject.toml")]
    return hashlib.sha256(b"\0".join([os.fsencode(ROOT), *inputs])).hexdigest()


def is_ready() -> bool:
    return PYTHON.exists() and STATE.exists() and STATE.read_text() == fingerprint()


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


def install(lock: int) -> None:
    wanted, reusable = fingerprint(), can_be_updated()
    STATE.write_text(UNFINISHED)
    print(f"Installing into {VENV}. This can take a few minutes.", file=sys.stderr)
    if not reusable:
        # Found before emptying, as this may be the very Python that .venv links to.
        base_python = str(Path(sys.executable).resolve())
        empty_venv()
        advice = "Install Python's venv module (python3-venv on Debian and Ubuntu)."
        run_step([base_python, "-Im", "venv", str(VENV)], lock, advice)
    packages = ["--requirement", "requirements.lock", "--editable", ".[dev,slurm]"]
    pip = [str(PYTHON), "-Im", "pip", "--disable-pip-version-check", "--quiet"]
    advice = "See pip's message above, and check the network and the free disk space."
    run_step([*pip, "install", *packages], lock, advice)
    STATE.write_text(wanted)


def set_up() -> None:
    import fcntl  # Not at the top: Windows lacks it, and should get main's message instead.

    VENV.mkdir(exist_ok=True)
    with STATE.open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print("Waiting for another run.py to finish setting up.", file=sys.stderr)
            fcntl.flock(lock, fcntl.LOCK_EX)
        if not is_ready():
            install(lock.fileno())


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
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"hotdice needs Python 3.11 or later, but this is {sys.version.split()[0]}.")
    if os.name != "posix":
        sys.exit("hotdice runs on Linux and macOS. On Windows, use WSL.")
    try:
        if not is_ready():
            set_up()
        hand_over(sys.argv[1:])
    except OSError as error:
        sys.exit(f"Set-up failed: {error}. Mend that, or delete {VENV}, and try again.")
    except KeyboardInterrupt:
        sys.exit("Set-up was interrupted. Run the same command to start it again.")


if __name__ == "__main__":
    main()
