"""rdflib's parse tree of a query, with its terms as pyoxigraph's and its triples' places."""

import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any
from urllib.parse import urljoin

import pyoxigraph as ox
import pyparsing
import rdflib
from rdflib.plugins.sparql import parser
from rdflib.plugins.sparql.parserutils import CompValue

from lodkin.errors import UsageError
from lodkin.namespaces import PREFIXES

Term = ox.NamedNode | ox.Literal | ox.Variable

_SCHEME = re.compile(r"[A-Za-z][\w+.-]*:")
#: A line end that is a lone CR; or else an IRI, a comment, an escape or a string, in which alone
#: a CR may be data.
_CR_OR_TOKEN = re.compile(
    r"""\r(?!\n)|<[^<>\s"]*+>|#[^\r\n]*+|\\.|("{3}|'{3}|"|')(?:\\.|[^\\])*?(?:\1|\Z)""", re.DOTALL
)
#: pyparsing's grammars are not made for threads.
_PARSING = threading.Lock()
_ours = threading.local()


@dataclass(frozen=True)
class PropertyPath:
    """One of the operators `| / ^ * + ? !` with its operands. A `None` is a negated inverse."""

    operator: str
    parts: "tuple[PropertyPath | ox.NamedNode | None, ...]"


def _append_start(text: str, start: int, tokens: Any) -> None:
    if getattr(_ours, "parsing", False):  # Other users of rdflib get the tree that they expect.
        tokens.append(start)


parser.TriplesSameSubjectPath.add_parse_action(_append_start)


class ParsedQuery:
    """A query as rdflib parses it.

    In `tree`, each subject's triples end with where they start. Our prefixes are known.
    """

    def __init__(self, text: str) -> None:
        text = _with_line_feeds(text.removeprefix("\ufeff"))
        try:
            self.text: str = parser.expandUnicodeEscapes(text)
            prologue, self.tree = _parse(self.text)
        except pyparsing.ParseBaseException as error:
            raise UsageError(_syntax_error(self.text, error)) from None
        except ValueError as error:
            raise UsageError(f"Syntax error: {error}") from None
        except RecursionError:
            raise UsageError("The query is too long or too deeply nested to parse") from None
        self._base = ""
        #: Those that the query declares, and ours that it uses without.
        self.prefixes: dict[str, str] = {}
        self.implied: dict[str, str] = {}
        for declaration in prologue:
            if declaration.name == "Base":
                self._base = self._absolute(declaration.iri)
            else:
                self.prefixes[declaration.prefix or ""] = self._absolute(declaration.iri)
        for node in descendants(self.tree):
            if node.name == "pname" and (prefix := node.prefix or "") not in self.prefixes:
                if prefix not in PREFIXES:
                    raise UsageError(f"The query does not declare the prefix {prefix}:")
                self.implied[prefix] = PREFIXES[prefix]
        names = (ox.Variable(name) for n in count(1) if (name := f"_{n}") not in self.text)
        self._unused, self._blanks = names, dict[rdflib.BNode, ox.Variable]()
        #: The variables that stand for blank nodes and for the steps of paths.
        self.hidden: set[ox.Variable] = set()

    def end_of(self, start: int) -> int:
        """Where the triples of the subject at `start` end in the text."""
        with _PARSING:
            return parser.TriplesSameSubjectPath.try_parse(self.text, start)

    def fresh(self) -> ox.Variable:
        """A variable that the query does not have."""
        self.hidden.add(variable := next(self._unused))
        return variable

    def term(self, node: Any) -> Term:
        """A term of the tree. A blank node is a variable."""
        try:
            match node:
                case rdflib.Variable():
                    return ox.Variable(str(node))
                case rdflib.BNode():
                    return self._blanks.get(node) or self._blanks.setdefault(node, self.fresh())
                case rdflib.Literal():
                    datatype = None if node.datatype is None else self._iri(node.datatype)
                    return ox.Literal(str(node), datatype=datatype)
                case CompValue(name="literal") if node.lang:
                    return ox.Literal(str(node.string), language=str(node.lang))
                case CompValue(name="literal"):
                    datatype = None if node.datatype is None else self._iri(node.datatype)
                    return ox.Literal(str(node.string), datatype=datatype)
            return self._iri(node)
        except ValueError as error:
            raise UsageError(f"The query has an invalid term: {error}") from None

    def verb(self, node: Any) -> Any:
        """The `Term` or the `PropertyPath` in a predicate's place."""
        name = node.name if isinstance(node, CompValue) else ""
        if name in ("PathAlternative", "PathSequence"):
            parts = tuple(map(self.verb, node.part))
            operator = "|" if name == "PathAlternative" else "/"
            return parts[0] if len(parts) == 1 else PropertyPath(operator, parts)
        if name == "PathNegatedPropertySet":
            return PropertyPath("!", tuple(map(self.verb, node.part or ())))
        if name in ("PathElt", "PathEltOrInverse"):
            part = self.verb(node.part[0] if isinstance(node.part, _LISTS) else node.part)
            operator = "^" if name == "PathEltOrInverse" else node.mod
            return PropertyPath(operator, (part,)) if operator else part
        return None if name == "InversePath" else self.term(node)

    def spelt(self, term: Term | PropertyPath | None) -> str:
        """A term or a path as the query may spell it, with its prefixes."""
        if isinstance(term, PropertyPath):
            parts = [self.spelt(part) for part in term.parts]
            if term.operator in "|/!":
                joined = ("/" if term.operator == "/" else "|").join(parts)
                return f"!({joined})" if term.operator == "!" else f"({joined})"
            is_bare = isinstance(term.parts[0], ox.NamedNode) or parts[0].startswith("(")
            operand = (
                parts[0] if is_bare and not parts[0].endswith(tuple("*+?")) else f"({parts[0]})"
            )
            return f"^{operand}" if term.operator == "^" else operand + term.operator
        if isinstance(term, ox.NamedNode):
            for prefix, space in (self.prefixes | self.implied).items():
                local = term.value.removeprefix(space)
                if local != term.value and re.fullmatch(r"\w([\w-]*\w)?", local, re.ASCII):
                    return f"{prefix}:{local}"
        return "^…" if term is None else str(term)

    def _iri(self, node: Any) -> ox.NamedNode:
        if not isinstance(node, CompValue):
            return ox.NamedNode(self._absolute(node))
        space = (self.prefixes | self.implied)[node.prefix or ""]
        return ox.NamedNode(space + (node.localname or "").replace("\\", ""))

    def _absolute(self, iri: str) -> str:
        if _SCHEME.match(iri := str(iri)):
            return iri
        if not self._base:
            raise UsageError(f"The query has the relative IRI <{iri}>, and no BASE")
        return urljoin(self._base, iri) + "#" * iri.endswith("#")


_LISTS = (list, pyparsing.ParseResults)


def descendants(node: Any, *, stop: tuple[str, ...] = ()) -> Iterator[CompValue]:
    """The nodes of a tree, but for those below one whose name is in `stop`."""
    if isinstance(node, CompValue):
        yield node
        node = [] if node.name in stop else list(dict.values(node))
    if isinstance(node, _LISTS):
        for child in node:
            yield from descendants(child, stop=stop)


def _with_line_feeds(text: str) -> str:
    """SPARQL also ends a line at a lone CR, where rdflib would go on with a comment."""
    return _CR_OR_TOKEN.sub(lambda found: "\n" if found[0] == "\r" else found[0], text)


def _parse(text: str) -> pyparsing.ParseResults:
    with _PARSING:
        _ours.parsing = True
        try:
            return _QUERY.parse_string(text, parse_all=True)
        finally:
            _ours.parsing = False


#: With tabs expanded, as is pyparsing's default, places would shift and strings change.
_QUERY = parser.Query.copy().parse_with_tabs()


def _syntax_error(text: str, error: pyparsing.ParseBaseException) -> str:
    if not text.strip():
        return "The query is empty"
    near = text[error.loc : error.loc + 30].partition("\n")[0]
    return (
        "Neither an absolute IRI nor a SPARQL query: "
        f"syntax error at or after line {error.lineno}, column {error.column}, near {near!r}"
    )
