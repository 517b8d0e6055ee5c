"""Keyword search over titles, descriptions, keywords and schemas."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from lodkin.ranking.traits import plain, stem
from lodkin.topics.documents import word_counts
from lodkin.topics.words import STOP_WORDS, words
from lodkin.values.dataset import Dataset
from lodkin.values.rows import Rows
from lodkin.values.strings import Strings

#: What a word counts for in each place.
_TITLE, _KEYWORD, _DESCRIPTION, _SCHEMA = 4, 2, 1, 0.5
_SKIPPED = STOP_WORDS | {"a", "an", "in", "of", "on", "or", "to"}
#: Chinese, Japanese and Korean signs are found one by one, since no spaces part their words.
_DENSE = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"[{_DENSE}]|[^\W_{_DENSE}]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_MAX_QUERY_WORDS = 32


@dataclass(frozen=True)
class SearchIndex:
    #: Sorted: every word and its stem.
    tokens: Strings
    #: For each token, the datasets that have it, and how prominently, from 0 to 1.
    postings: Rows
    datasets: int

    @classmethod
    def of(cls, datasets: Iterable[Dataset]) -> Self:
        bags = [_bag(dataset) for dataset in datasets]
        tokens = sorted({token for bag in bags for token in bag})
        rows = Rows.of_bags(bags, tokens)
        # As in BM25, a count levels off, and later in a long text.
        lengths = np.diff(rows.offsets) * len(bags) / max(len(rows.columns), 1)
        rows = rows.weighted(rows.weights / (rows.weights + 1.5 + lengths[rows.owners()] / 2))
        return cls(Strings.of(tokens), rows.transposed(len(tokens)), len(bags))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], datasets: int) -> Self:
        tokens = Strings.from_arrays(arrays, "search_tokens")
        return cls(tokens, Rows.from_arrays(arrays, "search_postings"), datasets)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return self.tokens.to_arrays("search_tokens") | self.postings.to_arrays("search_postings")

    def scores(self, text: str) -> np.ndarray:
        """From 0 to 1 for each dataset; 0 unless it has every word. The last may be a prefix."""
        typed = _tokens(text)[:_MAX_QUERY_WORDS]
        typed = [word for word in typed if word not in _SKIPPED] or typed
        if not typed:
            return np.zeros(self.datasets)
        matches = np.array([self._matches(word, word is typed[-1]) for word in typed])
        rarities = np.log1p(self.datasets / (np.count_nonzero(matches, axis=1) + 1)) + 1
        return np.asarray(matches.all(axis=0) * (rarities @ matches) / rarities.sum())

    def _matches(self, word: str, may_go_on: bool) -> np.ndarray:
        matches = np.zeros(self.datasets)
        if may_go_on:
            longer = self.tokens.starting_with(word)
            span = slice(*self.postings.offsets[[longer.start, longer.stop]])
            np.maximum.at(matches, self.postings.columns[span], self.postings.weights[span] / 2)
        if (token := self.tokens.find(stem(word))) is not None:
            holders, weights = self.postings[token]
            matches[holders] = np.maximum(matches[holders], weights)
        return matches


def _bag(dataset: Dataset) -> dict[str, float]:
    description = dataset.description
    titles = " ".join(title.value for title in description.titles)
    schema = word_counts(dataset.profile, classes=True, properties=True)
    names = [publisher.name or "" for publisher in description.publishers]
    bag: dict[str, float] = {}
    for weight, tokens in (
        (_TITLE, {*_tokens(titles), *_tokens(" ".join(words(titles)))}),
        (_KEYWORD, _tokens(" ".join([*description.keywords, *names]))),
        (_DESCRIPTION, [t for text in description.abstracts for t in _tokens(plain(text.value))]),
        (_SCHEMA, _tokens(" ".join([*schema, *dataset.profile.concept_labels]))),
    ):
        for token in tokens:
            # The word itself is kept too, since its beginning need not be that of its stem.
            for form in {token, stem(token)}:
                bag[form] = bag.get(form, 0) + weight
    return bag


def _tokens(text: str) -> list[str]:
    """Without case and accents.

    >>> _tokens("Bio2RDF: Größe_2016, café")
    ['bio2rdf', 'grosse', '2016', 'cafe']
    """
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return _TOKEN.findall(text.casefold())
