"""Every command with each of its flags. It runs in the study, and writes what it saw as JSON.

The commands share one process, since starting one takes longer than most of them do.
"""

import contextlib
import csv
import json
import os
import re
import runpy
import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import hotdice

STUDY = Path.cwd()
seen = {}


def run(line):
    """The exit code and the standard output of `python -m hotdice LINE`."""
    sys.argv = ["hotdice", *(word.replace("STUDY", str(STUDY)) for word in shlex.split(line))]
    code, terminal = 0, os.dup(1)
    with TemporaryFile() as output:
        os.dup2(output.fileno(), 1)
        try:
            runpy.run_module("hotdice", run_name="__main__")
        except SystemExit as stop:
            code = stop.code or 0
        sys.stdout.flush()
        os.dup2(terminal, 1)
        os.close(terminal)
        output.seek(0)
        return code, output.read().decode()


def types(value):
    if isinstance(value, list):
        return [types(each) for each in value[:1]]
    if isinstance(value, dict) and not all(key.lstrip("-").isdigit() for key in value):
        return {key: types(each) for key, each in value.items()}
    return type(value).__name__


def ask(line, exact=""):
    """Notes the exit code, the type of each JSON key, and the values of the `exact` ones."""
    code, output = run(f"{line} --json")
    assert code == 0, f"hotdice {line} --json exited with {code}"
    answer = json.loads(output)
    seen[line] = {"types": types(answer), **{key: answer[key] for key in exact.split()}}
    if "error" in answer:
        seen[line]["error is small"] = answer["error"] < 1e-8
    return answer, seen[line]


def as_json(value):
    return json.loads(json.dumps(value))


def solving():
    shares = "win converged unsettled gain_from_start gain_from_worst"
    for game in ("low", "games/dash.yaml", "debt", "greed --cores 1"):
        ask(f"solve {game}", "mean fraction")
    ask("solve dash --players 2", shares)
    ask("solve low --players 3 --cores 2", shares)


def evaluating():
    for line in ("dash steady:limit=6,dice=0", "debt echo --busts 1", "low strategies/under.py"):
        answer, noted = ask(f"evaluate {line}", "mean sd fraction")
        noted["pdf"] = sorted(pair for pair in answer["pdf"].items() if pair[1] > 1e-6)
    ask("evaluate dash racer optimal-win", "win unfinished")
    ask("evaluate low under optimal-points optimal-win", "win unfinished")


def simulating():
    """The random stream may change, so the same call in Python says what each flag must do."""
    ask("simulate low under", "n seed")
    answer, noted = ask("simulate debt steady -n 3000 --seed 7 --busts 1 --cores 1", "n seed")
    same = hotdice.simulate("debt", "steady", n=3000, seed=7, busts=1)
    noted["as in Python"] = [answer[k] == as_json(getattr(same, k)) for k in ("mean", "pdf")]
    ask("simulate low under under --n 2,000", "n seed unfinished turn_limit")
    answer, noted = ask("simulate dash steady racer -n 500 --turn-limit 2", "n seed turn_limit")
    same = hotdice.simulate("dash", "steady", "racer", n=500, turn_limit=2)
    noted["as in Python"] = [answer[k] == getattr(same, k) for k in ("win", "stderr", "unfinished")]


def replaying():
    for line, args, keywords in (
        ("low under", ["low", "under"], {}),
        (
            "low under under --number 7 --seed 2",
            ["low", "under", "under"],
            {"number": 7, "seed": 2},
        ),
        ("debt never-bank --busts 1", ["debt", "never-bank"], {"busts": 1}),
        ("pig bank-at bank-at --turn-limit 1", ["pig", "bank-at", "bank-at"], {"turn_limit": 1}),
    ):
        answer, noted = ask(f"replay {line}")
        if not line.startswith("low"):  # Its first roll may be a bust, which keeps no dice.
            del noted["types"]
        noted["as in Python"] = [[step["roll"], step["score"]] for step in answer["steps"]] == [
            [list(step.roll), step.score] for step in hotdice.replay(*args, **keywords)
        ]


def advising():
    for line in (
        *("dash 1,4,4", "dash 1 4 4", "dash 1-4-4", "dash 144", "dash 2,3,4"),
        *("dash 3,4 --turn 5 --hot 3,4", "dash 1,4,4 --scores 2,7", "dash 1,2,3 --players 2"),
        *("dash 1,4,4 --turn 4 --scores 6,12", "debt 1,2,4 --turn 2 --busts 1"),
        *("low 1,2,4", "low 1,2,4 --scores 3", "low 1,2 --turn 1 --scores 3 --players 3"),
    ):
        answer, noted = ask(f"advise {line}")
        noted["values"] = [option["value"] for option in answer["options"]]
        noted["options"] = sorted(answer["options"], key=lambda o: (o["keep"], o["action"]))


def listing():
    answer, noted = ask("list")
    noted["types"] = {key: types(answer[key][0]) for key in ("games", "strategies")}
    noted["types"]["strategies"].pop("parameters")
    noted["games"] = {game["id"]: game for game in answer["games"]}
    noted["strategies"] = {
        each["name"]: {"family": each["family"], "parameters": each["parameters"]}
        for each in answer["strategies"]
    }
    noted["description"] = [s["description"] for s in answer["strategies"] if s["name"] == "coin"]


def checking():
    for file in (
        *("games/debt.yaml", "low", "strategies/choosy.py", "experiments/fewer-dice.yaml"),
        *("published/almanac.yaml", "study.yaml"),
    ):
        ask(f"check {file}", "kind")


def querying():
    ask('sql "SELECT game, dice, mean, fraction FROM stages ORDER BY ALL"', "rows")
    ask("sql \"SELECT true AS yes, NULL AS nothing, 'nan'::DOUBLE AS nan, [1, 2] AS list\"", "rows")
    code, output = run("sql \"SELECT source, title, '=1+1' AS formula FROM sources\" --csv")
    seen["sql --csv"] = [code, *csv.reader(output.splitlines())]


def printing():
    for line, figure in (
        ("solve low", "solve low"),
        ("evaluate low under", "evaluate low strategies/under.py"),
    ):
        code, output = run(line)
        figures = map(float, re.findall(r"\d+\.\d{3,}", output))
        seen[f"{line}, for people"] = [
            code,
            any(abs(f - seen[figure]["mean"]) < 1e-3 for f in figures),
        ]
    commands = "solve evaluate simulate replay advise list check schema init build sql serve"
    for line in (
        *("simulate low under -n 100", "replay low under", "advise low 1,2,4", "list"),
        *("check low", "sql 'SHOW TABLES'", "schema", "--version", "--help", "-h"),
        *(f"{command} --help" for command in commands.split()),
    ):
        code, output = run(line)
        seen[f"{line}, for people"] = [code, bool(output.strip())]
    seen["build has --slurm"] = "--slurm" in run("build --help")[1]


def refusing():
    for line in (
        *(
            "solve nothing",
            "solve dash --players 0",
            "solve dash --no-such-flag",
            "no-such-command",
        ),
        *("evaluate dash nobody", "evaluate dash moody", "simulate dash steady -n 0"),
        *("replay dash steady --number 0", "advise dash 1,9", "check nothing.yaml", "init ."),
        *("sql 'DROP TABLE wins'", "sql 'FROM wins' --csv --json", "sql 'FROM wins' --results no"),
        *("serve --results nowhere", "build --quick --full"),
    ):
        seen[f"{line}, refused"] = run(line)[0]


def elsewhere():
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        ask("solve low --study STUDY", "mean fraction")
        ask("evaluate low under --study STUDY", "mean")
        ask("simulate low under -n 100 --study STUDY", "n")
        ask("replay low under --study STUDY")
        ask("advise low 1 --study STUDY", "options")
        ask("check low --study STUDY", "kind")
        ask("sql 'SELECT title FROM sources' --results STUDY/results", "rows")
        seen["list --study"] = "moody" in run("list --study STUDY --json")[1]
        seen["solve low, outside the study"] = run("solve low")[0]
        seen["init"] = run("init 'my study'")[0]
        parts = (
            "games",
            "strategies",
            "experiments",
            "pages",
            "study.yaml",
            ".github/workflows/pages.yml",
        )
        seen["init makes"] = {part: Path("my study", part).exists() for part in parts}


target = Path(sys.argv[1])
for part in (
    *(solving, evaluating, simulating, replaying, advising, listing, checking, querying),
    *(printing, refusing, elsewhere),
):
    part()
target.write_text(json.dumps(seen))
