# What a study's Snakefile includes. It may use DATABASE, SITE and PYTHON.
#
# Settings, given with --config: study (a folder), mode (quick, default or full) and max_games.
#
# A job's parameters hold all that it is told, so its YAML files are `ancient` inputs: a new title
# or a comment reruns nothing.

import json
import re
import sys

from hotdice.paths import HOME
from hotdice.workflow.failure import exiting
from hotdice.workflow.pipeline import DATABASE_CODE, SITE_CODE, Pipeline

with exiting(status_line=False):  # Snakemake would wrap the message in a traceback.
    pipeline = Pipeline(workflow, config)

DATABASE = str(pipeline.layout.database)
SITE = str(pipeline.layout.front_page)
PYTHON = sys.executable

# `script:` and `run:` fail when the environment's path has a space in it, so rules use the shell.
_SCRIPTS, _STUDY = str(HOME / "scripts"), f"--study={pipeline.study}"
_RESULTS = f"--results={pipeline.layout.root}"
_RUN_JOB = (
    "exec <<< {params.job:q} > {log:q} 2>&1; {PYTHON:q} -P {_SCRIPTS:q}/run_job.py {_STUDY:q}"
    " --files {params.files:q} --code {params.code} --cores {threads} --outputs {output:q}"
)


report: "../report/workflow.rst"


include: "solve.smk"
include: "experiments.smk"
include: "publish.smk"
