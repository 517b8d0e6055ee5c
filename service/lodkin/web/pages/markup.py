"""Links and bars, as template filters. A page has hundreds, and macros take ten times as long."""

from collections.abc import Iterable

from markupsafe import Markup, escape

from lodkin.web.edition import edition
from lodkin.web.pages import lookups, spelling
from lodkin.web.pages.memory import per_snapshot
from lodkin.web.pages.node import Node


def link(resource: Node) -> Markup:
    """A link to one of our datasets, topics or terms, under its name."""
    return _link(resource.iri)


def outside(iri: object, text: str | None = None) -> Markup:
    """The one way in which a crawled IRI becomes a link.

    >>> print(outside("javascript:alert(1)", "<b>"))
    <span class="iri">&lt;b&gt;</span>
    """
    if not spelling.followable(iri):
        return Markup(f'<span class="iri">{escape(spelling.cut(text or str(iri), 90))}</span>')
    shown = escape(spelling.cut(text or spelling.bare(iri), 90))
    return Markup(f'<a class="iri" href="{escape(iri)}" rel="nofollow ugc">{shown}</a>')


def term(iri: object, label: str | None = None) -> Markup:
    """A crawled class or property."""
    return outside(iri, label or spelling.short(iri))


def links(resources: Iterable[Node], between: str = ", ") -> Markup:
    return Markup(between.join(map(link, resources)))


def terms(iris: Iterable[object]) -> Markup:
    return Markup(", ".join(map(term, iris)))


def bar(share: float) -> Markup:
    rectangle = f'<rect width="{share:.1%}" height="100%" rx="4"/>'
    return Markup(f'<svg class="bar" aria-hidden="true">{rectangle}</svg>')


def score(value: float) -> Markup:
    figure = f'<span class="unseen">Score </span>{value:.2f}'
    return Markup(f'<span class="score">{bar(value)}{figure}</span>')


@per_snapshot
def _link(iri: str) -> Markup:
    resource, hint = Node(iri), ""
    if (position := lookups.position_by_iri().get(iri)) is not None:
        name = edition().index.model.titles[position]  # At hand, which spares the store.
    else:
        name = resource["dcterms:title"] or resource["rdfs:label"] or resource["skos:prefLabel"]
        if definition := resource["skos:definition"]:
            hint = f' title="{escape(definition)}"'
    shown = escape(spelling.cut(name, 140))
    return Markup(f'<a href="{escape(spelling.page(iri))}" dir="auto"{hint}>{shown}</a>')


FILTERS = (link, outside, term, links, terms, bar, score)
