"""`lodkin example`: copy the bundled example out of the package."""

import shlex
import shutil
from pathlib import Path

import click

from lodkin.bundled import EXAMPLE
from lodkin.errors import LodkinError


@click.command()
@click.argument("folder", type=click.Path(path_type=Path), default="example")
def command(folder: Path) -> None:
    """Copy a small made-up catalogue and its dumps into FOLDER.

    FOLDER, by default ./example, must be new or empty.

    \b
    lodkin example demo
    lodkin crawl --no-follow demo/catalogue.ttl
    lodkin similar demo/newcomer.ttl
    """
    if folder.exists() and any(folder.iterdir()):
        raise LodkinError(f"{folder}: not empty; name a new folder")
    # File by file, so that the copy of a read-only installation is the user's to change.
    for file in filter(Path.is_file, EXAMPLE.rglob("*")):
        copy = folder / file.relative_to(EXAMPLE)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    catalogue = shlex.quote(str(folder / "catalogue.ttl"))
    click.echo(f"Next: lodkin crawl --no-follow {catalogue}", err=True)
