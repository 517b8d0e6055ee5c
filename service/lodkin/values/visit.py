"""What a crawl remembers of each file, URL and endpoint. None of it is published as it stands.

A location is a URL as it was given, secrets and all, or an absolute path.
"""

from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from typing import Any, Literal

from msgspec.structs import replace

from lodkin.errors import Reason
from lodkin.values.base import Value
from lodkin.values.dataset import Dataset
from lodkin.values.description import Description
from lodkin.values.profile import Figure, Problem
from lodkin.values.record import Failure, Loss

#: What the operator says that a source is; with `auto`, its content decides.
SourceKind = Literal["auto", "catalogue", "dump", "endpoint"]


class Role(StrEnum):
    """What a target is read as."""

    #: Given by the operator: its content decides.
    SOURCE = "source"
    #: A file in a folder: like a source, but skipped if it is not RDF.
    FILE = "file"
    #: A further page of a catalogue.
    PAGE = "page"
    #: A catalogue that another one lists.
    CATALOGUE = "catalogue"
    #: The IRI of a dataset that a catalogue lists and does not describe.
    DATASET = "dataset"
    #: The parts and mirrors of one dump.
    DUMP = "dump"
    #: A download that is not said to hold the whole dataset.
    EXCERPT = "excerpt"
    ENDPOINT = "endpoint"
    #: A union declared in the settings, by its name.
    UNION = "union"


class VisitTarget(Value, frozen=True, order=True):
    """What one job reads."""

    role: Role
    locations: tuple[str, ...]
    #: The named graphs of an endpoint; none means all of it.
    graphs: tuple[str, ...] = ()
    #: Those of several locations that are not said to be RDF, and are parts only if they are.
    unsure: tuple[str, ...] = ()

    @property
    def location(self) -> str:
        return self.locations[0]


class Listing(Value, frozen=True, kw_only=True):
    """What one document says about one dataset."""

    description: Description
    #: The ways to read its data, best first.
    access: tuple[VisitTarget, ...] = ()
    #: The IRIs of the datasets that it is a part of.
    part_of: tuple[str, ...] = ()
    #: Whether the document names it only as the target of links.
    mentioned: bool = False

    @property
    def is_bare(self) -> bool:
        """Whether it gives the dataset's IRI and nothing else."""
        description = self.description
        return not description.titles and self == Listing(
            description=Description(iri=description.iri)
        )


class Findings(Value, frozen=True, kw_only=True):
    """What one read gives: a catalogue's listings, data that may describe itself, or both."""

    listings: tuple[Listing, ...] = ()
    next_pages: tuple[str, ...] = ()
    #: The documents of the catalogues that a catalogue lists.
    catalogues: tuple[str, ...] = ()
    #: Whether the listings were embedded in HTML.
    is_web_page: bool = False
    #: Whether that has no end tag, which HTML allows, but which may also show a cut.
    is_unclosed: bool = False
    #: How many datasets a paged catalogue says that it has (`hydra:totalItems`).
    total_items: int | None = None
    data: Dataset | None = None
    #: The first few things that had to be skipped.
    problems: tuple[Problem, ...] = ()
    #: The data as CoCoE's `DistinctTriples`, if the analysis asked for them.
    triples: Any = None


class Validator(Value, frozen=True, kw_only=True):
    """What tells whether a file or download has changed."""

    digest: str
    etag: str | None = None
    last_modified: str | None = None
    #: Where redirects led, which is the one place that those two hold for.
    moved_to: str | None = None
    #: A download's bytes.
    size: int = 0
    #: False for one of a dump's locations that gave no triples.
    holds_rdf: bool = True
    #: Whether further pages follow, which may change while this one does not.
    is_paged: bool = False
    #: A local file's size and times of change.
    stamp: tuple[int, ...] = ()


def digests(validators: Mapping[str, Validator]) -> dict[str, str]:
    """The digest of each location's content."""
    return {location: validator.digest for location, validator in validators.items()}


class Hold(Value, frozen=True):
    """Datasets that a source has stopped listing, and that are not withdrawn yet."""

    message: str
    loss: Loss
    #: What identifies them.
    names: tuple[str, ...]

    @property
    def failure(self) -> Failure:
        """As their records have it."""
        return Failure(Reason.SUDDEN_LOSS, self.message, self.loss)


class Visit(Value, frozen=True, kw_only=True):
    """The last attempt to read a target, and what the last good one found."""

    target: VisitTarget
    #: The source that led to it, if it is a document of one.
    source: str | None = None
    read_as: SourceKind = "auto"
    visited_at: datetime
    failure: Failure | None = None
    validators: dict[str, Validator] = {}
    #: The settings that bore on the last attempt's outcome, by name.
    settings: dict[str, str] = {}
    read_at: datetime | None = None
    #: When an earlier release had read the same bytes, if that is what the last read found.
    same_as_read_at: datetime | None = None
    is_endpoint: bool = False
    problems: tuple[Problem, ...] = ()
    is_unclosed: bool = False
    #: What a catalogue lists, and the files or documents that it or a folder leads to.
    listings: tuple[Listing, ...] = ()
    leads: tuple[VisitTarget, ...] = ()
    total_items: int | None = None
    #: What it listed and led to before, until it is decided that those datasets are gone.
    dropped: tuple[Listing, ...] = ()
    dropped_leads: tuple[VisitTarget, ...] = ()
    #: If it was cut off or had new `flaws` when it dropped them: the flaws that it had before.
    flaws_before_damage: tuple[str, ...] | None = None
    #: For a source, why what it and its documents have dropped is still kept.
    hold: Hold | None = None
    #: For a dump or an endpoint: what it says of itself, and the number of what was found in it.
    description: Description = Description()
    result: int | None = None
    #: The size of that result.
    triples: Figure | None = None
    #: The slug of the removed dataset that it held; it is then not read again.
    removed: str | None = None

    @property
    def complaint(self) -> Failure | None:
        """Why the last attempt failed, or else why datasets are held."""
        return self.failure or (self.hold.failure if self.hold else None)

    @property
    def flaws(self) -> tuple[str, ...]:
        """The signs that it is not whole, without the places, which any edit may move."""
        return (*(each.message for each in self.problems), *["no end tag"] * self.is_unclosed)

    @property
    def as_listed(self) -> VisitTarget:
        """Its data as a catalogue would list it."""
        role = Role.ENDPOINT if self.is_endpoint else Role.DUMP
        return replace(self.target, role=role)


class Source(Value, frozen=True):
    """A file, folder or URL that the operator gave to a crawl."""

    location: str
    private: bool = False

    @property
    def target(self) -> VisitTarget:
        return VisitTarget(Role.SOURCE, (self.location,))
