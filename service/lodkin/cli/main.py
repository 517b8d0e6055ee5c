"""The `lodkin` command: finds its subcommands, and turns failures into one line."""

import errno
import importlib
import logging
from typing import Any

import click

from lodkin.cli.output import WarningHandler
from lodkin.cli.startup import tune_process
from lodkin.errors import LodkinError, UsageError
from lodkin.values.formulas import printable

COMMANDS = (
    "crawl",
    "serve",
    "search",
    "similar",
    "sources",
    "links",
    "linkset",
    "profile",
    "cocoe",
    "query",
    "publish",
    "status",
    "report",
    "history",
    "duplicates",
    "advice",
    "remove",
    "backup",
    "restore",
    "evaluate",
    "validate",
    "export",
    "example",
)


class Commands(click.Group):
    """Each command is `command` in the module of its name, imported only when it is needed."""

    def main(self, *arguments: Any, **options: Any) -> Any:
        tune_process()
        return super().main(*arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"lodkin.cli.{cmd_name}").command
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:
            raise click.NoSuchCommand(args[0], possibilities=COMMANDS, ctx=ctx) from None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LodkinError as error:
            failure = click.ClickException(printable(str(error)))
            failure.exit_code = 2 if isinstance(error, UsageError) else 1  # type: ignore[misc]
            raise failure from error
        except OSError as error:
            if error.errno == errno.EPIPE:  # Click ends quietly when a pipe's reader has gone.
                raise
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(printable(cause)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lodkin")
def main() -> None:
    """Find a linked dataset's kin.

    \b
    lodkin crawl catalogue.ttl dumps/
    lodkin similar my-dump.nt.gz
    lodkin serve
    """
    logger = logging.getLogger("lodkin")
    logger.handlers = [WarningHandler()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
