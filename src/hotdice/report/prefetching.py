"""Downloading what the site needs while the games are being solved."""

import subprocess
import sys

from hotdice.report.npm import has_packages, node_modules
from hotdice.report.quarto import find_quarto, has_quarto


def prefetch() -> None:
    """The render waits for the downloads. If one fails, the render tries again and says why."""
    if not (has_quarto() and has_packages()):
        quiet = subprocess.DEVNULL
        subprocess.Popen([sys.executable, "-Pm", __name__], stdin=quiet, stdout=quiet, stderr=quiet)


if __name__ == "__main__":
    find_quarto()
    node_modules()
