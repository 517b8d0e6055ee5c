"""Settings for the topic model."""

from typing import Annotated, Literal

from msgspec import Meta

from lodkin.settings.common import RunSettings
from lodkin.settings.field import Positive, Share, setting, settings_group
from lodkin.values.variant import Variant

MAX_TOPICS = 5000
TopicCount = Annotated[int, Meta(ge=1, le=MAX_TOPICS)]
Engine = Literal["gibbs", "gensim"]
Criterion = Literal["size", "coherence", "likelihood", "arun"]


@settings_group
class TopicSettings(RunSettings):
    """How Tapioca's documents are made and its topics trained."""

    topics: TopicCount | None = setting(
        None, f"How many topics to train, at most {MAX_TOPICS}; by default `topics_by` chooses."
    )
    topics_by: Criterion = setting(
        "size",
        "How the number of topics is chosen: from the corpus's `size`, or among trained models "
        "by `coherence`, by `likelihood` (P(w|T)) or by `arun`'s measure.",
    )
    variant: Variant = setting(
        Variant.CPL,
        "What makes a dataset's document: classes (C), properties (P) or both, with unique words "
        "(U) or logarithmic counts (L). One of CU, PU, CPU, CL, PL and CPL.",
    )
    engine: Engine = setting(
        "gibbs", "What trains the topics: collapsed `gibbs` sampling, or `gensim`'s online LDA."
    )
    sweeps: Positive = setting(1040, "Gibbs sweeps over the corpus in training.")
    passes: Positive = setting(10, "Passes of gensim's online LDA over the corpus.")
    max_training_tokens: Positive = setting(
        1_000_000,
        "Topics are trained on a sample of the datasets with at most this many words in all. "
        "The others get their topics from the words that they share with it.",
    )
    max_drift: Share = setting(
        0.2,
        "Topics are trained again once this share of the datasets is new, gone or has other words; "
        "until then changes are folded in. With 0, every change trains.",
    )


@settings_group
class EvaluationSettings:
    """The limits on `lodkin evaluate`."""

    max_gold_queries: Positive = setting(
        5000, "`evaluate` scores a sample of this many queries, if a gold standard has more."
    )
