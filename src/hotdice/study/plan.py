"""Every job that a study calls for. Planning reads the study's files, and runs no engine."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, get_args

from hotdice.errors import HotdiceError, suggestion
from hotdice.files.hashing import short_hash, source_hash
from hotdice.files.names import slug, spelled
from hotdice.model.results import BLOCK
from hotdice.rules import Game, Rules
from hotdice.rules.matches import RaceRules
from hotdice.rules.python import PythonWithMemory
from hotdice.strategies.definition import Strategy
from hotdice.strategies.roster import Entry
from hotdice.study.catalog import catalog
from hotdice.study.contents import Contents, Mode
from hotdice.study.files import Experiment
from hotdice.study.game_kinds import possible_kinds
from hotdice.study.job import Job
from hotdice.study.kinds import KINDS
from hotdice.study.store.schema import BASELINE
from hotdice.study.trials import Trial

DEFAULT_GAMES = 100_000
PAGE_GAMES = 50_000  # for the page of a game that is not solved
GROUP_GAMES = 1_000_000  # enough for every share to within 0.1 percentage points
QUICK_GAMES = 5_000
SHARD_GAMES = 500_000_000
BATCH_GAMES = 1_000_000  # Up to this n, built-in strategies share a job.
MAX_TUNING_GAMES = 10_000_000
MAX_JOBS = 50_000
FEW_POSITIONS = 250_000  # A solve with no more than these never waits for --full.
_FOR_A_GAMES_PAGES = (
    "describe",
    "describe_win",
    "thumb",
    "profile",
    "grade",
    "solo",
    "overview",
    "card",
)


def _may_be_large(rules: Rules, players: int) -> bool:
    """Told from the rules alone. Penalties, offers and rounds all add positions."""
    if not isinstance(rules, RaceRules):
        return False
    if rules.bust_penalty or rules.bust_streak or rules.piggyback or not rules.target:
        return True
    return bool(rules.target**players > FEW_POSITIONS)


def _advised(experiment: Experiment, contests: Sequence[int]) -> list[int]:
    """The solves that advice may read. Positions for points need none of those to win."""
    to_win = not experiment.solo and any(
        each.scores or each.seats > 1 for each in experiment.positions
    )
    return [players for players in contests if to_win or players == 1]


def _balanced(trial: Trial, counts: Sequence[int]) -> list[int]:
    """The numbers of players for which a sweep's balance is measured."""
    is_wanted = trial.swept and "balance" in trial.experiment.wanted_extras
    if not is_wanted or trial.experiment.solo or not trial.game.rules.has_lone_turns:
        return []
    return [players for players in counts if players > 1] or [2]


def _suits(name: str, game: Game) -> bool:
    """Whether this job may suit the game. One that turns out not to does nothing."""
    return any(name in kind.jobs for kind in possible_kinds(game.rules))


def _solo_name(game: Game) -> str:
    return KINDS["solo"].job_name({"game": slug(game.id)})


def _numbered(strategies: Iterable[Strategy]) -> Iterator[str]:
    """Their names, with a number on any that comes again."""
    seen = Counter[str]()
    for name in (strategy.name for strategy in strategies):
        seen[name] += 1
        yield f"{name}_{seen[name]}" if seen[name] > 1 else name


@dataclass
class Plan(Contents):
    max_games: int | None = None  # in any one simulation

    def __post_init__(self) -> None:
        if self.mode not in (modes := get_args(Mode)):
            raise HotdiceError(
                f"mode: '{self.mode}' is unknown. {suggestion(str(self.mode), modes)}"
            )
        if not (self.max_games is None or (type(self.max_games) is int and self.max_games > 1)):
            raise HotdiceError(f"max_games must be a whole number from 2, not {self.max_games}.")
        self.max_games = self.max_games or (QUICK_GAMES if self.mode == "quick" else None)

    @cached_property
    def contests(self) -> dict[str, list[int]]:
        """By game, the counts of players to solve it for. One is play for points."""
        counts: dict[str, set[int]] = {game: set() for game in self.games}
        for trial in self.trials:
            if trial.experiment.exact:
                counts[trial.game.id].update([1, *self.players(trial)])
                if trial.base.id in counts:
                    counts[trial.base.id].add(1)
        for game in *self.with_extra("rules-of-thumb"), *self.with_extra("advisor"):
            counts[game.id].update([1, 2])
        for name in self.records:
            counts[name].add(1)
        return {game: sorted(found) for game, found in counts.items()}

    @cached_property
    def jobs(self) -> dict[str, Job]:
        """By name. With `only`, each is just as in a whole build, so the two share results."""
        given = {"rows": short_hash(catalog(*self.shown)), "mode": self.mode, "only": self.only}
        jobs = [Job("catalog", settings=given)]
        jobs += [*self._solves(), *self._solos(), *self._examples()]
        jobs += [job for job in self._extras() if _suits(job.rule, self.games[job.game_id])]
        jobs += self._grades()
        for trial in self.trials:
            if trial.id != BASELINE or _suits(BASELINE, trial.game):
                jobs += self.trial_jobs(trial)
            if len(jobs) > MAX_JOBS:
                raise trial.refusal(f"the study has over {MAX_JOBS:,} jobs. Use fewer shards.")
        return {job.name: job for job in jobs}

    @cached_property
    def wanted(self) -> list[Job]:
        """The jobs whose tables make up the database."""
        if not self.only:
            return list(self.jobs.values())
        trials = {(trial.id, trial.game.id) for trial in self.shown.trials}
        names = {"catalog"}
        for trial in self.shown.trials:
            if trial.experiment.exact:
                names.update(self._solve_name(trial.game, n) for n in (1, *self.players(trial)))
            if trial.experiment.exact and trial.experiment.solo:
                names.add(_solo_name(trial.game))
        for name, job in self.jobs.items():
            is_for_pages = job.rule in _FOR_A_GAMES_PAGES and (BASELINE, job.game_id) in trials
            is_for_a_group = job.settings.get("players", 0) > 2
            if (job.experiment, job.game_id) in trials or (is_for_pages and not is_for_a_group):
                names.update([name, *job.needs])
        jobs = (job for name, job in self.jobs.items() if name in names)
        return [job for job in jobs if not job.game_id or job.game_id in self.shown.games]

    def _job(
        self, rule: str, game: Game, named: dict[str, str], solved: Iterable[int] = (), **given: Any
    ) -> Job:
        """It reads the game as solved for each count of players in `solved`.

        A new title for a game changes no result, so the job is not told it.
        """
        return Job(
            rule,
            game.id,
            json.loads(game.rules.model_dump_json()) | {"name": "untitled"},
            settings=given,
            files={"rules": [*map(spelled, game.files)]},
            wildcards={"game": slug(game.id), **named},
            needs=[name for players in solved for name in self._solves_of(game, players)],
        )

    def _solve_name(self, game: Game, players: int) -> str:
        kind = KINDS["solve" if players == 1 else "win"]
        return kind.job_name({"game": slug(game.id), "players": str(players)})

    def _solves_of(self, game: Game, players: int) -> list[str]:
        return [*self._same_solve(game, players), self._solve_name(game, players)]

    def _same_solve(self, game: Game, players: int) -> list[str]:
        """One value of a sweep is often the game's own. Its solution is then found only once."""
        base = self._bases.get(game.id)
        if base and base.rules.digest == game.rules.digest and players in self.contests[base.id]:
            return [self._solve_name(base, players)]
        return []

    @cached_property
    def _bases(self) -> dict[str, Game]:
        swept = (trial for trial in self.trials if trial.swept)
        return {trial.game.id: trial.base for trial in swept if trial.base.id in self.games}

    def _solves(self) -> Iterator[Job]:
        for game in self.games.values():
            for players in self.contests[game.id]:
                if players == 1:
                    job = self._job("solve", game, {})
                else:
                    given = {"players": players, "large": _may_be_large(game.rules, players)}
                    job = self._job("win", game, {"players": str(players)}, [1], **given)
                yield replace(job, needs=[*job.needs, *self._same_solve(game, players)])

    @cached_property
    def _solved_alone(self) -> dict[str, Game]:
        games = [g for g in self.with_extra("pages") if possible_kinds(g.rules)[0].lasts_alone]
        games += [t.game for t in self.trials if t.experiment.solo and t.experiment.exact]
        return {game.id: game for game in games}

    def _solos(self) -> Iterator[Job]:
        for game in self._solved_alone.values():
            yield self._job("solo", game, {}, [1], solo=True, n=self._page_games)

    def _reading_solo(self, job: Job, game: Game) -> Job:
        """The job, made to read the game as solved alone too, if the build solves that."""
        return replace(
            job, needs=[*job.needs, *[_solo_name(game)] * (game.id in self._solved_alone)]
        )

    @property
    def _page_games(self) -> int:
        return min(PAGE_GAMES, self.max_games or PAGE_GAMES)

    def _extras(self) -> Iterator[Job]:
        for game in self.with_extra("pages"):
            overview = self._job("overview", game, {}, [1, 2], n=self._page_games)
            yield self._reading_solo(overview, game)
            yield self._reading_solo(self._job("card", game, {}, [1], solo=True), game)
            yield self._job("describe", game, {}, [1])
            for players in self.contests[game.id][1:]:
                named = {"players": str(players)}
                yield self._job("describe_win", game, named, [1, players], players=players)
            yield self._job("profile", game, {}, [1, 2], **self._profile(game))
        for game in self.with_extra("rules-of-thumb"):
            yield self._job("thumb", game, {}, [1, 2])
        for game in self.with_extra("advisor"):
            counts = self.contests[game.id]
            export = self._job("export", game, {}, counts, counts=counts[1:])
            has_memory = isinstance(game.rules, PythonWithMemory)
            yield self._reading_solo(export, game) if has_memory else export

    def _profile(self, game: Game) -> dict[str, Any]:
        return {
            "n": min(DEFAULT_GAMES // 5, self.max_games or DEFAULT_GAMES),
            "groups": [players for players in self.contests[game.id] if players > 2],
            "group_n": min(GROUP_GAMES, self.max_games or GROUP_GAMES),
        }

    def _examples(self) -> Iterator[Job]:
        for game in self.games.values():
            examples = [
                {"source": source, **example.model_dump(exclude={"game"})}
                for source, publication in self.publications.items()
                for example in publication.examples
                if example.game == game.id
            ]
            if examples:
                yield self._job("example", game, {}, examples=examples)

    def _grades(self) -> Iterator[Job]:
        """Snakemake logs what a job is told, and a file's name may be a pupil's: hence a hash."""
        for game, files in self.records.items():
            given = {"show_names": self.settings.show_names, "records": source_hash(files)}
            given["name"] = self.games[game].rules.name  # which a sheet's title must agree with
            yield self._job("grade", self.games[game], {}, [1], games=self.recorded, **given)

    def trial_jobs(self, trial: Trial) -> list[Job]:
        experiment, counts, jobs = trial.experiment, self.players(trial), []
        contests = self.contests.get(trial.game.id, []) if experiment.exact else []
        for players in counts:  # Whether there is a solution to play shows only in the job.
            trial.check_opponent(players, lambda _: None)
        opponent = [trial.opponent] if trial.opponent and max(counts) > 1 else []
        league = experiment.league and 2 in counts
        table = {
            "counts": counts,
            "opponent": opponent[0].label if opponent else None,
            "league": league,
        }
        if not experiment.exact:
            table["exact"] = False
        mode = {"solo": True} if experiment.solo else {}
        # A slow game gets fewer games, unless their number is the one that the experiment gives.
        is_chosen = experiment.n and experiment.n <= (self.max_games or experiment.n)
        may_shrink = {} if is_chosen else {"may_shrink": True}
        # Play for a larger group may rest on the solution for two.
        needed = 1, min(2, max(counts)), *counts
        solved = [players for players in contests if players in needed]

        def job(rule: str, entries: Sequence[Entry], named: dict[str, str], **given: Any) -> Job:
            reads = _advised(experiment, contests) if rule == "advise" else solved
            found = self._job(rule, trial.game, named, reads, **given, **mode)
            if experiment.solo and experiment.exact:
                found = self._reading_solo(found, trial.game)
            played = (self.study.roster.file_of(entry.strategy) for entry in (*entries, *opponent))
            sources = list(dict.fromkeys(filter(None, played)))
            files = {
                "experiment": [spelled(trial.path)] if trial.path else [],
                "strategies": [*map(spelled, sources)],
            }
            return replace(
                found,
                experiment=trial.id,
                strategies=[entry.label for entry in entries],
                sources=source_hash(sources),
                wildcards={"experiment": slug(trial.id), **found.wildcards},
                files={**found.files, **files},
            )

        batches, samples = self._batches(trial, league), self._samples(experiment)
        if len(samples) * len(batches) > MAX_JOBS:
            problem = f"this needs over {MAX_JOBS:,} jobs. Give a smaller n, or fewer shards."
            raise trial.refusal(problem, "shards" if experiment.shards else "n")
        responses = league and "best-responses" in experiment.wanted_extras
        for name, entries in batches.items():
            exact = [entry for entry in entries if not entry.strategy.simulated_only]
            if exact and experiment.exact:
                jobs.append(
                    job("evaluate", exact, {"strategy": name}, **table, responses=responses)
                )
            for shard, sample in enumerate(samples, 1):
                named = {"strategy": name, "shard": str(shard)}
                jobs.append(job("simulate", entries, named, **table, **sample, **may_shrink))
        for name, (asked, strategy) in zip(
            _numbered(trial.tuned.values()), trial.tuned.items(), strict=True
        ):
            n = min(experiment.n or DEFAULT_GAMES, self.max_games or MAX_TUNING_GAMES)
            given = table | {"asked": asked, "n": n, "seed": experiment.seed} | may_shrink
            jobs.append(job("tune", [Entry(strategy, {})], {"strategy": name}, **given))
        for players in _balanced(trial, counts):
            n = min(experiment.n or DEFAULT_GAMES, self.max_games or BATCH_GAMES)
            given = {"players": players, "opponent": table["opponent"], "seed": experiment.seed}
            jobs.append(job("balance", [], {"players": str(players)}, **given, n=n))
        if listed := [position.model_dump() for position in experiment.positions]:
            jobs.append(job("advise", [], {}, positions=listed))
        return jobs

    def _batches(self, trial: Trial, league: bool) -> dict[str, list[Entry]]:
        """The strategies that share a job, since starting one costs more than a small experiment.

        Each of the study's own has a job to itself, so that editing it reruns no other. A league's
        strategies all play each other, and so go together.
        """
        given = trial.experiment
        small = self.max_games or not (given.precision or (given.n or 0) > BATCH_GAMES)
        batches = defaultdict[str, list[Entry]](list)
        names = _numbered(group[0].strategy for group in trial.groups)
        for name, group in zip(names, trial.groups, strict=True):
            if league:
                name = "league_all"
            elif small and self.study.roster.is_built_in(group[0].strategy):
                name = "built_in"
            batches[name] += group
        return batches

    def _samples(self, given: Experiment) -> list[dict[str, Any]]:
        n, precision, shards = given.n or DEFAULT_GAMES, given.precision, given.shards
        if self.max_games:
            n, precision, shards = min(n, self.max_games), None, 1
        if not precision:
            shards = min(shards or -(-n // SHARD_GAMES), -(-n // BLOCK))
        sample = {"seed": given.seed, "n": None if precision else n, "precision": precision}
        shards = shards or 1
        return [sample | {"shard": [index, shards]} for index in range(min(shards, MAX_JOBS + 1))]
