"""`hotdice check`: validate one file, and say what it means."""

from pathlib import Path

from hotdice.engines import Engine
from hotdice.errors import HotdiceError
from hotdice.experiments.plan import Plan
from hotdice.experiments.trials import read_trials
from hotdice.rules import rules_in_words
from hotdice.strategies.parameters import label
from hotdice.strategies.roster import load_file
from hotdice.study import Study
from hotdice.yamlfile import read_document


def check_file(file: str, study: Path | None) -> tuple[str, list[str]]:
    """The kind of file, and its meaning in sentences."""
    path = Path(file)
    if path.suffix == ".py":
        return "strategy file", _strategies(path)
    keys = {key.lower() for key in read_document(path).data} if path.is_file() else set()
    if "games" in keys or path.absolute().parent.name == "experiments":
        home = path.absolute().parent
        return "experiment", _experiment(
            path, study or (home.parent if home.name == "experiments" else None)
        )
    engine = Engine(Study.find(study).game(file))
    engine.solve_points()  # A turn that is too long to follow shows only here.
    obstacle = engine.obstacle(2)
    remark = [f"Two players cannot be solved exactly: {obstacle}"] if obstacle else []
    return "rule file", [*rules_in_words(engine.game.rules), *remark]


def _strategies(path: Path) -> list[str]:
    if not (found := load_file(path)):
        raise HotdiceError(f"{path}: defines no strategy. Put @strategy(family=...) on a function.")
    return [f"{label(s.name, s.defaults)} ({s.family}): {s.description}" for s in found]


def _experiment(path: Path, folder: Path | None) -> list[str]:
    study = Study.find(folder)
    plan = Plan(study)
    return [
        f"{trial.game.id}: {sum(map(len, trial.groups))} strategies in {len(plan.trial_jobs(trial))} jobs."
        for trial in read_trials(study, path)
    ]
