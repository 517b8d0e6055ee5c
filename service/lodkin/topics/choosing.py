"""How many topics to train."""

import math

from lodkin.topics.corpus import Corpus


def count_by_size(corpus: Corpus) -> int:
    documents = len(corpus.bags)
    return min(round(6 * math.sqrt(documents)), math.ceil(documents / 2), 500)
