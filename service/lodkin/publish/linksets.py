"""The links that exist: those that a publisher declares, and those that we counted."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

from lodkin.publish import paths
from lodkin.publish.profiles import Origins
from lodkin.publish.terms import Nodes, concept
from lodkin.publish.turtle import Term, describe, iri, ours
from lodkin.values.dataset import Dataset
from lodkin.values.profile import Basis


@dataclass(frozen=True)
class Targets:
    """The datasets that links can lead to: their slugs, and which one owns a namespace."""

    slugs: Container[str] = ()
    owner: Callable[[str], str | None] = lambda _: None


def linkset_statements(
    node: Nodes, dataset: Dataset, origins: Origins, targets: Targets
) -> Iterator[str]:
    def linkset(
        key: str, slug: str | None, outside: Term | None, properties: dict[str, Term | int | None]
    ) -> Iterator[str]:
        target = ours(paths.dataset(slug)) if slug else outside
        if target is None or target == node(""):
            return
        subject = node(f"links-{key}")
        yield describe(
            node(""), "", {"void:subset": subject, "lk:linksTo": target if slug else None}
        )
        ends = {"void:subjectsTarget": node(""), "void:objectsTarget": target}
        yield describe(subject, "void:Linkset", ends | properties)

    for declared in dataset.description.links:
        yield from linkset(
            paths.digest(repr(declared)),
            declared.slug if declared.slug and declared.slug in targets.slugs else None,
            iri(declared.target),
            {
                "void:linkPredicate": iri(declared.predicate),
                "void:triples": declared.triples,
                "lk:basis": concept(Basis.DECLARED),
                "prov:wasGeneratedBy": origins.declared.activity,
            },
        )
    for links in dataset.profile.links:
        slug = targets.owner(links.namespace)
        namespace = node(f"namespace-{paths.digest(links.namespace)}")
        if slug is None:
            yield describe(namespace, "", {"void:uriSpace": links.namespace})
        yield from linkset(
            paths.digest(links.namespace, links.predicate),
            slug,
            namespace,
            {
                "void:linkPredicate": iri(links.predicate),
                "void:triples": links.triples.value,
                "lk:basis": concept(links.triples.basis),
                "prov:wasGeneratedBy": origins.of(links.triples).activity,
            },
        )
