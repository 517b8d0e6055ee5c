"""Batches as a table of strings."""

from collections.abc import Iterable, Sequence

import polars as pl

from lodkin.read.batch import OBJECT, QUOTED, SUBJECT, Batch
from lodkin.read.numbering import Numbers
from lodkin.read.shapes import Shape
from lodkin.values.keys import Kind

_COLUMNS = {
    "subject": pl.String,
    "predicate": pl.String,
    "object": pl.String,
    "is_literal": pl.Boolean,
    "language": pl.String,
    "datatype": pl.String,
}


def frame_of(batches: Iterable[tuple[Batch, Numbers]], shapes: Sequence[Shape]) -> pl.DataFrame:
    """Each batch comes with its triples' places in `shapes`."""
    by_shape = pl.DataFrame(
        [(one.predicate, one.kind is Kind.LITERAL, one.language, one.datatype) for one in shapes],
        {name: _COLUMNS[name] for name in ("predicate", "is_literal", "language", "datatype")},
        orient="row",
    )
    frames = (
        by_shape[numbers]
        .with_columns(subject=_values(batch, SUBJECT), object=_values(batch, OBJECT))
        .select(*_COLUMNS)
        for batch, numbers in batches
    )
    return pl.concat([pl.DataFrame(schema=_COLUMNS), *frames], rechunk=True)


def _values(batch: Batch, place: int) -> pl.Series:
    """Bare IRIs, lexical forms, and labels made of the blank nodes' keys."""
    is_iri, is_literal = batch.are(place, Kind.IRI), batch.are(place, Kind.LITERAL)
    starts, ends = batch.spans[:, place, 0] + is_iri, batch.spans[:, place, 1] - is_iri
    terms = pl.lit(batch.text).bin.slice(pl.Series(starts), pl.Series(ends - starts))
    values = pl.select(terms.cast(pl.String)).to_series()
    literals, blanks = is_literal.nonzero()[0], (~is_iri & ~is_literal).nonzero()[0]
    quoted = values[literals].str.extract(QUOTED.pattern, 0)
    values.scatter(literals, quoted.str.json_decode(pl.String))
    return values.scatter(blanks, "_:" + pl.Series(batch.keys[blanks, place]).cast(pl.String))
