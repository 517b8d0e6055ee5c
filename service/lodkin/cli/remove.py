"""`lodkin remove`."""

import click

from lodkin import api
from lodkin.cli.options import with_settings
from lodkin.cli.output import progress_bars
from lodkin.settings import Settings
from lodkin.settings.common import StoreSettings
from lodkin.settings.publish import PublishSettings
from lodkin.settings.ranking import RankingSettings
from lodkin.settings.topics import TopicSettings


@click.command("remove")
@click.argument("names", nargs=-1, required=True, metavar="NAME...")
@click.option("--undo", is_flag=True, help="Let removed datasets in again at the next crawl.")
@with_settings(StoreSettings, TopicSettings, RankingSettings, PublishSettings)
def command(names: tuple[str, ...], undo: bool, settings: Settings) -> None:
    """Forget a dataset or a source.

    A dataset, named by its slug or IRI, stays out of later crawls. A source, named by its path or
    URL, is no longer visited, and the datasets that only it listed are withdrawn.

    \b
    lodkin remove diseasome
    lodkin remove old-catalogue.ttl
    """
    with progress_bars() as progress:
        slugs = api.remove(names, settings, undo=undo, progress=progress)
    for slug in slugs:
        click.echo(
            f"{slug} comes back at the next crawl." if undo else f"{slug} is no longer listed."
        )
