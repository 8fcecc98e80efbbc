"""Install actionlint from conda-forge into the given folder."""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(prefix: Path) -> None:
    channel = os.environ.get("HOTDICE_CONDA_CHANNEL") or "conda-forge"
    system = rattler.VirtualPackage.detect()
    packages = await rattler.solve([channel], ["actionlint"], virtual_packages=system)
    await rattler.install(packages, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]).resolve()))
    # A thread of rattler may still be calling Python, and would crash in an ordinary shutdown.
    os._exit(0)
