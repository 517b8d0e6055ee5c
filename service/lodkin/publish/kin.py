"""A dataset's similar datasets with their reasons, and how they were found."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from lodkin.publish import paths
from lodkin.publish.turtle import Object, Term, describe, iri, ours
from lodkin.values.kin import Kin, RankingProvenance

_term = lru_cache(maxsize=1 << 14)(iri)


def statements(subject: str, kin: Sequence[Kin], topic_model: str | None) -> str:
    """`subject` is a slug or a `Term` with no fragment. The entries have no type, to stay small."""
    subject = subject_of(subject)
    datasets = [ours(paths.dataset(each.slug)) for each in kin]
    nodes = [fragment(subject, f"similar-{each.slug}") for each in kin]
    said = [describe(subject, "", {"lk:similarTo": datasets, "lk:similarity": nodes})]
    for each, dataset, node in zip(kin, datasets, nodes, strict=True):
        why = each.reasons
        topics = [ours(paths.topic(topic_model, t)) for t in why.topics] if topic_model else None
        properties: dict[str, Object | Iterable[Object]] = {
            "lk:dataset": dataset,
            "lk:score": each.score,
            "lk:rank": each.rank,
            "lk:sharedWords": ", ".join(why.words) or None,
            "lk:relatedWords": " ~ ".join(why.related) or None,
            "lk:sharedTopic": topics or None,
            "lk:sharedTerm": [*map(_term, why.terms)] or None,
        }
        said.append(describe(node, "", properties))
    return "".join(said)


def provenance(activity: Term, how: RankingProvenance) -> str:
    properties = {
        "lk:rankingSignal": how.signals,
        "lk:embeddingModel": how.embedding_model,
        "lk:embeddingProblem": how.embedding_problem,
        "lk:approximateNeighbours": how.approximate,
    }
    return describe(activity, "", properties)


def subject_of(subject: str) -> Term:
    return subject if isinstance(subject, Term) else ours(paths.dataset(subject))


def fragment(subject: Term, name: str) -> Term:
    return Term(f"{subject[:-1]}#{name}>")
