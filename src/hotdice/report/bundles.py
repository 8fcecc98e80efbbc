"""The site's scripts. They are written as ES modules, which a page on disk may not load, so esbuild
joins each entry point and its imports into one classic script.
"""

import json
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from hotdice.errors import BuildError
from hotdice.paths import PACKAGE
from hotdice.report.npm import node_modules
from hotdice.study.page_sources import REPORTS

ASSETS = REPORTS / "assets"
# Each of these becomes `assets/NAME.js` on the site.
PAGE_SCRIPTS = {
    "advisor": ASSETS / "play/advisor.js",
    "practice": ASSETS / "play/practice.js",
    "lab": ASSETS / "lab/lab.js",
    "class": ASSETS / "class/class.js",
    "encodings": ASSETS / "class/encodings.js",
    **{name: ASSETS / f"{name}.js" for name in ("charts", "search", "tables")},
}
WORKERS = {"lab-worker": ASSETS / "lab/solver/worker.js", "offline": REPORTS / "offline.js"}


def bundle(entry_points: Mapping[str, Path]) -> dict[str, str]:
    """The script of each entry point, by its name."""
    modules = node_modules()
    esbuild = next(modules.glob("@esbuild/*/bin/esbuild"))
    with TemporaryDirectory(prefix="hotdice-") as scratch:
        command = [
            *(str(esbuild), "--bundle", "--format=iife", "--minify", "--log-level=error"),
            *("--outdir=.", '--banner:js="use strict";'),
            f"--alias:hotdice={PACKAGE}",  # for the data that both graders read
            *(f"{name}={path}" for name, path in entry_points.items()),
        ]
        settings = os.environ | {"NODE_PATH": str(modules)}
        done = subprocess.run(command, cwd=scratch, env=settings, capture_output=True, text=True)
        if done.returncode:
            raise BuildError(f"the site's scripts could not be bundled:\n{done.stderr}")
        return {name: Path(scratch, f"{name}.js").read_text("utf-8") for name in entry_points}


def write_scripts(assets: Path) -> dict[str, str]:
    """Write the pages' scripts and the licence notices, and return all scripts by name."""
    scripts = bundle(PAGE_SCRIPTS | WORKERS)
    for name in PAGE_SCRIPTS:
        (assets / f"{name}.js").write_text(scripts[name], encoding="utf-8")
    # A library may hold a copy of another, so every package but the bundler gets its notice.
    packages = sorted(at for at in node_modules().glob("[!.]*") if "esbuild" not in at.name)
    with (assets / "licences.txt").open("a", encoding="utf-8") as notices:
        notices.writelines(map(_notice, packages))
    return scripts


def _notice(package: Path) -> str:
    """A package with no licence file has its licence at the end of its README."""
    version = json.loads((package / "package.json").read_bytes())["version"]
    files = [path for path in package.iterdir() if path.name.lower().startswith("licen")]
    text = (files[0] if files else package / "README.md").read_text(encoding="utf-8")
    terms = text if files else text.rpartition("LICENSE")[2]
    rule = "=" * 80
    return f"\n\n{rule}\n{package.name} {version}\n{rule}\n\n{terms.strip()}\n"
