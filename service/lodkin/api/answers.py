"""Similar datasets, link targets and candidate pairs as Turtle documents that stand alone."""

from collections.abc import Iterable, Iterator, Sequence

from lodkin.api.index import Index
from lodkin.errors import UsageError
from lodkin.publish import kin, links, paths
from lodkin.publish.linksets import linkset
from lodkin.publish.terms import Nodes, dataset_term, nodes_at, nodes_of
from lodkin.publish.turtle import Term, describe, document, iri, ours
from lodkin.values.dataset import Dataset
from lodkin.values.kin import METHODS, Kin, Link, LinkAdvice, Pair, Target


def kin_turtle(
    index: Index, answers: Iterable[tuple[int | Dataset, Sequence[Kin]]], method: str
) -> bytes:
    """Each answer is a query with its kin by `method`."""
    statements = []
    for number, (query, ranked) in enumerate(answers, 1):
        found = [each for each in ranked if each.score > 0]
        node, introduction = _subject(index, query, number)
        if method != METHODS[0] and not isinstance(query, Dataset):
            # The dataset's own fragments hold the published scores, which differ from these.
            node = nodes_at(f"similar?query={number}&method={method}")
            introduction = _about(node(""), index.model.iris[query], index.model.titles[query])
        about_kin = kin.statements(node, found, index.topics.header.digest)
        statements += [introduction, about_kin, *_named(index, found)]
    return document(statements, index.base_url)


def advice_turtle(index: Index, query: int | Dataset, advice: LinkAdvice) -> bytes:
    node, introduction = _subject(index, query, 1)
    statements = [
        introduction,
        *(_linkset(node, link) for link in advice.existing),
        links.statements(node, advice.targets),
        *_named(index, [*advice.existing, *advice.targets]),
    ]
    return document(statements, index.base_url)


def pairs_turtle(index: Index, pairs: Iterable[Pair], predicate: str) -> bytes:
    """A triple with `predicate`, which is an IRI, for each pair."""
    if (term := iri(predicate)) is None:
        raise UsageError(f"{predicate}: the predicate is not an absolute IRI")
    return document(links.pair_statements(pairs, term), index.base_url)


def _subject(index: Index, query: int | Dataset, number: int) -> tuple[Nodes, str]:
    """What stands for a query, and the statements that say which dataset that is."""
    if not isinstance(query, Dataset):
        return nodes_of(index.slugs[query]), _indexed(index, index.slugs[query])
    node = nodes_at(f"similar?query={number}")
    return node, _about(node(""), query.description.iri, query.description.title)


def _linkset(node: Nodes, link: Link) -> str:
    target = dataset_term(link.slug) if link.slug else iri(link.iri)
    return linkset(node, link.iri, target, link.predicate, link.triples, {})


def _named(index: Index, results: Iterable[Kin | Link | Target]) -> Iterator[str]:
    return (_indexed(index, result.slug) for result in results if result.slug)


def _indexed(index: Index, slug: str) -> str:
    path, position = paths.dataset(slug), index.position(slug)
    name = index.model.iris[position]
    return _about(ours(path), None if name == index.base_url + path else name, index.title(slug))


def _about(subject: Term, name: str | None, title: str | None) -> str:
    return describe(subject, "void:Dataset", {"owl:sameAs": iri(name), "dcterms:title": title})
