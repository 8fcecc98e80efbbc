"""Where hotdice finds its own files, and where it may write caches."""

import os
from pathlib import Path

from platformdirs import user_cache_path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the workflow, scripts, data and reports; a checkout has them at its top.
HOME = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
BUILT_IN_STUDY = HOME / "data"
NEAR_BEST_LOSSES = BUILT_IN_STUDY / "measured" / "near-best.csv"
RULES = HOME / "workflow" / "rules" / "hotdice.smk"  # what a study's Snakefile includes


def cache_folder() -> Path:
    return Path(os.environ.get("HOTDICE_CACHE") or user_cache_path("hotdice")).resolve()
