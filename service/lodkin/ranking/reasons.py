"""Why datasets are similar: the coordinates that add most to their score."""

import numpy as np

from lodkin.ranking.fused import Fused
from lodkin.ranking.vectors import Vector, best, unit
from lodkin.values.kin import Reasons

_WORDS, _TERMS, _NAMESPACES, _SPACES, _TOPICS = range(5)
#: How many of each block are named.
_LIMITS = np.array([5, 2, 0, 0, 2])
#: A topic is named if it makes this much of a score. Nearly all datasets have a trace of each.
_MIN_TOPIC_PRODUCT = 0.001
_RELATED_CANDIDATES = 20
_MIN_RELATEDNESS = 0.35


def reasons(
    fused: Fused, word_vectors: np.ndarray, query: Vector, positions: np.ndarray
) -> list[Reasons]:
    """For each of the datasets at `positions`, in O(their words and terms)."""
    lexicons = fused.lexicons
    others, columns, products = fused.vectors.shared(query, positions)
    blocks = np.searchsorted(lexicons.starts, columns, side="right") - 1
    groups = others * len(_LIMITS) + blocks
    order = np.lexsort((-products, groups))
    # The entries come sorted by group, so `order` only moves each within its own.
    places = np.arange(len(groups)) - np.searchsorted(groups, groups)
    weighty = products[order] > np.where(blocks == _TOPICS, _MIN_TOPIC_PRODUCT, 0)
    named = order[(places < _LIMITS[blocks]) & weighty]
    numbers: list[int] = (columns - lexicons.starts[blocks])[named].tolist()
    ends = np.searchsorted(groups[named], np.arange(len(positions) * len(_LIMITS) + 1)).tolist()

    def chosen(other: int, block: int) -> list[int]:
        group = other * len(_LIMITS) + block
        return numbers[ends[group] : ends[group + 1]]

    found = []
    for other, position in enumerate(positions.tolist()):
        words = chosen(other, _WORDS)
        related = () if words else _related(fused, word_vectors, query, fused.vectors[position])
        found.append(
            Reasons(
                topics=tuple(chosen(other, _TOPICS)),
                words=tuple([lexicons.spellings[word] for word in words]),
                terms=tuple([lexicons.terms.names[term] for term in chosen(other, _TERMS)]),
                related=related,
            )
        )
    return found


def typical_words(
    fused: Fused, word_vectors: np.ndarray, positions: np.ndarray, limit: int
) -> list[str]:
    """The words that weigh most in some datasets, and that mean what those have in common."""
    vectors = fused.vectors
    weights = vectors.rows.combine(positions, np.ones(len(positions)), len(vectors.postings))
    used = np.flatnonzero(weights[: len(word_vectors)])
    nearness = word_vectors[used] @ unit(fused.fields[positions].mean(axis=0))
    merits = weights[used] * nearness.clip(min=0) ** 2
    words = used[best(merits, min(limit, int(np.count_nonzero(merits))))]
    return [fused.lexicons.spellings[word] for word in words.tolist()]


def _related(fused: Fused, word_vectors: np.ndarray, one: Vector, other: Vector) -> tuple[str, ...]:
    """Of the weightiest words of each, the two that are nearest in meaning."""
    ours, theirs = (
        vector.columns[
            best(vector.weights[vector.columns < len(word_vectors)], _RELATED_CANDIDATES)
        ]
        for vector in (one, other)
    )
    nearness = word_vectors[ours].astype(np.float32) @ word_vectors[theirs].astype(np.float32).T
    if nearness.max(initial=0) < _MIN_RELATEDNESS:
        return ()
    row, column = divmod(int(nearness.argmax()), len(theirs))
    return fused.lexicons.spellings[ours[row]], fused.lexicons.spellings[theirs[column]]
