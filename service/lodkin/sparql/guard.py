"""Refuses SERVICE before a query runs, and words syntax errors.

Oxigraph cannot switch SERVICE off, and no pattern can tell the keyword from the same letters in
a string, a comment, an IRI or a name. So its own parser is the judge.
"""

import os
import re

import pyoxigraph as ox

from lodkin.namespaces import PREFIXES
from lodkin.sparql.request import READ_ONLY, QueryError

_SERVICE = re.compile("service", re.IGNORECASE | re.ASCII)
#: No keyword, number or escape sequence is made of these.
_NEUTRAL_LETTERS = "ghjkmpqvwxyz"
_POSITION = re.compile(r"error at (\d+):(\d+): (.*)", re.DOTALL)
_LINE_END = re.compile(r"\r\n?|\n")
_PROLOGUE = r"(?:\s|#[^\r\n]*+|(?:PREFIX[^<]*+|BASE\s*+)<[^>]*+>)*+"
_UPDATE = re.compile(
    _PROLOGUE + r"(?:INSERT|DELETE|WITH|LOAD|CLEAR|DROP|CREATE|ADD|MOVE|COPY)\b", re.IGNORECASE
)


def refuse_service(text: str, base_iri: str) -> None:
    """Raise `QueryError` unless the query is sure to call no other endpoint.

    Each "service" is renamed to a random word in the same pattern of cases. Strings, IRIs and
    names do not mind, so the query still parses unless one of them was the keyword.
    """
    if not _SERVICE.search(text):
        return
    word = _word_not_in(text.lower())

    def rename(match: re.Match[str]) -> str:
        pairs = zip(match[0], word, strict=True)
        return "".join(new.upper() if old.isupper() else new for old, new in pairs)

    if _parse_error(_SERVICE.sub(rename, text), base_iri):
        if error := _parse_error(text, base_iri):
            raise syntax_error(text, error)
        raise QueryError(
            403, "SERVICE is refused here: run the query in your own engine, and call us from there"
        )


def syntax_error(text: str, error: SyntaxError) -> QueryError:
    """One line that gives the position of the error, and what stands there."""
    if _UPDATE.match(text):
        return QueryError(403, READ_ONLY)
    if not text.strip():
        return QueryError(400, "The query is empty")
    found = _POSITION.fullmatch(error.msg)
    if not found:
        return QueryError(400, f"Syntax error: {error.msg}")
    # Oxigraph counts only line feeds, though a lone CR ends a line too.
    start = sum(len(each) + 1 for each in text.split("\n")[: int(found[1]) - 1])
    before = _LINE_END.split(text[: start + int(found[2]) - 1])
    line, column = len(before), len(before[-1]) + 1
    near = _LINE_END.split(text)[line - 1][max(column - 25, 0) : column + 10].strip()
    place = f"Syntax error at line {line}, column {column}, near {near!r}"
    return QueryError(400, place + _cause(found[3]))


def _cause(expectation: str) -> str:
    """What is of use in the parser's list of all that could come next.

    >>> _cause('expected one of "$", Prefix not found, [_]'), _cause('expected one of ".", "}"')
    (': Prefix not found', ': expected ".", "}"')

    It tries keywords on any text, so those that it names say little.

    >>> _cause("expected one of LATERAL, SERVICE, [_]")
    ''
    """
    items = re.sub(r"^expected (one of )?", "", expectation).split(", ")
    if remarks := [item for item in items if re.match("[A-Z][A-Za-z]* [A-Za-z]", item)]:
        return ": " + "; ".join(remarks)
    symbols = [item for item in items if item.startswith('"')]
    return f": expected {', '.join(symbols)}" if symbols else ""


def _word_not_in(text: str) -> str:
    import secrets  # Slow to load, and few queries need it.

    while True:
        word = "".join(secrets.choice(_NEUTRAL_LETTERS) for _ in "service")
        if word not in text:
            return word


def _parse_error(text: str, base_iri: str) -> SyntaxError | None:
    """Parse without running: a value for a variable that the query lacks stops it in between."""
    absent = ox.Variable("v" + os.urandom(32).hex())
    try:
        ox.Store().query(
            text, base_iri=base_iri, prefixes=PREFIXES, substitutions={absent: ox.Literal(0)}
        )
    except SyntaxError as error:
        return error
    except RuntimeError:
        pass
    return None
