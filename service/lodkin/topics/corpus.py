"""The documents that a model is trained on, as arrays."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from lodkin.topics.documents import Document
from lodkin.values.rows import Rows


@dataclass(frozen=True)
class Corpus:
    words: list[str]
    #: For each document, the numbers of its words and their frequencies. None is empty.
    bags: Rows

    @property
    def tokens(self) -> int:
        return int(self.bags.weights.sum(dtype=int))


def fingerprint(document: Document) -> bytes:
    encoded = msgspec.json.encode(document, order="sorted")
    return hashlib.blake2b(encoded, digest_size=16).digest()


def training_corpus(documents: Sequence[Document], max_tokens: int) -> Corpus:
    """The documents that have words, or a sample of them with at most `max_tokens`.

    They are taken in the order of their fingerprints, which is as good as random and does not
    depend on the order in which they came. The first is taken whatever its length.

    >>> training_corpus([{"gene": 2}, {}, {"drug": 1, "gene": 1}], max_tokens=9).words
    ['drug', 'gene']
    """
    sample: list[Document] = []
    room = max_tokens
    for document in sorted(filter(None, documents), key=fingerprint):
        if (length := sum(document.values())) <= room or not sample:
            sample.append(document)
            room -= length
    words = sorted({word for document in sample for word in document})
    return Corpus(words, Rows.of_bags(sample, words))
