"""Installing a program from conda-forge. HOTDICE_CONDA_CHANNEL gives the address of a mirror."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hotdice.errors import HotdiceError


def install_from_conda(package: str, prefix: Path, name: str, setting: str) -> None:
    """Messages call the program `name`. The variable `setting` can name the user's own copy."""
    import asyncio  # Slow to import, and needed only once.

    channel = os.environ.get("HOTDICE_CONDA_CHANNEL") or "conda-forge"
    downloads = prefix / "downloads"
    try:
        with ThreadPoolExecutor(1) as thread:  # The caller's thread may be running an event loop.
            thread.submit(asyncio.run, _install(package, channel, prefix, downloads)).result()
    except Exception as error:  # Rattler's errors share no narrower class.
        reason = str(error).strip().partition("\n")[0]
        raise HotdiceError(
            f"Could not install {name} from {channel}: {reason}\n"
            "Check the network and the free disk space, then run the same command again. Or set "
            f"HOTDICE_CONDA_CHANNEL to a mirror of conda-forge, or install {name} yourself and set "
            f"{setting} to its path."
        ) from None
    finally:
        shutil.rmtree(downloads, ignore_errors=True)


async def _install(package: str, channel: str, prefix: Path, downloads: Path) -> None:
    import rattler

    packages = await rattler.solve(
        [channel],
        [package],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, prefix, cache_dir=downloads / "packages", show_progress=False)
