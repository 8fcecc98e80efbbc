"""The one place that reads YAML: a file as people save it becomes a checked Pydantic model.

YAML's own guesses about types misread ordinary input (`010` as 8, `1:30` as 90, `No` as false), so
every scalar stays text here until the model's field says what it must be.
"""

import codecs
import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import count, pairwise
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)
from pydantic_core import ErrorDetails

from hotdice.errors import HotdiceError, suggestion

MAX_BYTES = 200_000
MAX_VALUES = 20_000
MAX_DEPTH = 20
SUFFIXES = (".yaml", ".yml")

_LEADING_TAB = re.compile(r"( *)\t[ \t]*[^\s#]")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?(?![\w.])")

Model = TypeVar("Model", bound=BaseModel)
Value = TypeVar("Value")
Key = tuple[str | int, ...]


# Field types


class FieldError(ValueError):
    """Raised by a validator to blame a key below the value that it was given."""

    def __init__(self, problem: str, *key: str | int) -> None:
        super().__init__(problem)
        self.key = key


def shown(value: object) -> str:
    """A value as a message names it: short, and on one line."""
    if value is None:
        return "an empty value"
    if isinstance(value, Mapping):
        return "a set of keys"
    if isinstance(value, list | tuple):
        return "a list"
    text = str(value)
    return repr(text if len(text) <= 40 else f"{text[:37]}...")


def _numeral(value: object, wanted: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(f"expected {wanted}, but found {shown(value)}.")
    text = str(value).strip().replace("−", "-")
    if re.fullmatch(r"[-+]?0[0-9_]+", text):
        raise ValueError(
            f"{shown(text)} starts with a zero, which YAML takes to mean base 8. "
            "Write the number without leading zeros or thousands commas."
        )
    if len(text) > 40:
        raise ValueError(f"expected {wanted}, but found {shown(value)}, which is far too long.")
    return text


def whole_number(value: object) -> int:
    text = _numeral(value, "a whole number")
    if re.fullmatch(r"[-+]?([0-9]+(_[0-9]+)*|[1-9][0-9]{0,2}(,[0-9]{3})+)", text):
        return int(text.replace(",", ""))
    # 10.000 is left out: it is ten in some countries and ten thousand in others.
    if re.fullmatch(r"[-+]?[0-9]+(\.00?|(\.[0-9]+)?[eE]\+?[0-9]{1,2})", text):
        number = Decimal(text)
        if number == int(number):
            return int(number)
    raise ValueError(
        f"expected a whole number, but found {shown(value)}. Write digits only, such as 4 or 10000."
    )


def decimal_number(value: object) -> float:
    text = _numeral(value, "a number")
    if not re.fullmatch(r"[-+]?([0-9]+(_[0-9]+)*\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?", text):
        raise ValueError(
            f"expected a number, but found {shown(value)}. "
            "Write digits with at most a decimal point, such as 2 or 0.15."
        )
    number = float(text)
    if not math.isfinite(number) or Decimal(repr(number)) != Decimal(text):
        raise ValueError(f"{shown(text)} cannot be stored exactly. Use at most 15 digits.")
    return number


def _text(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"expected text, but found {shown(value)}. Put the words in quotes.")
    if re.search(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]", value):
        raise ValueError(f"{shown(value)} holds a character that cannot be printed. Remove it.")
    return value.strip()


def _boolean(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "yes", "on", "false", "no", "off"):
        raise ValueError(f"expected true or false, but found {shown(value)}.")
    return word in ("true", "yes", "on")


def _lower_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _distinct_numbers(value: object, convert: ValidatorFunctionWrapHandler) -> object:
    table = convert({} if value is None else value)
    if isinstance(value, Mapping) and len(table) < len(value):
        raise ValueError("two keys spell the same number. Keep one of them.")
    return table


WholeNumber = Annotated[int, BeforeValidator(whole_number)]
DecimalNumber = Annotated[float, BeforeValidator(decimal_number)]
Text = Annotated[str, BeforeValidator(_text)]
Boolean = Annotated[bool, BeforeValidator(_boolean)]
# Keyword[Literal["lowest", "highest"]] takes those words in any letter case.
Keyword = Annotated[Value, BeforeValidator(_lower_case)]
# NumberTable[dict[WholeNumber, ...]] refuses `1` beside `+1`, and reads null as no entries.
NumberTable = Annotated[Value, WrapValidator(_distinct_numbers)]


def known_keys(entries: Mapping[Any, Value], known: Collection[str]) -> dict[str, Value]:
    """The entries with their keys in lower case, provided that each is a known one."""
    for key in map(str, entries):
        if key.lower() not in known:
            raise FieldError(f"unknown key. {suggestion(key, known)}", key)
    return {key.lower(): value for key, value in entries.items()}


class FileModel(BaseModel):
    """An immutable part of a file. Its keys may be in any letter case, and none may be unknown."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: object) -> object:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        return known_keys(data, known) if isinstance(data, Mapping) else data


# Documents


@dataclass(frozen=True)
class Document:
    """A file's contents as dicts, lists, text and None, with the line of each key."""

    source: str
    data: dict[str, Any]
    lines: Mapping[Key, int]

    def validate(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.data)
        except ValidationError as failure:
            error = failure.errors()[0]
            key = error["loc"] + getattr(error.get("ctx", {}).get("error"), "key", ())
            raise self.refusal(_problem(error), *key) from None

    def refusal(self, problem: str, *key: str | int) -> HotdiceError:
        found: Key = ()
        for part in key:
            # Pydantic also lists the branch of a union that it tried, which no file contains.
            if _folded((*found, part)) in self.lines:
                found = (*found, part)
        return _refusal(self.source, self.lines.get(_folded(found)), found, problem)


def read_model(path: Path, model: type[Model]) -> Model:
    return read_document(path).validate(model)


def read_document(path: Path, source: str | None = None) -> Document:
    """Parse a file that holds one mapping. Messages call it `source`, or else by its path."""
    source = source or str(path)
    text = _tidied(_decoded(_read_bytes(path, source), source), source)
    reader = _Reader(text, source)
    data = reader.value(reader.only_document(), ())
    if not isinstance(data, dict):
        raise _refusal(source, 1, (), f"expected lines of 'key: value', but found {shown(data)}.")
    return Document(source, data, reader.lines)


def yaml_files(folder: Path) -> dict[str, Path]:
    """A folder's YAML files by stem, less hidden files and the droppings of editors."""
    stems = dict.fromkeys(path.stem for path in _listing(folder))
    return {stem: path for stem in stems if (path := yaml_file(folder, stem))}


def yaml_file(folder: Path, stem: str) -> Path | None:
    """The folder's one YAML file with this stem, in any letter case."""
    paths = [path for path in _listing(folder) if path.stem.lower() == stem.lower()]
    if len(paths) > 1:
        raise HotdiceError(
            f"{folder}: both {paths[0].name} and {paths[1].name} have the id '{stem}'. "
            "Rename or remove one."
        )
    return paths[0] if paths else None


def _listing(folder: Path) -> list[Path]:
    try:
        paths = sorted(folder.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise HotdiceError(f"{folder}: cannot list the folder: {error.strerror}.") from None
    return [
        path
        for path in paths
        if path.suffix.lower() in SUFFIXES and path.name[0] not in ".#~" and not path.is_dir()
    ]


# From bytes to text


def _read_bytes(path: Path, source: str) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise HotdiceError(f"{source}: no such file. Check the path.") from None
    except IsADirectoryError:
        raise HotdiceError(f"{source}: this is a folder. Name a YAML file in it.") from None
    except OSError as error:
        raise HotdiceError(f"{source}: cannot read the file: {error.strerror}.") from None
    if len(raw) > MAX_BYTES:
        raise HotdiceError(f"{source}: the file is over {MAX_BYTES:,} bytes. Is it the right one?")
    return raw


def _likely_encodings(raw: bytes) -> tuple[str, ...]:
    if raw.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return ("utf-32",)
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ("utf-16",)
    if raw.startswith(codecs.BOM_UTF8):
        return ("utf-8",)
    if 0 in raw[:2]:
        return ("utf-16-be" if raw[0] == 0 else "utf-16-le",)
    return ("utf-8", "cp1252")


def _decoded(raw: bytes, source: str) -> str:
    for encoding in _likely_encodings(raw):
        try:
            return raw.decode(encoding).lstrip("\ufeff")
        except UnicodeDecodeError:
            continue
    raise HotdiceError(f"{source}: this is not text in a known encoding. Save it as UTF-8.")


def _tidied(text: str, source: str) -> str:
    """Plain line ends and spaces, and no tabs on blank lines."""
    text = re.sub(r"\r+\n|\r", "\n", text).replace("\xa0", " ").removesuffix("\x1a")
    if odd := yaml.reader.Reader.NON_PRINTABLE.search(text):
        problem = f"found the control character {odd[0]!r}. Save the file as plain UTF-8 text."
        raise _refusal(source, _line_at(text, odd.start()), (), problem)
    return re.sub(r"(?m)^ *\t[ \t]*$", "", text)


def _line_at(text: str, index: int) -> int:
    return text.count("\n", 0, index) + 1


# From text to values


class _TabLoader(yaml.BaseLoader):
    """PyYAML's parser, which takes only spaces between tokens, taught that YAML allows tabs too.

    It decides by `peek` and copies by `prefix`, so a tab that passes for a space is still kept in
    text. A tab that indents is refused, as its width is anyone's guess.
    """

    def __init__(self, text: str, source: str) -> None:
        super().__init__(text)
        self.text, self.source = text, source
        self.in_text = False

    def peek(self, index: int = 0) -> str:
        character = self.buffer[self.pointer + index]
        return " " if character == "\t" and not self.in_text else str(character)

    def _as_text(self, scan: Callable[..., Any], *arguments: object) -> Any:
        self.in_text = True
        scanned = scan(*arguments)
        self.in_text = False
        return scanned

    def scan_flow_scalar(self, style: str) -> Any:
        return self._as_text(super().scan_flow_scalar, style)

    def scan_block_scalar_indentation(self) -> Any:
        return self._as_text(super().scan_block_scalar_indentation)

    def scan_block_scalar_breaks(self, indent: int) -> Any:
        return self._as_text(super().scan_block_scalar_breaks, indent)

    def scan_to_next_token(self) -> None:
        super().scan_to_next_token()
        self._refuse_tab(up_to=self.indent)

    def scan_plain_spaces(self, indent: int, start_mark: yaml.Mark) -> Any:
        spaces = super().scan_plain_spaces(indent, start_mark)
        self._refuse_tab(up_to=self.indent)
        return spaces

    def add_indent(self, column: int) -> Any:
        """PyYAML calls this at each key and each dash outside brackets."""
        self._refuse_tab(up_to=column)
        return super().add_indent(column)

    def _refuse_tab(self, up_to: int) -> None:
        """Outside brackets, this line's indentation must be spaces up to the given column."""
        if self.flow_level or self.peek() == "\0":
            return
        tab = _LEADING_TAB.match(self.text, self.text.rfind("\n", 0, self.index) + 1)
        if tab and len(tab[1]) <= up_to:
            problem = "this line is indented with a tab, which YAML forbids. Indent with spaces."
            raise _refusal(self.source, self.line + 1, (), problem)


class _Reader(_TabLoader):
    """The parser, held to limits of size, with no guesses about types."""

    def __init__(self, text: str, source: str) -> None:
        super().__init__(text, source)
        self.lines: dict[Key, int] = {}
        self.nodes_parsed = count(1)
        self.values_made = count(1)
        self.depth = 0

    def only_document(self) -> yaml.Node:
        try:
            documents = [node for node in self._documents() if not _is_null(node)]
        except yaml.MarkedYAMLError as error:
            raise _syntax_refusal(self.source, error) from None
        except (ValueError, OverflowError):
            problem = "this is not valid YAML. Put text with a backslash in single quotes."
            raise _refusal(self.source, self.line + 1, (), problem) from None
        if not documents:
            raise HotdiceError(f"{self.source}: the file is empty. It needs lines of 'key: value'.")
        if len(documents) > 1:
            problem = "a second document starts here. Remove the '---', or use a file for each."
            raise self._refusal(documents[1], (), problem)
        return documents[0]

    def _documents(self) -> Iterator[yaml.Node]:
        while self.check_node():
            if node := self.get_node():
                yield node

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        line = event.start_mark.line + 1
        if getattr(event, "tag", None):
            problem = "YAML tags are not supported. Put text that starts with '!' in quotes."
            raise _refusal(self.source, line, (), problem)
        self._check_size(next(self.nodes_parsed), self.depth, line)
        self.depth += 1
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def value(self, node: yaml.Node, key: Key) -> Any:
        # Checked again here, because aliases can make a short file unfold without end.
        self._check_size(next(self.values_made), len(key), _line(node))
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, key)
        if isinstance(node, yaml.SequenceNode):
            return self._list(node, key)
        return None if _is_null(node) else node.value

    def _mapping(self, node: yaml.MappingNode, key: Key) -> dict[str, Any]:
        for (name, entry), (next_name, next_entry) in pairwise(node.value):
            if _is_null(entry):
                self._check_comma(name, next_name, key)
            elif _is_null(next_entry):
                self._check_comma(entry, next_name, (*key, str(name.value)))
        entries = {}
        for name, entry in node.value:
            if not isinstance(name, yaml.ScalarNode):
                problem = "a key must be a word or a number. Put text with braces in quotes."
                raise self._refusal(name, key, problem)
            word = name.value.strip()
            inner = (*key, word)
            if word == "<<":
                raise self._refusal(name, inner, "merge keys are not supported. Write them out.")
            if ":" in word and _is_null(entry):
                raise self._refusal(name, inner, "put a space after the colon.")
            if first := self.lines.get(_folded(inner)):
                problem = f"this key is repeated (first on line {first}). Keep one of them."
                raise self._refusal(name, inner, problem)
            self.lines[_folded(inner)] = _line(name)
            entries[word] = self.value(entry, inner)
        return entries

    def _list(self, node: yaml.SequenceNode, key: Key) -> list[Any]:
        for left, right in _doubtful_neighbours(node.value):
            self._check_comma(left, right, key)
        self.lines |= {_folded((*key, i)): _line(item) for i, item in enumerate(node.value)}
        return [self.value(item, (*key, i)) for i, item in enumerate(node.value)]

    def _check_comma(self, left: yaml.Node, right: yaml.Node, key: Key) -> None:
        if not (_is_plain(left) and _is_plain(right) and _touch(left, right)):
            return
        if number := _THOUSANDS.match(self.text, left.start_mark.index):
            written = number[0][:40]
            problem = (
                f"inside brackets a comma splits {written} in two. Write "
                f"{written.replace(',', '')}, or put a space after the comma if you mean two."
            )
            raise self._refusal(left, key, problem)

    def _check_size(self, values: int, depth: int, line: int) -> None:
        if depth > MAX_DEPTH:
            problem = f"values are nested more than {MAX_DEPTH} deep. Check brackets and aliases."
            raise _refusal(self.source, line, (), problem)
        if values > MAX_VALUES:
            problem = f"the file holds over {MAX_VALUES:,} values, aliases unfolded. Shorten it."
            raise _refusal(self.source, line, (), problem)

    def _refusal(self, node: yaml.Node, key: Key, problem: str) -> HotdiceError:
        return _refusal(self.source, _line(node), key, problem)


def _doubtful_neighbours(items: list[yaml.Node]) -> list[tuple[yaml.Node, yaml.Node]]:
    """The pairs of items in a list that might be two parts of one number."""
    neighbours = list(pairwise(items))
    if len(items) < 3 or not all(_touch(*pair) for pair in neighbours):
        return neighbours
    # With no space after any comma, only the numbers can tell. [50,100,150] rises as lists do, and
    # [300,100,200] is all of one size, but [2,500,7,500] keeps falling back to a short number.
    written = [item.value if _is_plain(item) else "" for item in items]
    numbers = [Decimal(text) for text in written if re.fullmatch(r"[-+]?[0-9]+(\.[0-9]+)?", text)]
    if len(numbers) == len(items) and numbers == sorted(numbers):
        return []
    return [
        pair for pair, left in zip(neighbours, written, strict=False) if len(left.lstrip("+-")) < 3
    ]


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def _is_plain(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and node.style is None


def _is_null(node: yaml.Node) -> bool:
    return _is_plain(node) and node.value.lower() in ("", "~", "null")


def _touch(left: yaml.Node, right: yaml.Node) -> bool:
    """Whether only a comma stands between two nodes."""
    return bool(right.start_mark.index == left.end_mark.index + 1)


def _folded(key: Key) -> Key:
    return tuple(str(part).lower() for part in key)


# Messages


def _refusal(source: str, line: int | None, key: Key, problem: str) -> HotdiceError:
    place = f"{source}, line {line}" if line else source
    dotted = ".".join(" ".join(str(part).split())[:40] for part in key)
    return HotdiceError(": ".join(filter(None, (place, dotted, problem))))


def _syntax_refusal(source: str, error: yaml.MarkedYAMLError) -> HotdiceError:
    context, problem = error.context or "", error.problem or ""
    mark = error.problem_mark
    if "'`'" in problem:
        fix = "Remove the backticks, such as a code fence copied from a web page."
    elif "flow" in context:
        mark, fix = error.context_mark, "Check that brackets close and that commas separate items."
    elif "quoted" in context:
        mark, fix = error.context_mark, "Close the quotes; use single ones around a backslash."
    elif "simple key" in context:
        mark, fix = error.context_mark, "Write 'key: value', with a space after the colon."
    else:
        fix = "Check the indentation and the space after each colon; quote text with symbols in it."
    line = mark.line + 1 if mark else None
    return _refusal(source, line, (), f"this is not valid YAML ({problem[:80]}). {fix}")


def _problem(error: ErrorDetails) -> str:
    context, found = error.get("ctx", {}), error["input"]
    match error["type"]:
        case "value_error":
            return str(context["error"])
        case "missing":
            return f"the key '{error['loc'][-1]}' is missing. Add it."
        case "extra_forbidden":
            return "unknown key. Check its spelling."
        case "literal_error":
            words = re.findall(r"'([^']*)'", context["expected"])
            return f"{shown(found)} is not allowed here. {suggestion(str(found), words)}"
        case "greater_than_equal":
            return f"must be at least {context['ge']:,}, but is {found}."
        case "greater_than":
            return f"must be more than {context['gt']:,}, but is {found}."
        case "less_than_equal":
            return f"must be at most {context['le']:,}, but is {found}."
        case "too_short":
            return f"has too few entries. Give at least {context['min_length']}."
        case "too_long" | "string_too_long":
            return f"is too long. The limit is {context['max_length']:,}."
        case "tuple_type" | "list_type":
            return f"expected a list, but found {shown(found)}. Write it in brackets: [a, b]."
        case "dict_type" | "model_type":
            return f"expected keys and values, but found {shown(found)}. Write {{key: value}}."
    return f"{error['msg'][0].lower()}{error['msg'][1:]}."
