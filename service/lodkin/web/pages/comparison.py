"""The page that compares datasets side by side."""

import re
from collections import Counter
from itertools import combinations

from flask import abort, render_template, request

from lodkin.publish import paths
from lodkin.topics.words import is_topical
from lodkin.values.description import ellipsise
from lodkin.web.context import app_settings, current_context
from lodkin.web.pages import filters, lookups
from lodkin.web.pages.measures import HEADLINES, measurements
from lodkin.web.pages.node import Node, node_at, subject_of
from lodkin.web.pages.verdicts import compared_uses

_SUGGESTIONS = 8
_SLUG = re.compile(r"[a-z0-9-]{1,200}")


def compare() -> str:
    """Compare each `dataset`, named by slug, IRI or title; for other words, offer matches."""
    index, limit = current_context().index, app_settings().max_compared_datasets
    names = [name for typed in request.args.getlist("dataset") if (name := typed.strip())]
    if len(names) > limit:
        abort(400, f"There are more datasets to compare than max_compared_datasets ({limit})")
    found = {name: _slug_of(name) for name in names}
    slugs = list(dict.fromkeys(filter(None, found.values())))
    datasets = [subject_of(current_context().description(paths.dataset(slug))) for slug in slugs]
    measured = [measurements(dataset) for dataset in datasets]
    unknown = next((name for name, slug in found.items() if slug is None), None)
    return render_template(
        "comparison.html",
        slugs=slugs,
        datasets=datasets,
        unknown=unknown,
        suggestions=_labelled(_suggestions(unknown, datasets)),
        has_room=len(slugs) < limit,
        measured=measured,
        uses=compared_uses(datasets),
        headlines={
            metric: [
                figures[metric][0]["dqv:value"] if metric in figures else None
                for figures in measured
            ]
            for metric in HEADLINES
            if any(metric in figures for figures in measured)
        },
        pairs=[(a, b, index.score(a.iri, b.iri)) for a, b in combinations(datasets, 2)],
        shared_terms=_shared_terms(datasets),
    )


def _slug_of(name: str) -> str | None:
    """The dataset with this name or former slug, even if it is not ranked; else with this title."""
    context = current_context()
    if slug := context.index.find(name):
        return slug
    slug = context.snapshot.manifest.moved.get(name.lower(), name.lower())
    if _SLUG.fullmatch(slug) and node_at(paths.dataset(slug))["lk:state"]:
        return slug
    titled = lookups.titled(name)
    return titled[0] if len(titled) == 1 else None


def _labelled(slugs: list[str]) -> dict[str, str]:
    """A title for each slug, with the slug where titles are the same."""
    titles = {slug: ellipsise(node_at(paths.dataset(slug))["dcterms:title"], 60) for slug in slugs}
    counts = Counter(titles.values())
    return {slug: title + f" ({slug})" * (counts[title] > 1) for slug, title in titles.items()}


def _suggestions(words: str | None, chosen: list[Node]) -> list[str]:
    index = current_context().index
    if words:
        slugs = [slug for slug, _ in index.search(words, _SUGGESTIONS)] or index.suggest(words)
        # Search gives only one of the entries that seem to be the same dataset.
        slugs = list(dict.fromkeys(lookups.titled(words)[:_SUGGESTIONS] + slugs))
    elif chosen:
        nearest = chosen[0].ranked("lk:similarity", "lk:rank")[:_SUGGESTIONS]
        slugs = [filters.slug(kin["lk:dataset"]) for kin in nearest]
    else:
        slugs = [index.slugs[position] for position in lookups.by_prominence()[:_SUGGESTIONS]]
    taken = set(map(filters.slug, chosen))
    return [slug for slug in slugs if slug not in taken]


def _shared_terms(datasets: list[Node]) -> list[tuple[Node, dict[Node, Node]]]:
    """The classes and properties that several use, each with its partition in those datasets."""
    users: dict[Node, dict[Node, Node]] = {}
    for dataset in datasets:
        for kind in ("void:class", "void:property"):
            for partition in dataset.all(kind + "Partition"):
                users.setdefault(partition[kind], {})[dataset] = partition
    shared = [(term, used) for term, used in users.items() if len(used) > 1]
    return sorted(
        shared, key=lambda pair: (not is_topical(pair[0].iri), -len(pair[1]), pair[0].iri)
    )
