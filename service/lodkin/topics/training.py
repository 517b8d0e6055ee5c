"""Topics from a corpus, by the engine that the settings name."""

import numpy as np

from lodkin.settings.topics import TopicSettings
from lodkin.topics.corpus import Corpus
from lodkin.topics.gibbs import BETA, Chain
from lodkin.values.base import Progress, no_progress
from lodkin.values.rows import Rows
from lodkin.values.topics import Topics


def train(
    corpus: Corpus, count: int, settings: TopicSettings, progress: Progress = no_progress
) -> Topics:
    """Train `count` topics, and keep those that end up with any tokens."""
    if not corpus.words:
        return Topics(np.empty(0), BETA, Rows.of_bags([], []))
    if settings.engine == "gensim":
        from lodkin.topics.online import train_online

        return by_size(train_online(corpus, count, settings, progress))
    chain = Chain(corpus, count, settings.seed)
    for done in chain.run(settings.sweeps):
        progress("Training topics", done, settings.sweeps)
    return by_size(Topics(chain.alpha, chain.beta, chain.word_topics()))


def by_size(topics: Topics) -> Topics:
    """Number the topics by falling size, leaving out the empty ones."""
    order = np.argsort(-topics.sizes, kind="stable")
    counts = topics.word_topics
    most_first = np.argsort(-counts.weights, kind="stable")
    renumbered = Rows.of_entries(
        counts.owners()[most_first],
        np.argsort(order)[counts.columns[most_first]],
        counts.weights[most_first],
        len(counts),
    )
    return Topics(topics.alpha[order[: np.count_nonzero(topics.sizes)]], topics.beta, renumbered)
