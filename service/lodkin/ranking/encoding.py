"""From datasets to the default ranking's vectors. Indexed and new datasets take the same steps."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from lodkin.ranking.fused import Fused, Lexicons
from lodkin.ranking.lexicon import Lexicon
from lodkin.ranking.meaning import Embed, Space, fit_space, parts_of
from lodkin.ranking.traits import Traits, stem, stemmed, traits_of
from lodkin.ranking.vectors import Vector, Vectors, best, on_grid, stacked
from lodkin.settings.ranking import RankingSettings
from lodkin.values.base import Progress, no_progress
from lodkin.values.dataset import Dataset
from lodkin.values.rows import Row
from lodkin.values.strings import Strings
from lodkin.values.topics import TopicModel

#: The parts' shares of a score.
_FIELD, _MEANING, _PARTICULARS = 0.6, 0.27, 0.13
#: The shares of words, terms, namespaces and topics in the particulars.
_BLOCKS = (0.75, 0.08, 0.1, 0.07)
#: Added for datasets whose resources lie in one URI space, as the parts of one dataset do.
_SAME_SPACE = 0.25

_NEIGHBOURS = 30
#: Likeness is the score by meaning and particulars alone. Neighbours pull by it, beyond chance.
_PULL, _CHANCE = 2.0, 0.05
#: They do not pull at all unless the likest is more than a stranger, and fully if it is kin.
_STRANGER, _KIN = 0.1, 0.45
#: Near-copies share one vote, or a publisher's series would pull all fields around it.
_NEAR_COPY = 0.6
_SELF = 0.98


def fit_fused(
    datasets: Sequence[Dataset],
    topics: TopicModel,
    embed: Embed | None,
    settings: RankingSettings,
    progress: Progress = no_progress,
) -> tuple[Fused, Space]:
    """`topics` has a row of shares for each dataset. With no `embed`, words alone give meaning."""
    from lodkin.ranking.neighbours import nearest  # SciPy, which a query does without.

    traits = [traits_of(dataset) for dataset in datasets]
    lexicons = _lexicons(traits)
    words = stacked([lexicons.words.row(stemmed(each.words)) for each in traits])
    spellings = list(lexicons.spellings)
    space, parts = fit_space(traits, words, lexicons.words, spellings, embed, settings.seed)
    width = parts.shape[2]
    dense = np.empty((len(traits), 2 * width), np.float32)
    meanings, particulars = dense[:, :width], []
    for at, each in enumerate(traits):
        meanings[at] = _meaning(space, each, parts[at])
        particulars.append(_particulars(lexicons, each, words[at], topics.shares[at]))
    rows = stacked(particulars)
    del traits, parts, particulars
    postings = rows.transposed(lexicons.starts[-1] + len(topics.names))
    direct = Vectors(meanings, rows, postings)
    neighbours, products = nearest(direct, _NEIGHBOURS, settings, "Finding fields", progress)
    copies = np.maximum((products > _NEAR_COPY * (1 - _FIELD)).sum(axis=1), 1)
    pulls = [_pulls(row, copies[near]) for near, row in zip(neighbours, products, strict=True)]
    surroundings = np.empty(meanings.shape, np.float16)
    for at, meaning in enumerate(meanings):
        surroundings[at] = _pulled(meaning, pulls[at], meanings[neighbours[at]])
    for at, meaning in enumerate(meanings):
        dense[at, width:] = _field(meaning, pulls[at], surroundings[neighbours[at]])
    return Fused(lexicons, Vectors(dense, rows, postings), surroundings, copies), space


def encode(
    fused: Fused, space: Space, dataset: Dataset, shares: Row, embed: Embed | None
) -> Vector:
    """The vector of any dataset, with its topic `shares`. Nothing is trained or changed."""
    traits, lexicon = traits_of(dataset), fused.lexicons.words
    words = stacked([lexicon.row(stemmed(traits.words))])
    parts = parts_of([traits], words, lexicon, space.word_vectors, embed)
    meaning = _meaning(space, traits, parts[0])
    particulars = _particulars(fused.lexicons, traits, words[0], shares)
    products = fused.vectors.dot(Vector(meaning, *particulars))
    neighbours = best(products, _NEIGHBOURS)
    pulls = _pulls(products[neighbours], fused.copies[neighbours])
    field = _field(meaning, pulls, fused.surroundings[neighbours])
    return Vector(np.concatenate([meaning, field]), *particulars)


def _lexicons(traits: Sequence[Traits]) -> Lexicons:
    words = Lexicon.of(stemmed(each.words) for each in traits)
    users = Counter(word for each in traits for word in each.words)
    commonest = {stem(word): word for word in sorted(users, key=lambda word: (users[word], word))}
    return Lexicons(
        words=words,
        terms=Lexicon.of(each.terms for each in traits),
        namespaces=Lexicon.of(each.namespaces for each in traits),
        spaces=Lexicon.of(each.spaces for each in traits),
        spellings=Strings.of(commonest[name] for name in words.names),
    )


def _meaning(space: Space, traits: Traits, parts: np.ndarray) -> np.ndarray:
    return on_grid(math.sqrt(_MEANING) * space.meaning(traits, parts))


def _particulars(lexicons: Lexicons, traits: Traits, words: Row, shares: Row) -> Row:
    """The blocks that a dataset has share the weight of those that it lacks."""
    order = np.argsort(shares[0])
    blocks = (
        words,
        lexicons.terms.row(dict.fromkeys(traits.terms, 1)),
        lexicons.namespaces.row(dict.fromkeys(traits.namespaces, 1)),
        _spaces(lexicons.spaces, traits),
        (shares[0][order], shares[1][order] / (np.linalg.norm(shares[1]) or 1)),
    )
    present = [bool(traits.words), bool(traits.terms), bool(traits.namespaces), len(order) > 0]
    *schema, topics = np.multiply(_BLOCKS, _PARTICULARS / (np.dot(_BLOCKS, present) or 1))
    scales = np.sqrt([*schema, _SAME_SPACE, topics])
    columns = [block[0] + start for block, start in zip(blocks, lexicons.starts, strict=True)]
    weights = [block[1] * scale for block, scale in zip(blocks, scales, strict=True)]
    return np.concatenate(columns).astype(np.int32), on_grid(np.concatenate(weights))


def _spaces(lexicon: Lexicon, traits: Traits) -> Row:
    """A space that many datasets lie in is a host's and not one dataset's, and counts less."""
    columns, weights = lexicon.row(dict.fromkeys(traits.spaces, 1))
    return columns, weights * np.sqrt(lexicon.rarities[columns] / (lexicon.rarities[-1] or 1))


def _pulls(products: np.ndarray, copies: np.ndarray) -> np.ndarray:
    """How hard each neighbour pulls. A dataset with no kin stays where it is, far from all."""
    likeness = products / (1 - _FIELD)
    trust = np.interp(likeness[likeness < _SELF].max(initial=0), (_STRANGER, _KIN), (0, 1)) ** 2
    return np.asarray(_PULL * trust * np.maximum(likeness - _CHANCE, 0) / copies, np.float32)


def _pulled(meaning: np.ndarray, pulls: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """It keeps its length, so a dataset that says little comes near nobody."""
    moved = meaning + pulls @ neighbours
    return np.asarray(moved * np.linalg.norm(meaning) / (np.linalg.norm(moved) or 1))


def _field(meaning: np.ndarray, pulls: np.ndarray, surroundings: np.ndarray) -> np.ndarray:
    return on_grid(math.sqrt(_FIELD / _MEANING) * _pulled(meaning, pulls, surroundings))
