"""A dataset's history on its page, and the Atom feed of changes."""

from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urlencode

from flask import Response, abort, render_template, request

from lodkin.publish import paths
from lodkin.web.context import current_context, per_snapshot
from lodkin.web.pages import filters, lookups
from lodkin.web.pages.node import Node, concept, node_at
from lodkin.web.pages.pagination import page_of

_ENTRIES_A_PAGE = 100
#: The height of the plot of sizes. Its width is 100.
_HEIGHT = 40


@dataclass(frozen=True)
class SizePlot:
    """The number of triples over time as a line of steps, on a scale that starts at zero."""

    path: str
    start: datetime
    first: int
    last: int
    largest: int


def changes(dataset: Node) -> list[Node]:
    """A dataset's changes, the latest first."""
    return dataset.ranked("lk:change", "prov:endedAtTime", falling=True)


def change_words(change: Node) -> str:
    """What changed, with licences under their usual names unless only their addresses differ."""
    words: str = change["rdfs:comment"]
    addresses = list(map(str, change.all("lk:gainedLicence") + change.all("lk:lostLicence")))
    names = {address: filters.licence(address) for address in addresses}
    if len(set(names.values())) == len(names):
        for address in sorted(names, key=len, reverse=True):
            words = words.replace(address, names[address])
    return words


def spells(dataset: Node) -> list[Node]:
    """A dataset's runs of visits, the oldest first."""
    return sorted(dataset.all("lk:spell"), key=lambda spell: int(spell.iri.rpartition("-")[2]))


def failures_in_a_row(dataset: Node) -> int:
    """At how many of the latest visits a dataset has failed."""
    return next((spell["lk:failureCount"] for spell in spells(dataset)[-1:]), 0)


def size_plot(dataset: Node) -> SizePlot | None:
    """The plot of a dataset's size over time; `None` unless that has changed."""
    past = [
        each
        for each in dataset.ranked("lk:pastMeasurement", "prov:generatedAtTime")
        if each["dqv:isMeasurementOf"] == concept("lk:Triples") and not each["lk:beforeMergeOf"]
    ]
    if not past or dataset["void:triples"] is None:
        return None
    points = [(each["prov:generatedAtTime"], each["dqv:value"]) for each in past]
    points.append((past[-1]["prov:invalidatedAtTime"], dataset["void:triples"]))
    start, largest = points[0][0], max(size for _, size in points)
    # The present size gets a step of some width, even if it was found just now.
    span = max(node_at("")["dcterms:modified"] - start, (points[-1][0] - start) * 1.1)
    steps = (
        f"H{100 * ((time - start) / span):.1f}V{_HEIGHT * (1 - size / (largest or 1)):.1f}"
        for time, size in points
    )
    path = f"M0 {_HEIGHT}{''.join(steps)}H100V{_HEIGHT}"
    return SizePlot(path, start, points[0][1], points[-1][1], largest)


def feed() -> Response:
    """Serve the latest changes, or all of one `dataset`, as a paged Atom feed (RFC 4287, 5005)."""
    context, dataset = current_context(), None
    if slug := request.args.get("dataset"):
        slug = context.snapshot.manifest.moved.get(slug, slug)
        if not context.chunks.about(paths.dataset(slug)):
            abort(
                410 if slug in context.snapshot.manifest.gone else 404, "There is no such dataset"
            )
        dataset = node_at(paths.dataset(slug))
    found = changes(dataset) if dataset else list(map(Node, _latest_changes()))
    page = page_of(len(found), _ENTRIES_A_PAGE)

    def url_of(number: int) -> str:
        arguments = {"dataset": slug, "page": number if number > 1 else None}
        query = urlencode({name: value for name, value in arguments.items() if value})
        return f"{context.base_url}changes.atom{'?' * bool(query)}{query}"

    text = render_template(
        "changes.xml",
        about=dataset or node_at(""),
        updated=found[0]["prov:endedAtTime"] if found else node_at("")["dcterms:modified"],
        entries=[(Node(each.iri.partition("#")[0]), each) for each in found[page.span]],
        page=page,
        url_of=url_of,
    )
    return Response(text, mimetype="application/atom+xml")


@per_snapshot
def _latest_changes() -> list[str]:
    return [row["change"].value for row in lookups.select("latest_changes")]
