"""`lodkin crawl`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from lodkin import api
from lodkin.cli.options import with_settings
from lodkin.cli.output import print_table, progress_bars
from lodkin.cli.status import remark, triples
from lodkin.errors import LodkinError
from lodkin.settings import Settings
from lodkin.settings.cocoe import CocoeSettings
from lodkin.settings.common import StoreSettings
from lodkin.settings.crawl import CrawlSettings
from lodkin.settings.net import NetSettings
from lodkin.settings.publish import PublishSettings
from lodkin.settings.ranking import RankingSettings
from lodkin.settings.read import ReadSettings
from lodkin.settings.topics import TopicSettings

if TYPE_CHECKING:
    from lodkin.values.report import CrawlReport

_LISTED = 40


@click.command("crawl")
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@with_settings(
    *(StoreSettings, CrawlSettings, NetSettings, ReadSettings, CocoeSettings),
    *(TopicSettings, RankingSettings, PublishSettings),
    shown=[
        "follow",
        "allow_host",
        "contact",
        "private",
        "workers",
        "scheduler",
        "topics",
        "variant",
        "base_url",
        "seed",
    ],
)
def command(sources: tuple[str, ...], settings: Settings) -> None:
    """Read, analyse and publish datasets.

    A source is a file, a folder or a URL: a catalogue, a dump or a SPARQL endpoint. With no
    source, those in the store are visited again, and what has not changed is skipped.

    \b
    lodkin crawl --no-follow catalogue.ttl dumps/
    lodkin crawl --contact me@example.org https://lod-cloud.net/lod-data.json
    lodkin crawl
    """
    with progress_bars() as progress:
        report = api.crawl(sources, settings, progress=progress)
    if rows := list(_rows(report)):
        print_table(("", "dataset", "triples", "note"), rows)
    click.echo(
        f"{report.datasets:,} dataset{'s' * (report.datasets != 1)}: {len(report.new):,} new,"
        f" {len(report.changed):,} changed, {report.unchanged:,} unchanged,"
        f" {len(report.failed):,} failed, {len(report.gone):,} gone."
    )
    if report.failed_share > settings.max_failed_share:
        limit = f"max_failed_share ({settings.max_failed_share:g})"
        raise LodkinError(
            f"{len(report.failed)} of {report.datasets} failed, which exceeds {limit}"
        )


def _rows(report: "CrawlReport") -> Iterator[tuple[str, ...]]:
    kinds = {
        "new": [dataset for dataset in report.new if not dataset.failure],
        "changed": [dataset for dataset in report.changed if not dataset.failure],
        "failed": report.failed,
        "gone": report.gone,
    }
    for kind, datasets in kinds.items():
        for dataset in datasets[:_LISTED]:
            yield kind, dataset.slug, triples(dataset), remark(dataset)
        if len(datasets) > _LISTED:
            yield kind, f"{len(datasets) - _LISTED:,} more", "", "see `lodkin status --all`"
