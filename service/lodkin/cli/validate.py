"""`lodkin validate`."""

import click

from lodkin import api
from lodkin.cli.options import with_settings
from lodkin.cli.output import print_table, progress_bars
from lodkin.errors import LodkinError
from lodkin.settings import Settings
from lodkin.settings.common import RunSettings, StoreSettings


@click.command("validate")
@with_settings(StoreSettings, RunSettings, shown=("workers",))
def command(settings: Settings) -> None:
    """Check what is published against the SHACL shapes.

    Lists the violations, and exits with status 1 if there are any.

    \b
    lodkin validate --store my-store
    """
    with progress_bars() as progress:
        violations = api.validate(settings, progress=progress)
    if violations:
        rows = [(found.node, found.property, found.message) for found in violations]
        print_table(("node", "property", "message"), rows)
        raise LodkinError(f"{settings.store}: violations of the shapes: {len(violations):,}")
    click.echo("Everything published conforms to the shapes.")
