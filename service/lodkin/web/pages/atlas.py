"""The map of the catalogue: like datasets lie together, and each region is named by its words."""

from collections import Counter
from dataclasses import dataclass
from textwrap import shorten

import numpy as np
from numpy.typing import NDArray

from lodkin.topics.words import words
from lodkin.web.edition import app_settings, edition
from lodkin.web.pages import lookups, spelling
from lodkin.web.pages.lettering import Label, Sheet
from lodkin.web.pages.lookups import Positions, per_snapshot
from lodkin.web.pages.node import Node

WIDTH, HEIGHT = 600, 540

_MARGIN = 56
_COLOURS = 10
_MAX_LINKS = 250
#: With no more datasets than this, there is room for their titles.
_MAX_TITLED = 40
#: How many of the best matches of a search join a sampled map.
_ADDED_MATCHES = 150


@dataclass(frozen=True)
class Dot:
    x: int
    y: int
    radius: float
    field: int
    title: str
    page: str


@dataclass(frozen=True)
class Field:
    colour: int
    label: Label | None
    #: An SVG path with a point for each dot, whose wide stroke tints the region.
    ground: str


@dataclass(frozen=True)
class Atlas:
    dots: dict[int, Dot]
    fields: list[Field]
    titles: list[Label]
    #: The links between the dots, as an SVG path.
    links: str


@per_snapshot
def atlas() -> Atlas:
    drawn = _sample(app_settings().max_map_datasets).tolist()
    datasets = {position: lookups.dataset_at(position) for position in drawn}
    regions = _regions(_points()[drawn])
    dots = {at: _dot(at, region) for at, region in zip(drawn, regions, strict=True)}
    sheet, titled = Sheet(WIDTH, HEIGHT), list(dots.values()) if len(dots) <= _MAX_TITLED else []
    for dot in titled:
        sheet.take(dot.x, dot.y, dot.radius, dot.radius)
    titles = [
        sheet.write(shorten(dot.title, 24, placeholder="…"), 12, dot.x, dot.y, [dot.radius + 3])
        for dot in titled
    ]
    fields = [
        _field(region, name, [dot for dot in dots.values() if dot.field == region], sheet)
        for region, name in _names(list(datasets.values()), regions).items()
    ]
    return Atlas(dots, fields, list(filter(None, titles)), _links(datasets, dots))


def dots_for(found: Positions) -> tuple[list[Dot], list[Dot]]:
    """The dots that a search leaves out, and those that it finds."""
    dots = atlas().dots
    if len(found) == len(_points()):
        return [], list(dots.values())
    drawn = np.fromiter(dots, np.intp)
    is_found = np.isin(drawn, found)
    matches = [dots[position] for position in drawn[is_found].tolist()]
    for position in np.setdiff1d(found[:_ADDED_MATCHES], drawn).tolist():
        nearest = np.square(_points()[drawn] - _points()[position]).sum(axis=1).argmin()
        matches.append(_dot(position, dots[drawn[nearest]].field))
    return [dots[position] for position in drawn[~is_found].tolist()], matches


@per_snapshot
def _points() -> NDArray[np.floating]:
    points: NDArray[np.floating] = edition().index.positions()
    return points * (np.array([WIDTH, HEIGHT]) - 2 * _MARGIN) + _MARGIN


def _sample(size: int) -> Positions:
    """The most prominent datasets, and a fixed random choice of the others."""
    prominent, others = np.split(lookups.by_prominence(), [size // 10])
    return np.concatenate([prominent, np.random.default_rng(0).permutation(others)])[:size]


def _regions(points: NDArray[np.floating]) -> list[int]:
    from scipy.cluster.hierarchy import fcluster, ward

    if len(points) < 2:
        return [0] * len(points)
    count = min(_COLOURS, round(1.3 * len(points) ** 0.5))
    return [int(region) - 1 for region in fcluster(ward(points), count, "maxclust")]


def _dot(position: int, field: int) -> Dot:
    dataset = lookups.dataset_at(position)
    x, y = _points()[position]
    smallest = max(3.5, min(7, 60 / len(_points()) ** 0.5))
    radius = smallest + min(8, lookups.tally("lk:linksTo").get(dataset.iri, 0) ** 0.5)
    title = dataset["dcterms:title"]
    return Dot(round(x), round(y), round(radius, 1), field, title, spelling.page(dataset))


def _names(datasets: list[Node], fields: list[int]) -> dict[int, str]:
    """For each field, the words of titles and keywords that are common in it and rare outside."""
    inside: dict[int, Counter[str]] = {field: Counter() for field in sorted(fields)}
    for dataset, field in zip(datasets, fields, strict=True):
        said = " ".join([dataset["dcterms:title"], *dataset.all("dcat:keyword")])
        inside[field].update(sorted(set(words(said.lower()))))
    anywhere: Counter[str] = sum(inside.values(), Counter())
    names = {}
    for field, counts in inside.items():
        merit = Counter({word: n**3 / anywhere[word] ** 2 for word, n in counts.items() if n > 1})
        names[field] = ", ".join(word for word, _ in merit.most_common(2))
    return names


def _field(colour: int, name: str, dots: list[Dot], sheet: Sheet) -> Field:
    x, y = np.median([(dot.x, dot.y) for dot in dots], axis=0)
    label = sheet.write(name, 18, x, y, range(0, 90, 6)) if name else None
    return Field(colour, label, "".join(f"M{dot.x} {dot.y}h0" for dot in dots))


def _links(datasets: dict[int, Node], dots: dict[int, Dot]) -> str:
    pairs = [
        (dots[position], dots[target])
        for position, dataset in datasets.items()
        for target in lookups.positions_of([node.iri for node in dataset.all("lk:linksTo")])
        if target in dots
    ]
    return "".join(
        f"M{a.x} {a.y}Q{(a.x + b.x) // 2 + (b.y - a.y) // 6} {(a.y + b.y) // 2 - (b.x - a.x) // 6}"
        f" {b.x} {b.y}"
        for a, b in pairs[:: len(pairs) // _MAX_LINKS + 1]
    )
