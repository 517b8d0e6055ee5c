"""LDA by collapsed Gibbs sampling, with the priors learnt along the way."""

from collections.abc import Iterator

import numpy as np

from lodkin.topics.corpus import Corpus
from lodkin.topics.priors import likeliest_beta, log_evidence, next_alpha
from lodkin.topics.sweep import State, sweep
from lodkin.values.rows import Rows
from lodkin.values.topics import Topics

# The schedule of Tapioca's authors.
ALPHA, BETA = 1.0, 0.01
BURN_IN, INTERVAL = 200, 10


class Chain:
    """A Markov chain over the topic of every token, from a uniformly random start."""

    def __init__(self, corpus: Corpus, topics: int, seed: int) -> None:
        self.alpha = np.full(topics, ALPHA)
        self.beta = BETA
        self.sweeps = 0
        self._random = np.random.default_rng(seed)
        bags = corpus.bags
        frequencies = bags.weights.astype(int)
        self._lengths = bags.sums()
        self._token_documents = np.repeat(bags.owners(), frequencies)
        token_words = np.repeat(bags.columns.astype(int), frequencies)
        token_topics = self._random.integers(topics, size=len(token_words), dtype=np.uint16)
        room = np.minimum(np.bincount(token_words), topics) + 1
        starts = room.cumsum() - room
        cells, counts = np.unique(token_words * topics + token_topics, return_counts=True)
        used = np.bincount(cells // topics)
        slots = _ranges(starts, used)
        self.state = State(
            document_runs=bags.offsets.astype(np.uint32),
            run_words=bags.columns.astype(np.uint32),
            run_tokens=np.concatenate([[0], frequencies.cumsum()]).astype(np.uint32),
            token_topics=token_topics,
            topic_sizes=np.bincount(token_topics, minlength=topics).astype(float),
            word_starts=starts.astype(np.uint32),
            word_ends=(starts + used).astype(np.uint32),
            slot_topics=np.zeros(room.sum(), np.uint16),
            slot_counts=np.zeros(room.sum()),
        )
        self.state.slot_topics[slots] = cells % topics
        self.state.slot_counts[slots] = counts

    def run(self, sweeps: int) -> Iterator[int]:
        """Sweep, and give the number of sweeps so far after each."""
        draws = np.empty(len(self.state.token_topics))
        for _ in range(sweeps):
            sweep(self.state, self.alpha, self.beta, self._random.random(out=draws))
            self.sweeps += 1
            if self.sweeps > BURN_IN and self.sweeps % INTERVAL == 0:
                self._learn_priors()
            yield self.sweeps

    def word_topics(self) -> Rows:
        state = self.state
        used = (state.word_ends - state.word_starts).astype(int)
        slots = _ranges(state.word_starts, used)
        offsets = np.concatenate([[0], used.cumsum()])
        return Rows(offsets, state.slot_topics[slots].astype(np.int32), state.slot_counts[slots])

    def log_likelihood(self) -> float:
        """log P(w, z), which MALLET reports for each token."""
        topics, counts = self._document_topics()
        words = len(self.state.word_starts)
        return log_evidence(
            self.alpha[topics], self.alpha.sum(), counts, self._lengths
        ) + log_evidence(
            self.beta, self.beta * words, self.word_topics().weights, self.state.topic_sizes
        )

    def _document_topics(self) -> tuple[np.ndarray, np.ndarray]:
        cells = self._token_documents * len(self.alpha) + self.state.token_topics
        cells, counts = np.unique(cells, return_counts=True)
        return cells % len(self.alpha), counts

    def _learn_priors(self) -> None:
        self.alpha = next_alpha(self.alpha, *self._document_topics(), self._lengths)
        counts = self.word_topics()
        self.beta = likeliest_beta(self.beta, counts.weights, self.state.topic_sizes, len(counts))


def _ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return np.arange(sizes.sum()) + np.repeat(starts - sizes.cumsum() + sizes, sizes)
