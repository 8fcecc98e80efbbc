"""The npm packages of the site's scripts, installed into the cache folder on first use.

Node.js is needed only to run `npm ci`, so it comes from conda-forge and is then thrown away.
HOTDICE_NPM names an npm to use instead. Either one follows the user's own `.npmrc`.
"""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from hotdice.errors import HotdiceError
from hotdice.files.hashing import short_hash
from hotdice.files.writing import replacing_folder
from hotdice.paths import cache_folder
from hotdice.report.conda import install_from_conda
from hotdice.study.page_sources import REPORTS

NODE = "nodejs>=22"
LOCK_FILE = REPORTS / "package-lock.json"


def has_packages() -> bool:
    return (_folder() / "node_modules").is_dir()


def node_modules() -> Path:
    if not has_packages():
        try:
            cache_folder().mkdir(parents=True, exist_ok=True)
            with FileLock(f"{_folder()}.lock"):
                if not has_packages():
                    _install()
        except OSError as error:
            raise HotdiceError(
                f"Could not install the site's npm packages: {error}. Check HOTDICE_NPM if you "
                "have set it, or set HOTDICE_CACHE to a folder with 500 MB free."
            ) from None
    return _folder() / "node_modules"


def _folder() -> Path:
    return cache_folder() / f"npm-{short_hash(LOCK_FILE.read_text(encoding='utf-8'))}"


def _install() -> None:
    with TemporaryDirectory(prefix="hotdice-") as scratch, replacing_folder(_folder()) as folder:
        for name in "package.json", LOCK_FILE.name:
            shutil.copyfile(REPORTS / name, folder / name)
        options = ["--ignore-scripts", "--no-audit", "--no-fund", f"--cache={scratch}/cache"]
        command = [*_npm(Path(scratch, "node")), "ci", *options]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode:
            reason = "\n".join(done.stderr.splitlines()[:5])
            raise HotdiceError(
                f"Could not install the site's npm packages:\n{reason}\nCheck the network, then "
                "run the same command again. Or set NPM_CONFIG_REGISTRY to a mirror of npm."
            )


def _npm(prefix: Path) -> list[str]:
    if chosen := os.environ.get("HOTDICE_NPM"):
        return [str(Path(chosen).expanduser())]
    install_from_conda(NODE, prefix, "npm", "HOTDICE_NPM")
    return [str(prefix / "bin/node"), str(prefix / "bin/npm")]
