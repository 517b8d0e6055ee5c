"""Topics from a corpus, by the engine that the settings name."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from lodkin.settings.topics import TopicSettings
from lodkin.topics.corpus import Corpus
from lodkin.topics.gibbs import BETA, INTERVAL, Chain
from lodkin.topics.priors import word_likelihood
from lodkin.values.base import Progress, no_progress
from lodkin.values.rows import Rows
from lodkin.values.topics import Topics

_LIKELIHOOD_SAMPLES = 10


class Trained(NamedTuple):
    #: How many topics were trained; `topics` lacks those that ended up empty.
    asked: int
    topics: Topics
    #: log P(w | T) as Griffiths and Steyvers estimate it: the harmonic mean of P(w | z).
    likelihood: float


def train(
    corpus: Corpus, count: int, settings: TopicSettings, progress: Progress = no_progress
) -> Trained:
    if not corpus.words:
        return Trained(count, Topics(np.empty(0), BETA, Rows.of_bags([], [])), 0.0)
    if settings.engine == "gensim":
        from lodkin.topics.online import train_online  # gensim takes a second to load.

        topics = train_online(corpus, count, settings, progress)
        samples = [word_likelihood(topics)]
    else:
        chain = Chain(corpus, count, settings.seed)
        samples = []
        for done in chain.run(settings.sweeps, settings.workers):
            progress(f"Training {count} topics", done, settings.sweeps)
            if settings.sweeps - done in range(0, _LIKELIHOOD_SAMPLES * INTERVAL, INTERVAL):
                samples.append(word_likelihood(chain.topics()))
        topics = chain.topics()
    harmonic_mean = math.log(len(samples)) - logsumexp(np.negative(samples))
    return Trained(count, _by_size(topics), float(harmonic_mean))


def _by_size(topics: Topics) -> Topics:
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
