"""Running Quarto, and installing it from conda-forge on first use.

The environment variable HOTDICE_QUARTO names a Quarto that is already installed.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import psutil
from filelock import FileLock

from hotdice.errors import HotdiceError
from hotdice.paths import cache_folder
from hotdice.report.conda import install_from_conda

VERSION = "1.9.38"
OLDEST_VERSION = "1.8.19"  # Before it, the charts of Python cells load scripts from another host.
# The systems and processors for which conda-forge builds Quarto. WSL counts as Linux.
BUILT_FOR = {("Linux", "x86_64"), ("Darwin", "x86_64"), ("Darwin", "arm64")}
DOWNLOADS = "https://quarto.org/docs/download/"
LINES_SHOWN = 25
TOOLS = {
    "QUARTO_DENO": "deno",
    "QUARTO_PANDOC": "pandoc",
    "QUARTO_ESBUILD": "esbuild",
    "QUARTO_TYPST": "typst",
    "QUARTO_DART_SASS": "sass",
}

# Quarto finds shortcodes even in text written as entities. This invisible sign between two braces
# hides them while it renders.
JOINER = "\u2060"


class QuartoError(HotdiceError):
    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output


def run_quarto(
    args: Sequence[str], cwd: Path, settings: Mapping[str, str] = {}, stop: Event | None = None
) -> str:
    """Run `quarto ARGS` in a folder, with more environment variables, and return its output."""
    program, needed = find_quarto()
    command = [str(program), *args]
    if needed and args[0] in ("pandoc", "typst"):  # Quarto would only pass these on, slowly.
        command = [str(program.with_name(args[0])), *args[1:]]
    try:
        with TemporaryDirectory(prefix="hotdice-") as home:
            environment = os.environ | needed | _folders(home) | {"NO_COLOR": "1", **settings}
            status, output = _run(command, cwd, environment, stop or Event())
    except OSError as error:
        raise HotdiceError(f"Could not start Quarto in {cwd}: {error}.") from None
    if status:
        failure = f"'quarto {' '.join(args)}' failed in {cwd} with status {status}"
        raise QuartoError(f"{failure}:\n{tail(output)}", output)
    return output


def own_tool(name: str) -> Path | None:
    """One of Quarto's programs, unless the Quarto is one that the user chose."""
    program, needed = find_quarto()
    return program.with_name(name) if needed else None


def _folders(home: str) -> dict[str, str]:
    """The user's home may be read-only. And two renders that share Quarto's cache corrupt it."""
    names = ["XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"]
    names += ["HOME"] if sys.platform == "darwin" else []
    return dict.fromkeys(names, home) | {"DENO_DIR": str(cache_folder() / "deno")}


def _run(command: list[str], cwd: Path, env: Mapping[str, str], stop: Event) -> tuple[int, str]:
    with subprocess.Popen(
        command,
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        while not stop.is_set():
            with suppress(subprocess.TimeoutExpired):
                output, _ = process.communicate(timeout=0.1)
                return process.returncode, re.sub(r"\x1b\[[\d;]*m", "", output)
        parent = psutil.Process(process.pid)
        for each in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        return process.wait(), "It was stopped."


def tail(output: str) -> str:
    """The last lines, less the JavaScript stack that would crowd the error itself out."""
    lines = [
        line
        for line in output.splitlines()
        if line.strip() not in ("", "Stack trace:") and not line.startswith("    at ")
    ]
    return "\n".join(lines[-LINES_SHOWN:])


def check_quarto() -> None:
    """Refuse a Quarto that cannot work. This installs nothing, so a build can ask it first."""
    if not _chosen_quarto() and not _can_be_installed():
        raise HotdiceError(
            f"The site needs Quarto, but conda-forge has none for {platform.system()} on "
            f"{platform.machine()}. {_remedy()} For the tables alone, which need no Quarto, run "
            "`hotdice build -- results/results.duckdb`."
        )


def has_quarto() -> bool:
    return bool(_chosen_quarto()) or _is_installed(_prefix())


def _prefix() -> Path:
    return cache_folder() / f"quarto-{VERSION}"


def _can_be_installed() -> bool:
    return (platform.system(), platform.machine()) in BUILT_FOR


def _remedy() -> str:
    own = f"Install Quarto {VERSION} from {DOWNLOADS} and set HOTDICE_QUARTO to its bin/quarto."
    if _can_be_installed():
        return f"{own} Or unset HOTDICE_QUARTO, and hotdice installs Quarto itself."
    return own


def _chosen_quarto() -> Path | None:
    """The program that HOTDICE_QUARTO names, provided that it is a Quarto that works."""
    chosen = os.environ.get("HOTDICE_QUARTO")
    if not chosen:
        return None
    found = shutil.which(Path(chosen).expanduser())
    if not found:
        raise HotdiceError(f"HOTDICE_QUARTO is '{chosen}', which is not a program. {_remedy()}")
    program = Path(found).absolute()
    version = _version_of(program)
    if not version:
        raise HotdiceError(
            f"HOTDICE_QUARTO is '{chosen}', which does not answer --version as Quarto does. "
            f"{_remedy()}"
        )
    if _numbers(version) < _numbers(OLDEST_VERSION):
        raise HotdiceError(
            f"HOTDICE_QUARTO is Quarto {version}, but the site needs {OLDEST_VERSION} or later. "
            f"{_remedy()}"
        )
    return program


@cache
def _version_of(program: Path) -> str | None:
    with TemporaryDirectory(prefix="hotdice-") as home:
        environment = os.environ | _folders(home)
        try:
            status, output = _run([str(program), "--version"], Path(home), environment, Event())
        except OSError:  # It may be a program for another kind of processor.
            return None
    version = re.search(r"^\d+\.\d+\.\d+", output, re.MULTILINE)
    return version[0] if version and not status else None


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def find_quarto() -> tuple[Path, dict[str, str]]:
    """The program, and the environment variables that it needs."""
    check_quarto()
    if chosen := _chosen_quarto():
        return chosen, {}
    prefix = _prefix()
    try:
        _ensure_installed(prefix)
    except OSError as error:
        raise HotdiceError(
            f"Could not install Quarto: {error}. Set HOTDICE_CACHE to a folder with 500 MB free."
        ) from None
    return prefix / "bin" / "quarto", _activation(prefix)


def _activation(prefix: Path) -> dict[str, str]:
    """What conda's activation scripts would set, if they worked on a path with spaces."""
    plugin = prefix / "lib" / ("deno_dom.dylib" if sys.platform == "darwin" else "deno_dom.so")
    return {name: str(prefix / "bin" / tool) for name, tool in TOOLS.items()} | {
        "QUARTO_DENO_DOM": str(plugin),
        "QUARTO_SHARE_PATH": str(prefix / "share" / "quarto"),
        "QUARTO_CONDA_PREFIX": str(prefix),
    }


def _ensure_installed(prefix: Path) -> None:
    if _is_installed(prefix):
        return
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        if not _is_installed(prefix):
            # Conda packages record their own path, so they can't be staged and then renamed.
            # Instead the receipt is written last, and a folder without one is thrown away.
            shutil.rmtree(prefix, ignore_errors=True)
            print(f"Installing Quarto {VERSION} into {prefix}", file=sys.stderr)
            install_from_conda(f"quarto=={VERSION}", prefix, "Quarto", "HOTDICE_QUARTO")
            (prefix / "receipt").touch()


def _is_installed(prefix: Path) -> bool:
    programs = (prefix / "bin" / tool for tool in ("quarto", *TOOLS.values()))
    return all(path.exists() for path in (prefix / "receipt", *programs))
