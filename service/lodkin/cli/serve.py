"""`lodkin serve`."""

from dataclasses import replace

import click

from lodkin import api
from lodkin.cli.options import with_settings
from lodkin.settings import Settings
from lodkin.settings.common import StoreSettings
from lodkin.settings.pages import PageSettings
from lodkin.settings.serve import ServeSettings


@click.command("serve")
@click.option(
    "--base-url",
    metavar="URL",
    help="The public URL under which IRIs are minted. The store remembers it.",
)
@with_settings(
    StoreSettings, ServeSettings, PageSettings, shown=("host", "port", "workers", "access_log")
)
def command(settings: Settings, base_url: str | None) -> None:
    """Serve the pages, the Linked Data and the SPARQL endpoint.

    It follows the store: what a later crawl publishes goes live without a restart.

    \b
    lodkin serve
    lodkin serve --port 8080 --base-url https://example.org/lodkin/
    """
    run(replace(settings, base_url=base_url or settings.base_url))


def run(settings: Settings) -> None:
    from lodkin.web import server

    address = server.listening_address(settings)
    local_url = _local_url(address, settings.port)
    base_url = _settle_base_url(settings, local_url)

    def announce() -> None:
        public = f", public as {base_url}" if base_url != local_url else ""
        click.echo(f"Open {local_url} (SPARQL at {local_url}sparql){public}. Ctrl-C stops.")

    server.serve(settings, address, announce)


def _local_url(address: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _settle_base_url(settings: Settings, local_url: str) -> str:
    """Mint the RDF again if it is to be served under another base than it has."""
    from lodkin.api.publishing import is_local_default
    from lodkin.store.snapshots import open_snapshot

    stored = open_snapshot(settings.store).manifest.base_url
    wanted = settings.base_url or (local_url if is_local_default(stored) else stored)
    if wanted.removesuffix("/") != stored.removesuffix("/"):
        api.rebase(settings, wanted)
    live = open_snapshot(settings.store)
    live.graph  # noqa: B018 (a damaged store is reported here, once)
    return live.manifest.base_url
