"""Flags that commands share. Most are made from the settings, so that each is declared once."""

import functools
from collections.abc import Callable, Collection
from dataclasses import Field, fields
from pathlib import Path
from typing import Any, get_origin

import click

from lodkin.settings.loading import flag_of, load_settings

Command = Callable[..., Any]

limit_option = click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    metavar="N",
    help="How many to list.",
)


def format_option(*names: str) -> Callable[[Command], Command]:
    """`--format`, given to the command as `form`. The first name is the default."""
    choice = click.Choice(names)
    return click.option("--format", "form", type=choice, default=names[0], show_default=True)


def with_settings(*groups: type, shown: Collection[str] = ()) -> Callable[[Command], Command]:
    """Give a command a flag for each setting of `groups`, and call it with `settings`.

    `--help` lists `--store` and those `shown`; the manual lists the rest.
    """
    flagged = {
        field.name: field for group in groups for field in fields(group) if field.metadata["flag"]
    }

    def decorate(function: Command) -> Command:
        @functools.wraps(function)
        def command(config: Path | None, **arguments: Any) -> Any:
            flags = {name: arguments.pop(name) for name in flagged}
            given = {
                name: ",".join(value) if isinstance(value, tuple) else value
                for name, value in flags.items()
                if value not in (None, ())
            }
            return function(settings=load_settings(config, **given), **arguments)

        click.option(
            "--config",
            type=click.Path(path_type=Path),
            metavar="FILE",
            help="The settings file.  [default: lodkin.toml]",
        )(command)
        for name, field in reversed(flagged.items()):
            _option(field, hidden=name not in (*shown, "store"))(command)
        return command

    return decorate


def _option(field: Field[Any], *, hidden: bool) -> Callable[[Command], Command]:
    flag = flag_of(field.name)
    meaning = field.metadata["meaning"]
    if field.type is bool:
        both = f"{flag}/--no-{flag[2:]}"
        return click.option(both, field.name, default=None, help=meaning, hidden=hidden)
    many = get_origin(field.type) is tuple
    default = (
        ",".join(map(str, field.default)) if isinstance(field.default, tuple) else field.default
    )
    if default not in (None, ""):
        meaning += f"  [default: {default}]"
    metavar = field.name.rpartition("_")[2].upper()
    return click.option(flag, metavar=metavar, multiple=many, help=meaning, hidden=hidden)
