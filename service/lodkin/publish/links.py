"""What a dataset should link to, and the resources that it might link."""

from collections.abc import Iterable, Iterator, Sequence

from lodkin.publish import paths
from lodkin.publish.kin import fragment, subject_of
from lodkin.publish.turtle import Object, Term, describe, iri, ours
from lodkin.values.kin import Link, Pair, Target


def statements(subject: str, targets: Sequence[Target]) -> str:
    """`subject` is a slug or a `Term` with no fragment."""
    subject = subject_of(subject)
    nodes = [
        fragment(subject, f"link-to-{each.slug or paths.digest(each.iri)}") for each in targets
    ]
    return describe(subject, "", {"lk:linkSuggestion": nodes}) + "".join(
        describe(node, "lk:LinkSuggestion", _suggestion(target))
        for node, target in zip(nodes, targets, strict=True)
    )


def linkset_statements(subject: str, links: Iterable[Link]) -> Iterator[str]:
    """The links that exist, for a document that stands alone."""
    subject = subject_of(subject)
    for link in links:
        node = fragment(subject, f"links-{paths.digest(link.iri, link.predicate or '')}")
        properties = {
            "void:subjectsTarget": subject,
            "void:objectsTarget": ours(paths.dataset(link.slug)) if link.slug else iri(link.iri),
            "void:linkPredicate": iri(link.predicate),
            "void:triples": link.triples,
        }
        yield describe(subject, "", {"void:subset": node})
        yield describe(node, "void:Linkset", properties)


def pair_statements(pairs: Iterable[Pair], predicate: Term) -> Iterator[str]:
    for pair in pairs:
        if resource := iri(pair.resource):
            yield describe(resource, "", {predicate: iri(pair.candidate)})


def _suggestion(target: Target) -> dict[str, Object | Iterable[Object]]:
    properties: dict[str, Object | Iterable[Object]] = {
        "lk:target": ours(paths.dataset(target.slug)) if target.slug else None,
        "lk:targetNamespace": None if target.slug else target.iri,
        "lk:score": target.score,
        "lk:rank": target.rank,
        "lk:suggestedPredicate": iri(target.predicate),
        "lk:linkedByKin": [ours(paths.dataset(slug)) for slug in target.linked_by] or None,
        "lk:linksBack": target.links_back or None,
    }
    if evidence := target.evidence:
        properties |= {
            "lk:sharedResources": evidence.resources,
            "lk:sharedNames": evidence.names,
            "lk:exactOverlap": evidence.exact,
            "lk:exampleNames": "; ".join(evidence.examples) or None,
        }
    return properties
