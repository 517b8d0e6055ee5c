"""What the pages ask of a whole snapshot. Each answer is worked out once, when first needed."""

from itertools import chain
from pathlib import Path
from typing import cast

import numpy as np
import pyoxigraph as ox
from numpy.typing import NDArray

from lodkin.publish import paths
from lodkin.values.csr import CsrMatrix
from lodkin.web.context import current_context, per_snapshot
from lodkin.web.pages.node import Node, node_at, term

Positions = NDArray[np.intp]

QUERIES = Path(__file__).with_name("queries")


def select(name: str, **bindings: ox.NamedNode) -> list[ox.QuerySolution]:
    """Run one of our own queries."""
    solutions = current_context().graph.query(
        (QUERIES / f"{name}.rq").read_text(encoding="utf-8"),
        substitutions={ox.Variable(name): value for name, value in bindings.items()},
    )
    return list(cast(ox.QuerySolutions, solutions))


@per_snapshot
def value_counts(predicate: str) -> dict[str, int]:
    """The commonest values of a property, with the number of resources that have each."""
    rows = select("value_counts", property=term(predicate))
    return {row["value"].value: int(row["count"].value) for row in rows}


@per_snapshot
def subjects_with(predicate: str, value: str = "") -> list[str]:
    """The IRIs of the resources that have a property, or that value of it, in order."""
    return current_context().facets.having(predicate, value)


@per_snapshot
def position_by_iri() -> dict[str, int]:
    """Where each listed dataset is in the model's arrays."""
    stem = current_context().base_url + paths.dataset("")
    return {stem + slug: position for position, slug in enumerate(current_context().index.slugs)}


def positions_of(iris: list[str]) -> Positions:
    """The positions in the model's arrays of those of our IRIs that name a listed dataset."""
    known = position_by_iri()
    return np.array([known[iri] for iri in iris if iri in known], dtype=np.intp)


def dataset_at(position: int) -> Node:
    """The dataset at a position in the model's arrays, or the union at one beyond them."""
    return node_at(paths.dataset(current_context().index.searcher.slugs[position]))


@per_snapshot
def most_linked() -> Positions:
    """The datasets that others link to, the most linked first."""
    return positions_of(list(value_counts("lk:linksTo")))


@per_snapshot
def by_prominence() -> Positions:
    """Every listed dataset: those that most others link to, the rest by slug, and stubs last."""
    rest = np.delete(np.arange(len(current_context().index.slugs)), most_linked())
    ranked = np.concatenate([most_linked(), rest])
    return ranked[np.argsort(current_context().index.model.curation.stubs[ranked], kind="stable")]


@per_snapshot
def in_topic(number: int) -> tuple[Positions, NDArray[np.float32]]:
    """The datasets in the topic with this lasting number, and their shares, heaviest first."""
    numbers = current_context().index.topics.identity.numbers
    positions, weights = _shares_by_topic()[numbers.index(number)]
    order = np.argsort(-weights, kind="stable")
    return positions[order], weights[order]


@per_snapshot
def _shares_by_topic() -> CsrMatrix:
    topics = current_context().index.topics
    return topics.shares.transposed(len(topics.names))


def title_at(position: int, languages: tuple[str, ...]) -> str:
    """A dataset's title for a reader of `languages`. The model's spares the store."""
    translated = dataset_at(position).title(languages) if languages else None
    return translated or current_context().index.model.titles[position]


def titled(title: str) -> list[str]:
    """The slugs of the listed datasets and unions with this title, in any case and spacing."""
    index, words = current_context().index, title.casefold().split()
    slugs = index.searcher.slugs
    unions = (dataset_at(at)["dcterms:title"] for at in range(len(index.slugs), len(slugs)))
    return [
        slug
        for slug, each in zip(slugs, chain(index.model.titles, unions), strict=True)
        if words and words[0] in (folded := each.casefold()) and folded.split() == words
    ]
