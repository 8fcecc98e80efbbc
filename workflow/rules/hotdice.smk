# What a study's Snakefile includes. It may use DATABASE, SITE and PYTHON; names that start with an
# underscore are private. Reading these files changes no result.
#
# Settings, given with --config: study (a folder), mode (quick, default or full), only (the ids of
# experiments or games) and max_games.

import json
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path

from hotdice.files.names import spelled
from hotdice.study.folder import Study
from hotdice.study.plan import Plan
from hotdice.study.workflow.failure import exiting
from hotdice.study.workflow.run import Run

# Snakemake would wrap a message in a traceback, and a strategy's prints would spoil --dag.
with exiting(sys.stderr), redirect_stdout(sys.stderr):
    _named = str(config.get("study", os.getenv("HOTDICE_STUDY", "")))
    _nearby = None if _named else Study.at(Path()) or Study.at(Path(workflow.basedir))
    _study = Study(Path(spelled((_nearby or Study.find(_named)).folder.resolve())))
    _mode = config.get("mode", os.getenv("HOTDICE_MODE") or "default")
    _only = config.get("only", json.loads(os.getenv("HOTDICE_ONLY") or "[]"))
    _only = tuple(map(str, _only)) if isinstance(_only, list) else (str(_only),)
    _run = Run(Plan(_study, _mode, _only, config.get("max_games")))
    _jobs, _PAGES = _run.plan.jobs, _run.pages
# For `hotdice build`, which says where the site is.
os.environ.update(HOTDICE_MODE=_mode, HOTDICE_ONLY=json.dumps(_only))

DATABASE = str(_run.summaries.database)
SITE = str(_run.summaries.front_page)
PYTHON = sys.executable


report: "../report/workflow.rst"


include: "common.smk"
include: "solve.smk"
include: "experiments.smk"
include: "publish.smk"
