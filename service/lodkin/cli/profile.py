"""`lodkin profile`."""

import sys

import click

from lodkin import api
from lodkin.cli.options import with_settings
from lodkin.cli.output import progress_bars
from lodkin.settings import Settings
from lodkin.settings.net import NetSettings
from lodkin.settings.read import ReadSettings


@click.command("profile")
@click.argument("source")
@click.option("--iri", metavar="IRI", help="The dataset's IRI.")
@click.option("--title", metavar="TEXT", help="Its title.")
@click.option("--license", "licenses", metavar="IRI", multiple=True, help="Its licence.")
@click.option(
    "--dump-url", "dump_urls", metavar="URL", multiple=True, help="Where its dump is published."
)
@with_settings(ReadSettings, NetSettings)
def command(
    source: str,
    iri: str | None,
    title: str | None,
    licenses: tuple[str, ...],
    dump_urls: tuple[str, ...],
    settings: Settings,
) -> None:
    """Describe a dump or an endpoint in VoID.

    SOURCE is a file, a folder of parts, a URL, a SPARQL endpoint, or - for standard input.
    The Turtle goes to standard output, and no store is needed.

    \b
    lodkin profile data.nt.gz --iri https://example.org/data --title "My data" > void.ttl
    """
    with progress_bars() as progress:
        turtle = api.profile_turtle(
            source,
            settings,
            iri=iri,
            title=title,
            licenses=licenses,
            dump_urls=dump_urls,
            progress=progress,
        )
    sys.stdout.buffer.write(turtle)
