"""The rule-file format, as immutable values. Each field's docstring is its help in editors."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import gcd, lcm
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    Tag,
    model_validator,
)

from hotdice.files.fields import (
    Boolean,
    FieldError,
    FileModel,
    Keyword,
    NumberTable,
    Text,
    decimal_number,
    whole_number,
)

MAX_DICE = 10
MAX_SIDES = 20
MAX_POINTS = 1_000_000
MAX_TARGET = 10_000_000
MAX_VALUE = 1_000
MAX_COMBOS = 100
MAX_BUSTS = 20
# The engines count the ways to make a roll in 64-bit integers.
MAX_OUTCOMES = 2**62

_WHOLE = BeforeValidator(whole_number)
DiceCount = Annotated[int, Field(ge=1, le=MAX_DICE), _WHOLE]
Face = Annotated[int, Field(ge=1, le=MAX_SIDES), _WHOLE]
Total = Annotated[int, Field(ge=1, le=MAX_DICE * MAX_SIDES), _WHOLE]
Points = Annotated[int, Field(ge=1, le=MAX_POINTS), _WHOLE]
Penalty = Annotated[int, Field(ge=0, le=MAX_POINTS), _WHOLE]
Target = Annotated[int, Field(ge=1, le=MAX_TARGET), _WHOLE]
Floor = Annotated[int, Field(ge=-MAX_TARGET, le=0), _WHOLE]
Threshold = Annotated[int, Field(ge=0, le=MAX_TARGET), _WHOLE]
FaceValue = Annotated[int, Field(ge=-MAX_VALUE, le=MAX_VALUE), _WHOLE]
Busts = Annotated[int, Field(ge=1, le=MAX_BUSTS), _WHOLE]
Weight = Annotated[float, Field(ge=0), BeforeValidator(decimal_number)]
Title = Annotated[Text, Field(max_length=200), AfterValidator(lambda text: " ".join(text.split()))]

_SOME_DICE = Field(min_length=1, max_length=MAX_DICE)
Faces = Annotated[tuple[Face, ...], _SOME_DICE, AfterValidator(lambda faces: tuple(sorted(faces)))]
Groups = Annotated[
    tuple[DiceCount, ...], _SOME_DICE, AfterValidator(lambda sizes: tuple(sorted(sizes)[::-1]))
]


def _kind_of_points(points: object) -> str:
    if isinstance(points, Mapping):
        return "table"
    return "word" if isinstance(points, str) and points.strip().lower()[:1] == "s" else "number"


ComboPoints = Annotated[
    Annotated[Points, Tag("number")]
    | Annotated[Keyword[Literal["sum"]], Tag("word")]
    | Annotated[NumberTable[Annotated[dict[Face, Points], Field(min_length=1)]], Tag("table")],
    Discriminator(_kind_of_points),
]


class Part(FileModel):
    """Any part of a rule file."""


class Combo(Part):
    """A way to score: one matcher (faces, alike, dice with total, or nothing), and its points."""

    faces: Faces | None = None
    """Exactly these dice, such as [1, 6]."""
    alike: Groups | None = None
    """Sizes of groups of equal dice, each group a different face: [3], or [2, 2, 2]."""
    dice: DiceCount | None = None
    """With `total`: any dice of this number."""
    total: Total | None = None
    """With `dice`: the sum of their faces."""
    nothing: DiceCount | None = None
    """A whole roll of this many dice in which no other combo matches."""
    points: ComboPoints
    """A whole number; `sum`, of the faces; or, for one `alike` group, a table of face: points."""
    must_roll: Boolean = False
    """After keeping this combo, the player may not bank until another roll has scored."""
    hot: Boolean = False
    """On one `alike` group: each further die of that face scores the combo's points again."""

    @model_validator(mode="after")
    def _check_parts_agree(self) -> Self:
        if (self.dice is None) != (self.total is None):
            raise ValueError("'dice' and 'total' go together, as in {dice: 2, total: 7}.")
        matchers = [key for key in ("faces", "alike", "total", "nothing") if getattr(self, key)]
        if not matchers:
            raise ValueError("say which dice score: add faces, alike, dice with total, or nothing.")
        if len(matchers) > 1:
            raise ValueError(
                f"a combo has one matcher, but this has both '{matchers[0]}' and '{matchers[1]}'. "
                "Make it two combos."
            )
        if len(self.alike or ()) != 1:
            fix = "needs one group of equal dice, such as alike: [3]."
            if isinstance(self.points, dict):
                raise FieldError(f"a table of points by face {fix}", "points")
            if self.hot:
                raise FieldError(f"a hot combo {fix}", "hot")
        return self


class BustStreak(Part):
    """A penalty for several busted turns in a row."""

    busts: Busts
    """How many busted turns in a row cost the penalty."""
    penalty: Penalty
    """The points taken from the game score."""


class CommonRules(Part):
    name: Title
    """The game's title, for people. The file's stem is its id."""
    dice: DiceCount
    """The number of dice."""
    sides: Face = 6
    """The faces run from 1 to this number."""
    weights: tuple[Weight, ...] | None = None
    """For loaded dice: the relative chance of each face, face 1 first."""

    @property
    def face_weights(self) -> tuple[int, ...]:
        """The weights as whole numbers in lowest terms, face 1 first."""
        # Through text, so that 0.15 is 3/20 and not the binary fraction nearest to it.
        shares = [Fraction(str(weight)) for weight in self.weights or (1,) * self.sides]
        scale = lcm(*(share.denominator for share in shares))
        wholes = [int(share * scale) for share in shares]
        return tuple(whole // gcd(*wholes) for whole in wholes)

    @property
    def digest(self) -> str:
        """Names the play of the game: new names or a new layout of the file leave it unchanged."""
        return hashlib.sha256(json.dumps(self._play(), sort_keys=True).encode()).hexdigest()[:16]

    def __hash__(self) -> int:
        return hash(self.digest)

    def _play(self) -> dict[str, Any]:
        """All that affects play, with one spelling for each meaning."""
        return self.model_dump(exclude={"name"}) | {"weights": self.face_weights}

    def _check_faces(self, faces: Iterable[int], *key: str) -> None:
        for face in faces:
            if face > self.sides:
                raise FieldError(
                    f"the dice have no face {face}. Use 1 to {self.sides}, or raise 'sides'.", *key
                )

    @model_validator(mode="after")
    def _check_weights(self) -> Self:
        if self.weights is None:
            return self
        if len(self.weights) != self.sides:
            problem = f"found {len(self.weights)} weights for {self.sides} sides. Give one a face."
            raise FieldError(problem, "weights")
        if not any(self.weights):
            raise FieldError("every weight is zero. Make at least one positive.", "weights")
        if sum(self.face_weights) ** self.dice >= MAX_OUTCOMES:
            problem = f"these are too fine to count exactly with {self.dice} dice. Round them."
            raise FieldError(problem, "weights")
        return self


class PressRules(CommonRules):
    """Set aside scoring dice, then bank the turn's points or risk them on another roll."""

    family: Keyword[Literal["press-your-luck"]]
    """The kind of game."""
    combos: Annotated[dict[Title, Combo], Field(min_length=1, max_length=MAX_COMBOS)]
    """The ways to score, each under a name of your choice."""
    target: Target
    """The game score that ends the game."""
    ending: Keyword[Literal["first-to-target", "last-turn"]]
    """Whether banking the target wins at once, or gives each other player one last turn."""
    min_bank: Threshold = 0
    """The least turn score that may be banked."""
    opening: Threshold = 0
    """The least turn score that may be banked by a player who has not banked yet."""
    bust_penalty: NumberTable[dict[DiceCount, Penalty]] = Field(default={})
    """Number of dice rolled: points taken from the game score on a bust with that many."""
    bust_streak: BustStreak | None = None
    """A further penalty for several busted turns in a row."""
    floor: Floor | None = None
    """The lowest game score, 0 or less. Penalties stop there."""

    def _play(self) -> dict[str, Any]:
        combos = {json.dumps(combo.model_dump(), sort_keys=True) for combo in self.combos.values()}
        penalties = {dice: penalty for dice, penalty in self.bust_penalty.items() if penalty}
        play = super()._play() | {"combos": sorted(combos), "bust_penalty": penalties}
        if self.floor is None:  # Stored results name their rules by a digest without this key.
            del play["floor"]
        return play

    @model_validator(mode="after")
    def _check_combos_fit_the_faces(self) -> Self:
        # A combo that needs too many dice is no error, so that `dice` can be swept downward.
        for name, combo in self.combos.items():
            self._check_faces(combo.faces or (), "combos", name, "faces")
            if isinstance(combo.points, dict):
                self._check_faces(combo.points, "combos", name, "points")
            if combo.dice and combo.total not in range(combo.dice, combo.dice * self.sides + 1):
                problem = (
                    f"{combo.dice} dice cannot add up to {combo.total}. "
                    f"Use {combo.dice} to {combo.dice * self.sides}."
                )
                raise FieldError(problem, "combos", name, "total")
        return self

    @model_validator(mode="after")
    def _check_one_hot_combo_a_face(self) -> Self:
        heated_by: dict[int, str] = {}
        for name, combo in self.combos.items():
            faces = combo.points if isinstance(combo.points, dict) else range(1, self.sides + 1)
            for face in faces if combo.hot else ():
                if heated_by.setdefault(face, name) != name:
                    problem = (
                        f"'{heated_by[face]}' and '{name}' both make face {face} hot. "
                        "Keep 'hot' on one of them."
                    )
                    raise FieldError(problem, "combos", name, "hot")
        return self


class KeepRules(CommonRules):
    """Keep at least one die of each roll until all are kept; their values are the score."""

    family: Keyword[Literal["keep-and-reroll"]]
    """The kind of game."""
    values: NumberTable[dict[Face, FaceValue]] = Field(default={})
    """Face: value, for the faces that are not worth their pips."""
    goal: Keyword[Literal["lowest", "highest"]]
    """Which score wins."""

    @property
    def die(self) -> tuple[int, ...]:
        """The value of each face, face 1 first."""
        return tuple(self.values.get(face, face) for face in range(1, self.sides + 1))

    def _play(self) -> dict[str, Any]:
        return super()._play() | {"values": self.die}

    @model_validator(mode="after")
    def _check_values(self) -> Self:
        self._check_faces(self.values, "values")
        return self


Rules = PressRules | KeepRules

FAMILIES: dict[str, type[PressRules] | type[KeepRules]] = {
    "press-your-luck": PressRules,
    "keep-and-reroll": KeepRules,
}
