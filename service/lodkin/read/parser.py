"""Parses a document into batches of triples.

N-Triples and N-Quads go straight to the scanner. pyoxigraph parses every other syntax, and
the lines that the scanner leaves, and writes them as N-Quads for the same scanner.
"""

import codecs
import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import pyoxigraph as ox

from lodkin.errors import Reason
from lodkin.read import guards
from lodkin.read.batch import SUBJECT, Batch
from lodkin.read.documents import PARSE_ERRORS, RdfDocument
from lodkin.read.files import ReadError, ReadTracker
from lodkin.read.key_sets import KeyNumbering
from lodkin.read.keys import PADDING, triple_keys
from lodkin.read.scanner import UNNAMED, Positions, scan
from lodkin.read.syntax import TRIAL_BYTES, Syntax, turtle_at
from lodkin.read.unpack import CHUNK_BYTES, after_last_line, recut
from lodkin.values.keys import Keys, Kind

_NQUADS = ox.RdfFormat.N_QUADS
#: Quads are written in groups, so that a few very long ones do not overfill a batch.
_GROUP_SIZE, _GROUPS_AT_ONCE = 16, 64


class _Turtle(NamedTuple):
    """Where a text that began as N-Quads goes on in Turtle."""

    syntax: Syntax
    start: int
    line: int


class DocumentParser:
    """Parses one document. Its `number` in the dump keeps its blank nodes apart from others'."""

    def __init__(self, name: str, number: int, tracker: ReadTracker) -> None:
        self._name = name
        self._salt = number
        self._tracker = tracker
        self._unnamed = KeyNumbering()

    def batches(self, document: RdfDocument) -> Iterator[Batch]:
        """The triples of `document`. Bad lines are noted and skipped; `ReadError` ends it."""
        if document.syntax is Syntax.NQUADS:
            return self._read_lines(document)
        return self._read_parsed(document)

    def of_quads(self, quads: Iterable[ox.Triple | ox.Quad]) -> Batch:
        """A batch of triples that are already parsed; graph names are dropped."""
        return self._of_written("".join(f"{quad} .\n" for quad in quads).encode())

    def _read_parsed(self, document: RdfDocument) -> Iterator[Batch]:
        parser, text = document.parser(self._tracker), io.BytesIO()
        try:
            while self._write_some(document, parser, text):
                if text.tell() >= CHUNK_BYTES:
                    yield self._of_written(text.getvalue())
                    text = io.BytesIO()
        except ReadError:
            yield self._of_written(text.getvalue())
            raise
        yield self._of_written(text.getvalue())

    def _write_some(
        self, document: RdfDocument, parser: Iterator[ox.Quad], text: io.BytesIO
    ) -> bool:
        """Write the next quads as N-Quads, and say whether more may come."""
        self._tracker.check_time(self._name)
        size = text.tell()
        groups = (
            islice(parser, _GROUP_SIZE) for _ in range(_GROUPS_AT_ONCE) if text.tell() < CHUNK_BYTES
        )
        try:
            ox.serialize(chain.from_iterable(groups), text, _NQUADS)
        except PARSE_ERRORS as error:
            # Turtle resumes at the next statement. XML and JSON would resume with false triples.
            if document.syntax in (Syntax.TURTLE, Syntax.N3) and isinstance(error, SyntaxError):
                self._tracker.note(document.fault(error, stops="Unexpected end" in error.msg))
                return True
            raise document.fault(error) from error
        return text.tell() > size

    def _read_lines(self, document: RdfDocument) -> Iterator[Batch]:
        limit = self._tracker.settings.max_line_bytes
        texts = recut(document.chunks, after_last_line, self._name, limit, PADDING)
        for text in texts:
            keys, spans, odd, line_count = scan(np.frombuffer(text, np.uint8), False, self._salt)
            quads, turtle = self._parse_odd_lines(document, text, odd)
            plain = np.searchsorted(spans[:, SUBJECT, 0], turtle.start) if turtle else len(keys)
            yield self._batch(text, keys[:plain], spans[:plain])
            if quads:
                yield self.of_quads(quads)
            skipped = document.skipped_lines + (turtle.line if turtle else line_count)
            document = replace(document, skipped_lines=skipped)
            if turtle:
                rest = (part.removesuffix(PADDING) for part in chain([text[turtle.start :]], texts))
                yield from self._read_parsed(replace(document, syntax=turtle.syntax, chunks=rest))
                return

    def _parse_odd_lines(
        self, document: RdfDocument, text: bytes, odd: Positions
    ) -> tuple[list[ox.Quad], _Turtle | None]:
        """The quads of the lines that the scanner left, up to any at which Turtle starts."""
        places = odd.tolist()
        lines = [text[start:end].removeprefix(codecs.BOM_UTF8) for start, end, _ in places]
        if (quads := self._parse_if_tidy(b"\n".join(lines))) is not None:
            return quads, None
        quads = []
        for line, (start, _, number) in zip(lines, places, strict=True):
            self._tracker.check_time(self._name)
            if (tidy := self._parse_if_tidy(line)) is not None:
                quads += tidy
            elif syntax := turtle_at(text[start : start + TRIAL_BYTES + 1], self._name):
                return quads, _Turtle(syntax, start, number)
            else:
                quads += self._parse_leniently(document, line, number)
        return quads, None

    def _parse_if_tidy(self, lines: bytes) -> list[ox.Quad] | None:
        if guards.TRIPLE_TERM in lines:
            depth = max(line.count(guards.TRIPLE_TERM) for line in lines.splitlines())
            guards.check_depth(depth, self._name, self._tracker.settings)
        try:
            return list(ox.parse(lines, _NQUADS))
        except PARSE_ERRORS:
            return None

    def _parse_leniently(self, document: RdfDocument, line: bytes, number: int) -> list[ox.Quad]:
        try:
            return list(ox.parse(line, _NQUADS, lenient=True))
        except PARSE_ERRORS as error:
            self._tracker.note(document.fault(error, number + 1, stops=False))
            return []

    def _of_written(self, written: bytes) -> Batch:
        text = written + PADDING
        keys, spans, odd, _ = scan(np.frombuffer(text, np.uint8), True, self._salt)
        for _ in range(len(odd)):
            cause = "a triple has an IRI or a language tag too broken to be read"
            self._tracker.note(ReadError(Reason.MALFORMED, self._name, cause, stops=False))
        return self._batch(text, keys, spans)

    def _batch(self, text: bytes, keys: Keys, spans: Positions) -> Batch:
        """A parser labels anonymous nodes at random; number them, so that every read agrees."""
        is_unnamed = keys & UNNAMED == UNNAMED
        if is_unnamed.any():
            numbers, _ = self._unnamed.number(keys[is_unnamed])
            names = np.full((len(numbers), 3), self._salt, np.uint64)
            names[:, 0] = numbers
            keys[is_unnamed] = triple_keys(names) & ~UNNAMED | np.uint64(Kind.BLANK)
        return Batch(text, keys, spans)
