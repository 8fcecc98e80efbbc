import os
import sys

from hotdice.paths import HOME
from hotdice.workflow.pipeline import Pipeline

pipeline = Pipeline.start(
    study=config.get("study", os.environ.get("HOTDICE_STUDY")),
    mode=config.get("mode", os.environ.get("HOTDICE_MODE", "default")),
    in_charge=workflow.is_main_process,
)

# `script:` and `run:` fail when the environment's path has a space in it, so rules use the shell.
PYTHON = [sys.executable, "-P"]
SCRIPTS = str(HOME / "scripts")
PLACES = [f"--study={pipeline.study}", f"--results={pipeline.layout.root}"]
RUN_JOB = "{PYTHON:q} {SCRIPTS:q}/run_job.py {rule}.{wildcards.job} --cores {threads} {PLACES:q} > {log:q} 2>&1"
RUN_STEP = "{PYTHON:q} {SCRIPTS:q}/{rule}.py {PLACES:q} > {log:q} 2>&1"

# Snakemake calls no handler when there is nothing to do.
pipeline.announce(logger.info)


wildcard_constraints:
    job=r"[a-z0-9-]+\.[0-9a-f]+",


onsuccess:
    pipeline.announce(logger.info)
