"""Running Quarto, and installing it from conda-forge on first use.

Settings, as environment variables: HOTDICE_QUARTO names a Quarto that is already installed, and
HOTDICE_CONDA_CHANNEL gives the address of a mirror of conda-forge.
"""

import asyncio
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from hotdice.errors import HotdiceError
from hotdice.paths import cache_folder

VERSION = "1.9.38"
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


def run_quarto(args: Sequence[str], cwd: Path) -> None:
    """Run `quarto ARGS` in a folder. Its output is shown only if it fails."""
    program, settings = _find_quarto()
    try:
        finished = subprocess.run(
            [program, *args],
            cwd=cwd,
            env=os.environ | settings | {"NO_COLOR": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise HotdiceError(f"Could not start Quarto in {cwd}: {error}.") from None
    if finished.returncode:
        raise HotdiceError(
            f"'quarto {' '.join(args)}' failed in {cwd} with status {finished.returncode}:\n"
            + _tail(finished.stdout)
        )


def _tail(output: str) -> str:
    """The last lines, less the JavaScript stack that would crowd the error itself out."""
    lines = [
        line
        for line in output.splitlines()
        if line.strip() not in ("", "Stack trace:") and not line.startswith("    at ")
    ]
    return "\n".join(lines[-LINES_SHOWN:])


def _find_quarto() -> tuple[Path, dict[str, str]]:
    """The program, and the environment variables that it needs."""
    if chosen := os.environ.get("HOTDICE_QUARTO"):
        if program := shutil.which(Path(chosen).expanduser()):
            return Path(program).absolute(), {}
        raise HotdiceError(
            f"HOTDICE_QUARTO is '{chosen}', which is not a program. "
            "Give the path of quarto itself, or unset it to let hotdice install Quarto."
        )
    prefix = cache_folder() / f"quarto-{VERSION}"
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
            _install(prefix)
            (prefix / "receipt").touch()


def _is_installed(prefix: Path) -> bool:
    programs = (prefix / "bin" / tool for tool in ("quarto", *TOOLS.values()))
    return all(path.exists() for path in (prefix / "receipt", *programs))


def _install(prefix: Path) -> None:
    channel = os.environ.get("HOTDICE_CONDA_CHANNEL") or "conda-forge"
    downloads = prefix / "downloads"
    try:
        asyncio.run(_solve_and_install(channel, prefix, downloads))
    except Exception as error:  # Rattler's errors share no narrower class.
        reason = str(error).strip().partition("\n")[0]
        raise HotdiceError(
            f"Could not install Quarto {VERSION} from {channel}: {reason}\n"
            "Check the network and the free disk space, then run the same command again. Or set "
            "HOTDICE_CONDA_CHANNEL to a mirror of conda-forge, or install Quarto yourself and set "
            "HOTDICE_QUARTO to its path."
        ) from None
    finally:
        shutil.rmtree(downloads, ignore_errors=True)


async def _solve_and_install(channel: str, prefix: Path, downloads: Path) -> None:
    import rattler  # Slow to import, and needed only once.

    packages = await rattler.solve(
        [channel],
        [f"quarto=={VERSION}"],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, prefix, cache_dir=downloads / "packages", show_progress=False)
