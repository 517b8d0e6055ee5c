"""A dataset's meaning: one dense vector, in which prose, schema and labels fill in for each other.

They are summed in one space, not compared each with its like, so a dataset that has only a
description can be near one that has only a schema.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lodkin.ranking.lexicon import Lexicon
from lodkin.ranking.traits import Traits, stem
from lodkin.ranking.vectors import unit
from lodkin.values.rows import Rows

#: Gives a vector of length 1 for each text.
Embed = Callable[[Sequence[str]], np.ndarray]

_PROSE, _SCHEMA, _WORDS, _CONCEPTS, _NAMES, _FILE_NAME = 2.0, 1.5, 1.0, 3.0, 1.0, 0.4
#: Prose or a schema of fewer words weighs that much less.
_PROSE_WORDS, _SCHEMA_WORDS = 6, 40
#: The model reads no further than this.
_MAX_TEXT_CHARACTERS = 1000
_LABELS = 30

#: What is said of any dataset, whatever it is about: its form, its time, its place and its fields.
#: Every vector is made orthogonal to these, which keeps like subjects together across publishers.
_BOILERPLATE = (
    *("data", "dataset", "database", "metadata", "information", "list", "table", "report"),
    *("linked data", "open data", "semantic web", "rdf", "triples", "ontology", "vocabulary"),
    *("sparql endpoint", "download dump", "license", "updated"),
    *("2012", "2016", "fiscal year 2014", "january", "october", "monthly", "annual"),
    *("date", "year", "city", "county", "state", "country", "address", "zip code"),
    *("location", "latitude longitude"),
    *("number of", "total", "count", "percent", "name", "identifier", "code", "type"),
    *("description", "statistics", "department", "phone"),
)
#: With this many datasets, half of what they have in common is taken out too.
_CENTRING_DATASETS = 10
_LATENT_DIMENSIONS = 128
#: A shorter vector is mostly noise, and is not stretched to full length.
_MIN_LENGTH = 0.6


@dataclass(frozen=True)
class Space:
    """What a catalogue fixes about meanings."""

    #: A vector for each word of the lexicon.
    word_vectors: np.ndarray
    #: Orthonormal rows.
    boilerplate: np.ndarray
    #: For prose, schema, labels and words, the direction that the catalogue has in common.
    centres: np.ndarray

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        return cls(*(arrays[f"space_{part}"] for part in cls.__dataclass_fields__))

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {f"space_{part}": array for part, array in vars(self).items()}

    def meaning(self, traits: Traits, parts: np.ndarray) -> np.ndarray:
        """The weighted sum of a dataset's `parts`; zeros if it has none."""
        parts = unit(parts.astype(np.float32), 1)
        parts -= (parts * self.centres).sum(axis=1, keepdims=True) * self.centres
        parts -= parts @ self.boilerplate.T @ self.boilerplate
        prose = _PROSE * min(1, (traits.prose.count(" ") + 1) / _PROSE_WORDS)
        schema = _SCHEMA * min(1, len(traits.schema_terms) / _SCHEMA_WORDS)
        if traits.is_bare:
            prose, schema = min(prose, _FILE_NAME), _SCHEMA
        labels = _CONCEPTS if traits.is_thesaurus else _NAMES
        return unit(np.array([prose, schema, labels, _WORDS]) @ unit(parts, _MIN_LENGTH), 1)


def parts_of(
    traits: Sequence[Traits],
    words: Rows,
    lexicon: Lexicon,
    vectors: np.ndarray,
    embed: Embed | None,
) -> np.ndarray:
    """For each dataset, the vectors of its prose, schema, labels and words; zeros for a lack."""
    parts = np.zeros((len(traits), 4, vectors.shape[1]), np.float16)
    for dataset in range(len(traits)):
        columns, weights = words[dataset]
        parts[dataset, 3] = weights @ vectors[columns]
    if embed:
        texts = {
            (dataset, part): text[:_MAX_TEXT_CHARACTERS]
            for dataset, each in enumerate(traits)
            for part, text in enumerate([each.prose, _schema(each, lexicon), _labels(each)])
            if text
        }
        for place, vector in zip(texts, embed(list(texts.values())), strict=True):
            parts[place] = vector
    return parts


def fit_space(
    traits: Sequence[Traits],
    words: Rows,
    lexicon: Lexicon,
    spellings: Sequence[str],
    embed: Embed | None,
    seed: int,
) -> tuple[Space, np.ndarray]:
    """The space of a catalogue, and the parts of its datasets."""
    if embed:
        vectors = _embedded_words(words, spellings, embed)
        boilerplate = np.linalg.qr(embed(_BOILERPLATE).astype(np.float32).T).Q.T
    else:
        vectors = _latent_words(words, len(lexicon), seed)
        boilerplate = np.zeros((0, vectors.shape[1]), np.float32)
    parts = parts_of(traits, words, lexicon, vectors, embed)
    holders = parts.any(axis=2).sum(axis=0)[:, None]
    share = np.sqrt(holders / (holders + _CENTRING_DATASETS))
    centres = unit(parts.sum(axis=0, dtype=np.float64)) * share
    return Space(vectors, boilerplate, centres.astype(np.float32)), parts


def _embedded_words(words: Rows, spellings: Sequence[str], embed: Embed) -> np.ndarray:
    """A word that only one dataset has is mostly a name or a code, and gets zeros."""
    shared = np.flatnonzero(np.bincount(words.columns, minlength=len(spellings)) > 1)
    embedded = embed([spellings[word] for word in shared.tolist()]).astype(np.float32)
    vectors = np.zeros((len(spellings), embedded.shape[1]), np.float16)
    vectors[shared] = unit(embedded - embedded.sum(axis=0) / (len(shared) + _CENTRING_DATASETS))
    return vectors


def _latent_words(words: Rows, width: int, seed: int) -> np.ndarray:
    """With no model, words that occur together get like vectors: latent semantic analysis."""
    matrix = words.to_scipy(width)
    basis = np.random.default_rng(seed).standard_normal((width, _LATENT_DIMENSIONS), np.float32)
    for _ in range(5):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis)).Q
    return basis.astype(np.float16)


def _schema(traits: Traits, lexicon: Lexicon) -> str:
    """The weightiest words, sorted, so that a changing catalogue seldom changes the text."""
    words = sorted(traits.schema_terms)
    if len(words) > _SCHEMA_WORDS:
        numbers = lexicon.numbers(map(stem, words))
        weights = lexicon.weights(numbers, (traits.schema_terms[word] for word in words))
        weights += lexicon.weights(numbers, (traits.schema_uses[word] for word in words))
        words = [words[at] for at in sorted(np.argsort(-weights, kind="stable")[:_SCHEMA_WORDS])]
    return " ".join(words)


def _labels(traits: Traits) -> str:
    step = len(traits.labels) // _LABELS or 1
    return ", ".join(label[:60] for label in traits.labels[::step][:_LABELS])
