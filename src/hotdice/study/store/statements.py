"""Which SQL a user may run: what reads, and what lasts only as long as the connection.

DuckDB itself refuses to change a database that is open read-only, but it will still write other
files, and attach the same one again. A statement's type does not tell: a SELECT can hold a COPY.
"""

import re
from itertools import pairwise

import duckdb

from hotdice.errors import HotdiceError

# These patterns see a statement's tokens in lower case, with spaces only between them.
_EXPLAIN = re.compile(r"explain( analy[sz]e)?( verbose)?( \( (?!select |from )[^()]*\))? ")
_ALLOWED = re.compile(
    r"""(
        \( | select | from | with | values | table | (un)?pivot | pivot_wider | pivot_longer
        | show | describe | desc | summarize | call
        | pragma\ (show\w* | \w+_info | database_(list|size) | version | functions | collations)
        | (re)?set\ (variable | threads | memory_limit | timezone | default_(null_)?order)
        | attach\ [^(]*\((\ type\ \w+\ ,)?\ read_only(\ true)?(\ ,\ type\ \w+)?\ \)
        # On anything but a temporary object, DuckDB refuses these.
        | insert | update | delete
        | (create(\ or\ replace)?(\ temp|\ temporary)? | drop)\ (table|view|macro|function|type)
    )(\ |$)""",
    re.VERBOSE,
)
# Table functions that write files, change the session, or run SQL that is hidden in a string.
_ACTING_FUNCTION = re.compile(
    r"(force_)?checkpoint|(en|dis)able_(logging|profiling)|truncate_duckdb_logs"
    r"|\w+_external_resource(_type)?|\w+_grammar_extension|query|json_execute_serialized_sql"
)


def read_only(connection: duckdb.DuckDBPyConnection, query: str) -> str:
    """The query as it is to be run, provided that none of its statements can write."""
    statements = [statement.query for statement in connection.extract_statements(query)]
    return "\n;".join(map(_checked, statements))


def texts_in(query: str) -> list[str]:
    """Its strings and quoted names, any of which DuckDB may take for a file."""
    quoted = (token for token in _tokens(query) if token[:1] in ("'", '"'))
    return [token[1:-1].replace(token[0] * 2, token[0]) for token in quoted]


def _checked(statement: str) -> str:
    tokens = _tokens(statement)
    words = ["".join(token.lower().split()) for token in tokens]
    if words[0] == "attach" and "(" not in words:
        return _checked(" ".join([*tokens, "(READ_ONLY)"]))
    text = " ".join(words)
    if explain := _EXPLAIN.match(text):
        text = text[explain.end() :]
    if "copy" in words and "to" in words[words.index("copy") :]:
        raise _refusal("COPY", "To save rows, use `hotdice sql --csv` or a frame's `write_csv`.")
    if not _ALLOWED.match(text):
        raise _refusal(f"this {text.split()[0].upper()} statement")
    for word, following in pairwise(words):
        if following == "(" and _ACTING_FUNCTION.fullmatch(name := word.strip("\"'")):
            raise _refusal(f"{name}()")
    return statement


def _tokens(statement: str) -> list[str]:
    """As DuckDB splits it, less comments and the closing semicolon."""
    found, encoded = duckdb.tokenize(statement), statement.encode()
    ends = [start for start, _ in found[1:]] + [len(encoded)]
    tokens = (
        encoded[start:end].decode().strip()
        for (start, kind), end in zip(found, ends, strict=True)
        if kind != duckdb.token_type.comment
    )
    return [token for token in tokens if token != ";"]


def _refusal(what: str, fix: str = "Use a query such as SELECT.") -> HotdiceError:
    return HotdiceError(f"the query failed: queries are read-only, so {what} is refused. {fix}")
