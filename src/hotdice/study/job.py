"""One unit of the workflow: what it is told, and what it reads."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from hotdice.rules import Game
from hotdice.rules.format import FAMILIES


@dataclass(frozen=True)
class Job:
    """With hotdice's own code, the fields that are compared decide a job's results."""

    rule: str
    game_id: str = ""
    rules: dict[str, Any] = field(default_factory=dict)
    experiment: str = ""
    strategies: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    sources: str = ""  # a hash of the strategies' files, and of all that they name
    files: dict[str, list[str]] = field(default_factory=dict)  # by role

    wildcards: Mapping[str, str] = field(default_factory=dict, compare=False)
    solved: Sequence[int] = field(default=(), compare=False)  # it reads, by count of players

    @property
    def name(self) -> str:
        return ".".join([self.rule, *self.wildcards.values()])

    @cached_property
    def game(self) -> Game:
        rules = FAMILIES[self.rules["family"]].model_validate(self.rules)
        return Game(self.game_id, rules, self.files["rules"][0])

    def as_json(self) -> str:
        told = {each.name: getattr(self, each.name) for each in fields(self) if each.compare}
        return json.dumps({name: value for name, value in told.items() if value}, sort_keys=True)
