"""Changes and uptime in plain words, for the terminal, the pages and the feed."""

from collections.abc import Iterator

from lodkin.namespaces import prefixed, split_iri
from lodkin.values.history import Change, FigureChange, ListChange, Uptime
from lodkin.values.profile import Basis, Figure
from lodkin.values.record import State

_NAMED = 3
_FIGURES = {"class_count": "classes", "property_count": "properties"}
_SINGULAR = {"classes": "class", "properties": "property"}
_STATES = {
    State.READ: "read",
    State.DESCRIBED: "only described",
    State.FAILED: "could not be read",
    State.STALE: "began to fail",
    State.WITHDRAWN: "no longer listed",
}


def change_words(change: Change, *, brief: bool = False) -> list[str]:
    """A phrase for each thing that changed. If `brief`, the size stands for all the figures."""
    figures = change.figures
    if brief or change.old_state is None:
        figures = figures[:1]
    return [
        *_state(change),
        *(f"formerly listed as {slug}" for slug in change.former_slugs),
        *map(figure_words, figures),
        *(phrase for each in change.lists for phrase in _list(each)),
        *([f"changed: {', '.join(change.edited)}"] if change.edited else []),
    ]


def figure_words(change: FigureChange) -> str:
    """The old and the new value, with how each was obtained unless it was counted.

    >>> figure_words(FigureChange("triples", Figure(2148, Basis.COUNTED), Figure(9, Basis.SAMPLED)))
    'triples 2,148 → 9 (sampled)'
    """
    name = _FIGURES.get(change.name, change.name.replace("_", " "))
    old = f"{_figure(change.old)} → " if change.old else ""
    return f"{name} {old}{_figure(change.new)}"


def failing_words(uptime: Uptime | None) -> str:
    """Since when and how often something has failed; nothing if it does not fail now."""
    if not (uptime and uptime.failing_since):
        return ""
    in_a_row = uptime.failures_in_a_row
    return (
        f"failing since {uptime.failing_since.astimezone():%Y-%m-%d}"
        + f", {in_a_row:,} visits in a row" * (in_a_row > 1)
        + f", outage no. {uptime.outages:,}" * (uptime.outages > 1)
    )


def share_words(share: float) -> str:
    """An uptime as a percentage, which is 0% or 100% only if that is exact.

    >>> [share_words(share) for share in (0, 0.001, 2 / 3, 0.999, 1)]
    ['0%', '1%', '67%', '99%', '100%']
    """
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"


def _figure(figure: Figure | None) -> str:
    if figure is None:
        return "unknown"
    if figure.basis is Basis.LOWER_BOUND:
        return f"at least {figure.value:,}"
    return f"{figure.value:,}" + f" ({figure.basis})" * (figure.basis is not Basis.COUNTED)


def _state(change: Change) -> Iterator[str]:
    old, new = change.old_state, change.new_state
    if old is None:
        yield "first recorded"
    elif old is State.WITHDRAWN and new is not old:
        yield "listed again"
    elif old is State.STALE and new in (State.READ, State.DESCRIBED):
        yield f"{new} again"
        return
    if old is not new and (change.failure or old not in (None, State.WITHDRAWN)):
        reason = f" ({change.failure.replace('-', ' ')})" if change.failure else ""
        yield _STATES[new] + reason


def _list(change: ListChange) -> Iterator[str]:
    is_term = change.name in _SINGULAR
    one = _SINGULAR.get(change.name, change.name.removesuffix("s"))
    is_swap = len(change.gained) == len(change.lost) == 1
    if is_swap and not (is_term or change.more_gained or change.more_lost):
        yield f"{one} {change.lost[0]} → {change.gained[0]}"
        return
    for verb, names, more in (
        ("gained", change.gained, change.more_gained),
        ("lost", change.lost, change.more_lost),
    ):
        count = len(names) + more
        shown = [_short(name) if is_term else name for name in names[:_NAMED]]
        if count == 1 and shown:
            yield f"{verb} {one} {shown[0]}"
        elif count:
            listed = f" ({', '.join(shown)}{', …' * (count > len(shown))})" if shown else ""
            yield f"{verb} {count:,} {one if count == 1 else change.name}{listed}"


def _short(term: str) -> str:
    return prefixed(term) or split_iri(term)[1] or term
