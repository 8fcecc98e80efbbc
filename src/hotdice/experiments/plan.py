"""Every job that a study calls for."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations
from math import comb
from pathlib import Path
from typing import Any, Literal

from hotdice.engine.blocks import BLOCK
from hotdice.engine.rows import Findings
from hotdice.engines import Engine
from hotdice.errors import HotdiceError, suggestion
from hotdice.experiments.catalog import catalog
from hotdice.experiments.files import Experiment, Grid, Publication, Settings
from hotdice.experiments.job import Job
from hotdice.experiments.trials import Trial, read_trials
from hotdice.rules import Game
from hotdice.strategies.roster import Entry, Roster
from hotdice.study import Study
from hotdice.yamlfile import read_document, read_model, yaml_file, yaml_files

Mode = Literal["quick", "default", "full"]

BASELINE = "baseline"
SLOW_STEPS = 5e10  # a solve above this waits for --full
DEFAULT_GAMES = 100_000
QUICK_GAMES = 5_000
SHARD_GAMES = 500_000_000
MAX_JOBS = 50_000


@dataclass
class Plan:
    study: Study
    mode: Mode = "default"

    def __post_init__(self) -> None:
        self._built_in = Roster()
        self._fingerprint = cache(self._hash_strategy)
        self.engines: dict[str, Engine] = {}
        self._obstacles: dict[tuple[str, int], str | None] = {}

    @cached_property
    def settings(self) -> Settings:
        path = yaml_file(self.study.folder, "study")
        return read_model(path, Settings) if path else Settings()

    @cached_property
    def publications(self) -> dict[str, Publication]:
        files = yaml_files(self.study.folder / "published")
        return {source: read_model(path, Publication) for source, path in files.items()}

    @cached_property
    def trials(self) -> list[Trial]:
        """Each experiment on each of its games, then the baseline on every game."""
        files = yaml_files(self.study.folder / "experiments")
        if BASELINE in files:
            raise HotdiceError(f"{files[BASELINE]}: the id '{BASELINE}' is taken. Rename the file.")
        trials = [trial for path in files.values() for trial in read_trials(self.study, path)]
        games = {game.id: game for game in self.study.own_games()}
        for trial in trials:
            if games.setdefault(trial.base.id, trial.base).rules != trial.base.rules:
                raise trial.refusal(f"two different games have the id '{trial.base.id}'.", "games")
        if not games:
            raise HotdiceError(
                f"{self.study.folder} has no games or experiments. `hotdice init` makes samples."
            )
        baseline = Experiment.model_construct(
            title="Baseline", games=(), players=(1, 2), strategies=(Grid("optimal-points", [{}]),)
        )
        for game in games.values():
            optimum = self.study.roster.entry(game.rules.family, "optimal-points")
            trials.append(Trial(BASELINE, baseline, game, game, [[optimum]]))
        self._refuse_unknown_games({trial.game.id for trial in trials})
        if self.mode == "quick" and self.settings.quick:
            trials = [trial for trial in trials if trial.game.id in self.settings.quick]
        return [trial for trial in trials if self.players(trial)]

    def _refuse_unknown_games(self, known: set[str]) -> None:
        """A build leaves out what concerns a game that it lacks, so a typo would pass unseen."""
        files: list[tuple[Path | None, Settings | Publication]]
        files = [(yaml_file(self.study.folder, "study"), self.settings)]
        published = yaml_files(self.study.folder / "published")
        files += [(published[source], each) for source, each in self.publications.items()]
        for path, contents in files:
            for game, key in contents.games_named():
                if path and game not in known:
                    problem = f"the study has no game '{game}'. {suggestion(game, known)}"
                    raise read_document(path).refusal(problem, *key)

    @cached_property
    def games(self) -> dict[str, Game]:
        games, order = {t.game.id: t.game for t in self.trials}, [*self.settings.order]
        return dict(sorted(games.items(), key=lambda g: ([*order, g[0]].index(g[0]), g[0])))

    def players(self, trial: Trial) -> list[int]:
        return sorted({n for n in trial.experiment.players if n <= 2 or self.mode != "quick"})

    def engine(self, game: Game) -> Engine:
        if game.id not in self.engines:
            self.engines[game.id] = Engine(game)
        return self.engines[game.id]

    def obstacle(self, game: Game, players: int) -> str | None:
        """Why this build does not solve the game for this many players, if it does not."""
        if (game.id, players) not in self._obstacles:
            engine = self.engine(game)
            reason = engine.obstacle(players)
            if not reason and self.mode != "full" and engine.win_steps(players) > SLOW_STEPS:
                reason = "this solve takes minutes, so only `hotdice build --full` runs it."
            self._obstacles[game.id, players] = reason
        return self._obstacles[game.id, players]

    @cached_property
    def contests(self) -> list[tuple[Game, int]]:
        wanted = {(t.game.id, n) for t in self.trials for n in self.players(t) if n > 1}
        return [(self.games[game], players) for game, players in sorted(wanted)]

    def solved_players(self, game: Game) -> list[int]:
        return [n for each, n in self.contests if each.id == game.id and not self.obstacle(game, n)]

    @cached_property
    def jobs(self) -> dict[str, Job]:
        jobs = [Job("catalog", "study", settings=self._catalog())]
        with_pages = {trial.game.id for trial in self.trials if trial.id == BASELINE}
        for game in self.games.values():
            jobs += self._game_jobs(game, game.id in with_pages)
        for trial in self.trials:
            jobs += self.trial_jobs(trial)
            if len(jobs) > MAX_JOBS:
                raise trial.refusal(f"the study has over {MAX_JOBS:,} jobs. Use fewer shards.")
        for source, publication in self.publications.items():
            for example in publication.examples:
                if example.game in self.games:
                    game = self.games[example.game]
                    given = {"source": source, **example.model_dump(exclude={"game"})}
                    jobs.append(self._job("example", game, source, settings=given))
        return {job.name: job for job in jobs}

    def _catalog(self) -> Findings:
        unsolved = [(game.id, n, self.obstacle(game, n)) for game, n in self.contests]
        return catalog(self.games, self.trials, self.publications, unsolved)

    def _job(self, kind: str, game: Game, topic: str = "", **fields: Any) -> Job:
        rules = json.loads(game.rules.model_dump_json()) | {"name": "untitled"}
        job = Job(kind, f"{game.id} {topic}".strip(), game.id, rules, **fields)
        sources = [self._fingerprint(game.rules.family, name) for name in job.strategy_names]
        return replace(job, sources=sources)

    def _hash_strategy(self, family: str, name: str) -> str:
        roster = self.study.roster
        return roster.fingerprint(roster.find(family, name))

    def _game_jobs(self, game: Game, has_pages: bool) -> list[Job]:
        solved, whole = self.solved_players(game), {"whole": has_pages}
        jobs = [self._job("solve", game, settings=whole)]
        jobs += [self._job("win", game, str(n), settings=whole | {"players": n}) for n in solved]
        if has_pages:
            aims = ["points", "win"] if 2 in solved else ["points"]
            n = QUICK_GAMES if self.mode == "quick" else DEFAULT_GAMES // 5
            best = "optimal-win" if 2 in solved else "optimal-points"
            jobs += [self._thumb_job(game, aim) for aim in aims]
            settings = {"n": n, "code": self._built_in_code(game, ["coin-flip", "never-bank"])}
            jobs += [self._job("profile", game, strategies=[best], settings=settings)]
            jobs += [self._job("export", game, settings={"players": solved})]
        return jobs

    def _thumb_job(self, game: Game, aim: str) -> Job:
        code = self._built_in_code(game, self.engine(game).part("thumb").STRATEGIES[aim])
        return self._job("thumb", game, aim, settings={"aim": aim, "code": code})

    def _built_in_code(self, game: Game, names: Sequence[str]) -> list[str]:
        """Hashes of strategies that a job plays even if the study has its own of those names."""
        found = (self._built_in.strategies.get((game.rules.family, name)) for name in names)
        return [self._built_in.fingerprint(strategy) for strategy in found if strategy]

    def trial_jobs(self, trial: Trial) -> list[Job]:
        game, experiment, jobs = trial.game, trial.experiment, []
        opponents = {str(n): self._opponent(trial, n) for n in self.players(trial)}
        exact = {n: opponent for n, opponent in opponents.items() if self._exact(trial, int(n))}
        league = experiment.league and "2" in opponents

        def job(kind: str, topic: str, entries: Sequence[Entry], **fields: Any) -> Job:
            labels = [entry.label for entry in entries]
            return self._job(kind, game, topic, experiment=trial.id, strategies=labels, **fields)

        samples, count = self._samples(experiment), sum(map(len, trial.groups))
        if len(samples) * (len(trial.groups) + league * comb(count, 2)) > MAX_JOBS:
            problem = f"this needs over {MAX_JOBS:,} jobs. Give a smaller n, or fewer shards."
            raise trial.refusal(problem, "shards" if experiment.shards else "n")
        for group in trial.groups:
            name = group[0].strategy.name
            if exact and not group[0].strategy.simulated_only:
                settings = {"responses": league}
                jobs.append(job("evaluate", name, group, opponents=exact, settings=settings))
            for sample in samples:
                jobs.append(job("simulate", name, group, opponents=opponents, settings=sample))
        if league:
            entries = [entry for group in trial.groups for entry in group]
            tabled = [e for e in entries if not e.strategy.simulated_only and self._raced(game, 2)]
            jobs += [job("league", "", tabled)] if tabled else []
            for pair in combinations(sorted(entries, key=lambda entry: entry.label), 2):
                if any(entry not in tabled for entry in pair):
                    topic = " ".join(entry.strategy.name for entry in pair)
                    jobs += [job("pair", topic, pair, settings=sample) for sample in samples]
        listed = [position.model_dump() for position in experiment.positions]
        return jobs + ([job("advise", "", [], settings={"positions": listed})] if listed else [])

    def _opponent(self, trial: Trial, players: int) -> str:
        if players == 1:
            opponent = ""
        elif trial.opponent:
            opponent = trial.opponent.label
        else:
            opponent = "optimal-points" if self.obstacle(trial.game, players) else "optimal-win"
        for name in {e.strategy.name for group in trial.groups for e in group} | {opponent}:
            needs = {"optimal-win": players, "duel-the-leader": 2}.get(name.partition(":")[0])
            if needs and (
                why := self.obstacle(trial.game, needs) if players > 1 else "it needs a rival."
            ):
                problem = f"{name} cannot play {trial.game.id} with `players: {players}`: {why}"
                raise trial.refusal(problem, "strategies")
        return opponent

    def _raced(self, game: Game, players: int) -> bool:
        engine = self.engine(game)
        quick: bool = engine.part("evaluate").is_quick(engine.table, players)
        return quick and not self.obstacle(game, players)

    def _exact(self, trial: Trial, players: int) -> bool:
        steady = not (trial.opponent and trial.opponent.strategy.simulated_only)
        return players == 1 or (steady and self._raced(trial.game, players))

    def _samples(self, experiment: Experiment) -> list[dict[str, Any]]:
        n, precision, shards = (
            experiment.n or DEFAULT_GAMES,
            experiment.precision,
            experiment.shards,
        )
        if self.mode == "quick":
            n, precision, shards = min(n, QUICK_GAMES), None, 1
        if not precision:
            shards = min(shards or -(-n // SHARD_GAMES), -(-n // BLOCK))
        sample = {"seed": experiment.seed, "n": None if precision else n, "precision": precision}
        return [
            sample | {"shard": [index, shards or 1]}
            for index in range(min(shards or 1, MAX_JOBS + 1))
        ]
