"""The status page: what the crawler read, and what it could not."""

import re
from typing import NamedTuple

import pyoxigraph as ox
from flask import abort, render_template, request

from lodkin.namespaces import LK
from lodkin.web.pages import lookups
from lodkin.web.pages.node import Node, concept
from lodkin.web.pages.pagination import Page, page_of

#: Those that need the operator's attention come first.
_STATES = ("Failed", "Stale", "Read", "Described", "Withdrawn", "Mentioned")
_ROWS_A_PAGE = 100
#: Why a read was partial, by the reason of a problem.
_SHORTFALLS = {
    "Malformed": "Some of it is not valid RDF, and was skipped.",
    "NotRdf": "One of its files is not RDF.",
    "TimedOut": "The time allowed ran out before all of it was read.",
    "TooLarge": "It exceeds a limit on what is read.",
    "Truncated": "What was served may not be the whole dataset.",
}


class StatusFilter(NamedTuple):
    """The datasets that a request's arguments choose."""

    #: The state or failure that they have; `None` for those that were read in part.
    chosen: Node | None
    #: The same, as a property path and a value in SPARQL.
    pattern: str
    page: Page
    #: Those on this page, by IRI.
    datasets: list[Node]


def status_page() -> str:
    """List the datasets in one `state`, with one `failure`, or that were read in part."""
    return render_template(
        "status.html",
        states=_states(),
        failures=_counts("lk:failure"),
        partial=len(lookups.subjects_with("lk:isPartial", "true")),
        only_partial=bool(request.args.get("partial")),
        **_listing()._asdict(),
    )


def narrowed(query: str) -> str:
    """The query behind the table, for the datasets that the request chooses."""
    _, pattern, _, datasets = _listing()
    first, last = (ox.Literal(datasets[end].iri if datasets else "") for end in (0, -1))
    ours = {"lk:state lk:Failed": pattern, '"first"': str(first), '"last"': str(last)}
    return re.sub("|".join(ours), lambda found: ours[found[0]], query)


def _listing() -> StatusFilter:
    if name := request.args.get("failure"):
        via, predicate, known = "lk:visit/", "lk:failure", _counts("lk:failure")
    else:
        name = request.args.get("state") or next(iter(_states()), "Read")
        via, predicate, known = "", "lk:state", _states()
    if name not in known and (known or request.args.keys() & {"state", "failure"}):
        abort(404, f"No dataset is listed as “{name}”")
    chosen: Node | None = concept(f"lk:{name}")
    pattern, iris = f"{via}{predicate} lk:{name}", lookups.subjects_with(predicate, LK + name)
    if request.args.get("partial"):
        chosen, pattern = None, "lk:observation/lk:isPartial true"
        iris = lookups.subjects_with("lk:isPartial", "true")
    page = page_of(len(iris), _ROWS_A_PAGE)
    # A visit or an observation is a fragment of its dataset.
    return StatusFilter(
        chosen, pattern, page, [Node(iri.partition("#")[0]) for iri in iris[page.span]]
    )


def _states() -> dict[str, int]:
    counts = _counts("lk:state")
    return {state: counts[state] for state in _STATES if state in counts}


def shortfalls(observation: Node) -> list[str]:
    """A sentence for each kind of problem in a partial read."""
    reasons = dict.fromkeys(problem["lk:reason"] for problem in observation.all("lk:problem"))
    return [
        _SHORTFALLS.get(reason.iri.removeprefix(LK))
        or f"A part could not be read: {reason['rdfs:label']}."
        for reason in reasons
        if reason
    ]


def _counts(predicate: str) -> dict[str, int]:
    return {iri.removeprefix(LK): count for iri, count in lookups.value_counts(predicate).items()}
