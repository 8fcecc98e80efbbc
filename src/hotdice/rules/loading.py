"""From an id or a path to a game: finding its rule file and following `extends`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from hotdice.errors import HotdiceError, suggestion
from hotdice.files.documents import Document, read_document
from hotdice.files.fields import FieldError, known_keys
from hotdice.files.folders import SUFFIXES, yaml_file, yaml_files
from hotdice.files.messages import Key, shown
from hotdice.paths import BUILT_IN_STUDY
from hotdice.rules.format import FAMILIES, Rules

BUILT_IN_GAMES = BUILT_IN_STUDY / "games"
MAX_ANCESTORS = 50
FILE_KEYS = {"extends", *(key for model in FAMILIES.values() for key in model.model_fields)}


@dataclass(frozen=True)
class Game:
    id: str
    rules: Rules
    source: str
    files: tuple[Path, ...] = field(default=(), compare=False)  # its own, then those it extends


def game_files(folder: Path) -> dict[str, Path]:
    """A folder's rule files, by id."""
    return yaml_files(folder)


def load_game(game: str | Path, folders: Sequence[Path] = ()) -> Game:
    """The game in a rule file, or the one with an id in `folders` or among the built-in games."""
    path = Path(game)
    if isinstance(game, Path) or path.suffix.lower() in SUFFIXES or len(path.parts) > 1:
        return _load(path, ())
    places = [*folders, BUILT_IN_GAMES]
    if found := _find(game, places):
        return _load(found, ())
    nearby = yaml_file(Path(), game)
    fix = f"For the file in this folder, write {nearby}." if nearby else _suggest(game, places)
    raise HotdiceError(f"There is no game with the id {shown(game)}. {fix}")


def with_rule(game: Game, key: str, value: object) -> Game:
    """A copy of the game with one top-level rule changed."""
    key = key.lower()
    change = f"{key}={value}".replace(" ", "")
    data = game.rules.model_dump() | {key: value}
    document = Document(f"{game.source} with {change}", data, {})
    return replace(game, id=f"{game.id}[{change}]", rules=document.validate(type(game.rules)))


def _find(game_id: str, folders: Sequence[Path]) -> Path | None:
    return next((path for folder in folders if (path := yaml_file(folder, game_id))), None)


def _suggest(game_id: str, folders: Sequence[Path]) -> str:
    return suggestion(game_id, {known for folder in folders for known in game_files(folder)})


def _load(path: Path, descendants: tuple[Path, ...]) -> Game:
    built_in = path.parent.resolve() == BUILT_IN_GAMES.resolve()
    document = read_document(path, path.name if built_in else str(path))
    try:
        document = replace(document, data=known_keys(document.data, FILE_KEYS))
    except FieldError as error:
        raise document.refusal(str(error), *error.key) from None
    files = [path]
    if "extends" in document.data:
        lineage = (*descendants, path)
        parent = _load(_parent_file(document, lineage), lineage)
        document = _extended(parent, document)
        files += parent.files
    return Game(path.stem, _validated(document), document.source, tuple(files))


def _parent_file(document: Document, lineage: tuple[Path, ...]) -> Path:
    path, parent_id = lineage[-1], document.data["extends"]
    if not isinstance(parent_id, str):
        raise document.refusal(f"expected a game's id, but found {shown(parent_id)}.", "extends")
    own_id = parent_id.lower() == path.stem.lower()
    folders = [BUILT_IN_GAMES] if own_id else [path.parent, BUILT_IN_GAMES]
    parent = _find(parent_id, folders)
    if parent is None:
        problem = (
            "a game cannot extend itself, and no built-in game has this id. Name another game."
            if own_id
            else f"no game beside this file or built in has the id {shown(parent_id)}. "
            + _suggest(parent_id, folders)
        )
        raise document.refusal(problem, "extends")
    if parent in lineage:
        circle = " -> ".join(file.stem for file in (*lineage, parent))
        problem = f"these games extend each other in a cycle: {circle}. Remove one 'extends'."
        raise document.refusal(problem, "extends")
    if len(lineage) > MAX_ANCESTORS:
        problem = f"over {MAX_ANCESTORS} games extend one another. Shorten the chain."
        raise document.refusal(problem, "extends")
    return parent


def _extended(parent: Game, child: Document) -> Document:
    inherited = parent.rules.model_dump(exclude_defaults=True)
    data = inherited | {key: value for key, value in child.data.items() if key != "extends"}
    if (family := _family(replace(child, data=data))) != parent.rules.family:
        problem = f"a {family} game cannot extend '{parent.id}', which is {parent.rules.family}."
        raise child.refusal(f"{problem} Remove 'family' or 'extends'.", "family")
    if "combos" in inherited and isinstance(child.data.get("combos"), dict):
        data["combos"] = _merged_combos(inherited["combos"], child)
    # A fault in an inherited rule is reported at the line that brought it in.
    keys: list[Key] = [(key,) for key in inherited]
    keys += [("combos", name.lower()) for name in inherited.get("combos", ())]
    lines = dict.fromkeys(keys, child.lines[("extends",)]) | dict(child.lines)
    return Document(child.source, data, lines)


def _merged_combos(inherited: dict[str, Any], child: Document) -> dict[str, Any]:
    spelling = {name.lower(): name for name in inherited}
    combos = dict(inherited)
    for name, combo in child.data["combos"].items():
        if combo is not None:
            combos[spelling.get(name.lower(), name)] = combo
        elif name.lower() in spelling:
            del combos[spelling[name.lower()]]
        else:
            problem = (
                f"the extended game has no such combo to remove. {suggestion(name, inherited)}"
            )
            raise child.refusal(problem, "combos", name)
    return combos


def _family(document: Document) -> str:
    if "family" not in document.data:
        choices = " or ".join(f"'family: {family}'" for family in FAMILIES)
        raise document.refusal(f"the key 'family' is missing. Add {choices}.")
    written = document.data["family"]
    if (family := str(written).strip().lower()) not in FAMILIES:
        problem = f"{shown(written)} is not a family of games. {suggestion(family, FAMILIES)}"
        raise document.refusal(problem, "family")
    return family


def _validated(document: Document) -> Rules:
    family = _family(document)
    model = FAMILIES[family]
    for key in document.data:
        if key not in model.model_fields:
            problem = f"a {family} game has no such rule. Remove it, or change 'family'."
            raise document.refusal(problem, key)
    return document.validate(model)
