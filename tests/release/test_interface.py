"""Programs that follow a release's user docs get the answers that they got from it."""

import json
import re
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import jsonschema
import pytest
import yaml

from tests.release.frozen import FORMAT_1, RELEASES, differences, observed, python, recorded, unpack

SCRIPTS = [script for release in RELEASES for script in sorted(release.glob("*.py"))]


@pytest.mark.slow
@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_script_sees_what_it_saw(script, tmp_path):
    release = script.parent
    seen = observed(script, unpack(tmp_path, release))
    assert not list(differences(recorded(script.stem, release), seen))


def test_the_schema_accepts_the_released_rule_files(tmp_path):
    schema = json.loads(python("-m", "hotdice", "schema", cwd=tmp_path))
    files = [path for release in RELEASES for path in release.glob("study/games/*.yaml")]
    own = [yaml.safe_load(path.read_text()) for path in files]
    for rules in (*recorded("built-in-rules", FORMAT_1).values(), *json.loads(json.dumps(own))):
        jsonschema.validate(rules, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"name": "Odd", "extends": "pig", "dice": "many"}, schema)


@pytest.mark.slow
def test_snakemake_takes_the_documented_arguments(tmp_path):
    study = unpack(tmp_path / "study")
    resources = "--set-resources simulate:runtime=600 win:mem_mb=8000 --set-threads simulate=32"
    python("-m", "hotdice", "build", study, "--quick", "--", "-n", *resources.split(), cwd=tmp_path)
    assert not [*tmp_path.glob("results/**/*.parquet"), *tmp_path.glob("results/**/*.duckdb")]
    # Snakemake ignores the resources of a rule that it lacks, so ask for the rules as well.
    rules = python("-m", "hotdice", "build", "--full", "--", "--list-rules", cwd=study)
    assert {"simulate", "win"} <= set(rules.split())


def test_serve_shows_the_stored_site(stored, tmp_path):
    command = [sys.executable, "-m", "hotdice", "serve", "--results", stored, "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            addresses = (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in server.stdout)
            address = next(filter(None, addresses))[0]
            with build_opener(ProxyHandler({})).open(f"{address}notes.html", timeout=60) as page:
                assert b"Notes from the table" in page.read()
        finally:
            server.kill()
