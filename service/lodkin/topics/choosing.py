"""How many topics to train (Tapioca, section 3.2), where no gold standard tells."""

import math
from collections.abc import Callable

import numpy as np
from scipy import sparse

from lodkin.settings.topics import TopicSettings
from lodkin.topics.corpus import Corpus
from lodkin.topics.training import Trained, train
from lodkin.values.base import Progress
from lodkin.values.rows import Rows
from lodkin.values.topics import Topics

_COHERENCE_WORDS = 10


def train_chosen(corpus: Corpus, settings: TopicSettings, progress: Progress) -> Trained:
    """Train as many topics as the settings say, or as their criterion finds best."""
    if settings.topics or settings.topics_by == "size" or not corpus.words:
        return train(corpus, settings.topics or count_by_size(corpus), settings, progress)
    merits: dict[str, Callable[[Trained], float]] = {
        "coherence": lambda trained: coherence(trained.topics, corpus),
        "likelihood": lambda trained: trained.likelihood,
        "arun": lambda trained: -arun(trained.topics),
    }
    models = (train(corpus, count, settings, progress) for count in candidate_counts(corpus))
    return max(models, key=merits[settings.topics_by])


def count_by_size(corpus: Corpus) -> int:
    """Three times the root of the number of documents, but at most half of them, and 500.

    Rankings suffer from too few topics and hardly from too many, since learnt priors let spare
    topics dwindle (Wallach, Mimno and McCallum, 2009). So a generous rule does as well as a
    search, for one training in place of six. The limit of half makes a few datasets share topics;
    two still get two, as a single topic would make any datasets the same.
    """
    documents = len(corpus.bags)
    return min(round(3 * math.sqrt(documents)), max(math.ceil(documents / 2), 2), documents, 500)


def candidate_counts(corpus: Corpus) -> list[int]:
    """From a sixteenth of the number by size to twice that number, by doubling; at least 2."""
    return sorted({max(round(count_by_size(corpus) * 2.0**step), 2) for step in range(-4, 2)})


def coherence(topics: Topics, corpus: Corpus) -> float:
    """How much the ten likeliest words of a topic keep to the same documents, from -1 to 1.

    It is the normalised pointwise mutual information of each two of them (Lau, Newman and
    Baldwin, 2014), averaged within a topic and then over topics. Words that never meet count -1
    and those that are in every document 0. A topic of one word is left out.
    """
    uses = _matrix(corpus.bags, len(corpus.words)).sign().tocsc()
    means = []
    for topic in range(len(topics)):
        used = uses[:, topics.top_words(topic, _COHERENCE_WORDS)[0]]
        together = (used.T @ used).toarray() / len(corpus.bags)
        first, second = np.triu_indices(len(together), 1)
        joint, alone = together[first, second], together.diagonal()
        with np.errstate(divide="ignore", invalid="ignore"):
            npmi = np.log(joint / (alone[first] * alone[second])) / -np.log(joint)
        if len(joint):
            means.append(np.select([joint == 0, joint == 1], [-1, 0], npmi).mean())
    return float(np.mean(means)) if means else 0.0


def arun(topics: Topics) -> float:
    """The measure of Arun et al. (equation 2); lower is better.

    It is the symmetric Kullback-Leibler divergence between the singular values of the topics'
    word probabilities and the topics' sizes, each sorted and scaled to sum to 1.
    """
    counts = topics.word_topics
    phi = _matrix(counts.weighted(counts.weights / topics.sizes[counts.columns]), len(topics))
    # Two equal topics give a singular value of zero, and the divergence would be infinite.
    singular = np.sqrt(np.linalg.eigvalsh((phi.T @ phi).toarray()).clip(min=1e-12))
    first, second = (np.sort(values) / values.sum() for values in (singular, topics.sizes))
    return float(np.sum((first - second) * np.log(first / second)))


def _matrix(rows: Rows, width: int) -> "sparse.csr_array[np.float64]":
    parts = (rows.weights.astype(float), rows.columns, rows.offsets)
    return sparse.csr_array(parts, shape=(len(rows), width), copy=True)
