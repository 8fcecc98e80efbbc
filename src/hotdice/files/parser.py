"""From YAML text to dicts, lists, text and None."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import count, pairwise
from typing import Any

import yaml

from hotdice.errors import HotdiceError
from hotdice.files.messages import Key, folded, refusal, syntax_refusal

MAX_VALUES = 20_000
MAX_DEPTH = 20

_LEADING_TAB = re.compile(r"( *)\t[ \t]*[^\s#]")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?(?![\w.])")


def parse(text: str, source: str) -> tuple[Any, dict[Key, int]]:
    """The one document, and the line of each key in it."""
    reader = _Reader(text, source)
    return reader.value(reader.only_document(), ()), reader.lines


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
            raise refusal(self.source, self.line + 1, (), problem)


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
            raise syntax_refusal(self.source, error) from None
        except (ValueError, OverflowError):
            problem = "this is not valid YAML. Put text with a backslash in single quotes."
            raise refusal(self.source, self.line + 1, (), problem) from None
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
            raise refusal(self.source, line, (), problem)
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
            if first := self.lines.get(folded(inner)):
                problem = f"this key is repeated (first on line {first}). Keep one of them."
                raise self._refusal(name, inner, problem)
            self.lines[folded(inner)] = _line(name)
            entries[word] = self.value(entry, inner)
        return entries

    def _list(self, node: yaml.SequenceNode, key: Key) -> list[Any]:
        for left, right in _doubtful_neighbours(node.value):
            self._check_comma(left, right, key)
        self.lines |= {folded((*key, i)): _line(item) for i, item in enumerate(node.value)}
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
            raise refusal(self.source, line, (), problem)
        if values > MAX_VALUES:
            problem = f"the file holds over {MAX_VALUES:,} values, aliases unfolded. Shorten it."
            raise refusal(self.source, line, (), problem)

    def _refusal(self, node: yaml.Node, key: Key, problem: str) -> HotdiceError:
        return refusal(self.source, _line(node), key, problem)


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
