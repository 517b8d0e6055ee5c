"""One sweep of collapsed Gibbs sampling: the compiled loop."""

from typing import NamedTuple

import numba
import numpy as np


class State(NamedTuple):
    """The corpus and its tokens' topics. A run is the tokens of one word in one document."""

    #: Where each document's runs start, each run's word, and where each run's tokens start.
    document_runs: np.ndarray
    run_words: np.ndarray
    run_tokens: np.ndarray
    token_topics: np.ndarray
    topic_sizes: np.ndarray
    #: Each word owns the slots from its start to its end, with a topic and its tokens in each.
    word_starts: np.ndarray
    word_ends: np.ndarray
    slot_topics: np.ndarray
    slot_counts: np.ndarray


_ONE = np.uint64(1)


@numba.njit(cache=True, nogil=True, error_model="numpy")
def sweep(state: State, alpha: np.ndarray, beta: float, draws: np.ndarray) -> None:
    """Draw a new topic for each token, given all the others. `draws` are uniform, one a token."""
    document_runs, run_words, run_tokens, token_topics, topic_sizes = state[:5]
    word_starts, word_ends, slot_topics, slot_counts = state[5:]
    smoothing = beta * word_starts.size
    pull = alpha.copy()
    scale = pull / (topic_sizes + smoothing)
    scale_sum = scale.sum()
    slot_of = np.zeros(alpha.size, np.uint64)
    for document in range(document_runs.size - 1):
        first_run, last_run = (
            np.uint64(document_runs[document]),
            np.uint64(document_runs[document + 1]),
        )
        tokens = token_topics[run_tokens[first_run] : run_tokens[last_run]]
        for topic in tokens:
            pull[topic] += 1
            scale_sum -= scale[topic]
            scale[topic] = pull[topic] / (topic_sizes[topic] + smoothing)
            scale_sum += scale[topic]
        for run in range(first_run, last_run):
            word = run_words[run]
            start, end = np.uint64(word_starts[word]), np.uint64(word_ends[word])
            mass = 0.0
            for slot in range(start, end):
                topic = slot_topics[slot]
                mass += scale[topic] * slot_counts[slot]
                slot_of[topic] = slot
            for token in range(np.uint64(run_tokens[run]), np.uint64(run_tokens[run + _ONE])):
                old = token_topics[token]
                held = slot_of[old]
                count = slot_counts[held]
                lowered = (pull[old] - 1) / (topic_sizes[old] - 1 + smoothing)
                others = mass - scale[old] * count
                other_scales = scale_sum - scale[old]
                stay = lowered * (count - 1 + beta)
                draw = draws[token] * (stay + others + beta * other_scales) - stay
                if draw < 0:
                    continue
                scale[old] = 0.0
                new = old
                slot = start
                if draw < others:
                    while slot < end:
                        draw -= scale[slot_topics[slot]] * slot_counts[slot]
                        if draw < 0:
                            new = slot_topics[slot]
                            break
                        slot += _ONE
                else:
                    draw = (draw - others) / beta
                    for candidate in range(np.uint64(alpha.size)):
                        draw -= scale[candidate]
                        if draw < 0:
                            new = np.uint16(candidate)
                            break
                    slot = slot_of[new]
                    if not (start <= slot < end and slot_topics[slot] == new):
                        slot = end
                if new == old:
                    scale[old] = scale_sum - other_scales
                    continue
                token_topics[token] = new
                if slot == end:
                    slot_topics[slot], slot_counts[slot], slot_of[new] = new, 0, slot
                    end += _ONE
                pull[old] -= 1
                topic_sizes[old] -= 1
                scale[old] = lowered
                pull[new] += 1
                topic_sizes[new] += 1
                raised = pull[new] / (topic_sizes[new] + smoothing)
                mass = (
                    others
                    + lowered * (count - 1)
                    + (raised - scale[new]) * slot_counts[slot]
                    + raised
                )
                scale_sum = other_scales + lowered + raised - scale[new]
                scale[new] = raised
                slot_counts[slot] += 1
                slot_counts[held] = count - 1
                if count == 1:
                    end -= _ONE
                    slot_topics[held], slot_counts[held] = slot_topics[end], slot_counts[end]
                    slot_of[slot_topics[held]] = held
            word_ends[word] = end
        for topic in tokens:
            pull[topic] = alpha[topic]
            scale_sum -= scale[topic]
            scale[topic] = pull[topic] / (topic_sizes[topic] + smoothing)
            scale_sum += scale[topic]
