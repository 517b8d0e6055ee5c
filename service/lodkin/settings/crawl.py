"""Settings for a crawl."""

import hashlib
from pathlib import Path
from typing import Annotated, Self

from msgspec import Meta, Struct

from lodkin.settings.common import RunSettings
from lodkin.settings.field import Positive, Seconds, Share, setting, settings_group

Slug = Annotated[str, Meta(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*\Z", max_length=80)]
Pattern = Annotated[str, Meta(min_length=1)]


class Location(str):
    """A URL, or a path that counts from the folder of the settings file."""

    __slots__ = ()

    @classmethod
    def resolved(cls, text: str, folder: Path) -> Self:
        if not text.strip():
            raise ValueError("a path or URL is empty")
        is_whole = "://" in text or text.startswith("*")
        return cls(text if is_whole else (folder / Path(text).expanduser()).absolute())


class DatasetRule(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A `[[datasets]]` table: what the operator says about one dataset."""

    #: The IRIs or slugs that it goes by. Several join their datasets.
    names: tuple[str, ...] = ()
    slug: Slug | None = None
    title: str | None = None
    #: Corrections, which replace what the sources say. An empty one just takes that away.
    description: str | None = None
    license: str | None = None
    publisher: str | None = None
    keywords: tuple[str, ...] | None = None
    dumps: tuple[Location, ...] = ()
    endpoint: str | None = None
    graphs: tuple[str, ...] = ()
    #: Whether to keep it apart from the datasets that it would otherwise be merged with.
    split: bool = False
    #: Whether it is known to be no duplicate of the datasets that it resembles.
    distinct: bool = False
    private: bool | None = None

    def __post_init__(self) -> None:
        if not (self.names or self.dumps or self.endpoint):
            raise ValueError("a dataset needs names, dumps or an endpoint")


class ExclusionRule(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An `[[exclude]]` table: the datasets that fit all its keys stay out. `*` is any text."""

    #: A source, or a file or page in one. A dataset that is also listed elsewhere does not fit.
    source: Location | None = None
    #: A slug or an IRI.
    name: Pattern | None = None
    title: Pattern | None = None
    #: A name or an IRI.
    publisher: Pattern | None = None
    #: Whether only datasets of which nothing is known fit.
    stubs: bool = False

    def __post_init__(self) -> None:
        if not (self.source or self.name or self.title or self.publisher or self.stubs):
            raise ValueError("an exclusion needs a source, name, title, publisher or stubs = true")


class UnionRule(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A `[[unions]]` table: datasets whose merged graph is measured and published."""

    slug: Slug
    title: str | None = None
    #: Their IRIs or slugs.
    members: Annotated[tuple[str, ...], Meta(min_length=2)]


@settings_group
class CrawlSettings(RunSettings):
    """What a crawl reads and keeps, and the operator's rules."""

    private: bool = setting(
        False, "Publish only counts and terms of the sources crawled, until `--no-private SOURCE`."
    )
    scheduler: str | None = setting(
        None, "The address of a Dask scheduler, whose workers then read the datasets."
    )
    scheduler_timeout_seconds: Seconds = setting(
        30.0, "How long to wait for the Dask scheduler and its first worker."
    )
    parallel_hosts: Positive = setting(100, "How many hosts are crawled at once.")
    recheck_days: Annotated[float, Meta(ge=0)] = setting(
        6.0, "The age at which an endpoint's figures are fetched again."
    )
    max_failed_share: Share = setting(
        1.0, "The share of datasets that may fail before `crawl` exits with status 1."
    )
    max_lost_share: Share = setting(
        0.2,
        "The share of a source's datasets, or of a dataset's triples, that may vanish at once; "
        "and the share of readable datasets that may begin to fail.",
    )
    accept_losses: bool = setting(
        False, "Believe this crawl's sudden losses, without waiting for a later day's crawl."
    )
    max_catalogue_documents: Positive = setting(
        10_000, "The most pages and dataset IRIs that are fetched for one catalogue."
    )
    max_catalogue_triples: Positive = setting(
        20_000_000, "The most triples of description in one file."
    )
    datasets: tuple[DatasetRule, ...] = setting(
        (),
        "Tables that name, correct, join or split datasets, attach dumps, or mark private.",
        flag=False,
    )
    exclude: tuple[ExclusionRule, ...] = setting(
        (), "Tables that keep datasets out, by their source or by patterns.", flag=False
    )
    unions: tuple[UnionRule, ...] = setting(
        (), "Tables that declare datasets to be measured as one graph.", flag=False
    )

    @property
    def rules_digest(self) -> str:
        """Changes whenever a `[[datasets]]`, `[[exclude]]` or `[[unions]]` table does."""
        return hashlib.sha256(repr((self.datasets, self.exclude, self.unions)).encode()).hexdigest()

    @property
    def distinct_names(self) -> frozenset[str]:
        """Those of the datasets that the rules say are nobody's duplicates."""
        apart = (rule for rule in self.datasets if rule.split or rule.distinct)
        return frozenset(name for rule in apart for name in (*rule.names, rule.slug) if name)

    @property
    def split_names(self) -> frozenset[str]:
        return frozenset(name for rule in self.datasets if rule.split for name in rule.names)
