"""`lodkin export`."""

import sys

import click

from lodkin import api
from lodkin.cli.options import with_settings
from lodkin.settings import Settings
from lodkin.settings.common import StoreSettings


@click.command("export")
@with_settings(StoreSettings)
def command(settings: Settings) -> None:
    """Print everything that is published, as N-Quads.

    \b
    lodkin export | gzip > catalogue.nq.gz
    """
    api.export(sys.stdout.buffer, settings)
