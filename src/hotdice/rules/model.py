"""The rule-file format, as immutable values."""

import hashlib
from typing import Literal

from pydantic import BaseModel, ConfigDict


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Combo(Part):
    faces: tuple[int, ...] | None = None
    alike: tuple[int, ...] | None = None
    dice: int | None = None
    total: int | None = None
    nothing: int | None = None
    points: int | Literal["sum"] | dict[int, int]
    must_roll: bool = False
    hot: bool = False


class BustStreak(Part):
    busts: int
    penalty: int


class CommonRules(Part):
    name: str
    dice: int
    sides: int = 6
    weights: tuple[float, ...] | None = None

    @property
    def face_weights(self) -> tuple[int, ...]:
        """The weights as whole numbers in lowest terms, face 1 first."""
        return tuple(int(weight) for weight in self.weights) if self.weights else (1,) * self.sides

    @property
    def digest(self) -> str:
        """Names the play of the game: a new title or layout of the file leaves it unchanged."""
        return hashlib.sha256(self.model_dump_json(exclude={"name"}).encode()).hexdigest()[:16]


class PressRules(CommonRules):
    family: Literal["press-your-luck"]
    combos: dict[str, Combo]
    target: int
    ending: Literal["first-to-target", "last-turn"]
    min_bank: int = 0
    opening: int = 0
    bust_penalty: dict[int, int] = {}
    bust_streak: BustStreak | None = None


class KeepRules(CommonRules):
    family: Literal["keep-and-reroll"]
    values: dict[int, int] = {}
    goal: Literal["lowest", "highest"]


Rules = PressRules | KeepRules
