"""Flags that commands share. Most are made from the settings, so that each is declared once."""

import difflib
import functools
from collections.abc import Callable, Collection
from dataclasses import Field, fields
from pathlib import Path
from typing import Any, get_args, get_origin

import click

from lodkin.errors import UsageError, did_you_mean
from lodkin.settings import Settings
from lodkin.settings.loading import flag_of, load_settings
from lodkin.settings.publish import PublishSettings
from lodkin.settings.remembered import REMEMBERED

Command = Callable[..., Any]

limit_option = click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    metavar="N",
    help="How many to list.",
)

replace_snapshot_option = click.option(
    "--replace-snapshot",
    is_flag=True,
    help="Give up what is published, even if it did not come from these crawl records.",
)


def format_option(*names: str) -> Callable[[Command], Command]:
    """`--format`, given to the command as `form`. The first name is the default."""
    choice = click.Choice(names)
    return click.option("--format", "form", type=choice, default=names[0], show_default=True)


def with_settings(
    *groups: type, shown: Collection[str] = (), but: str = ""
) -> Callable[[Command], Command]:
    """Give a command a flag for each setting of `groups`, and call it with `settings`.

    `--help` lists `--store` and those `shown`; the manual lists the rest. A command that
    publishes makes the store remember its settings, and so also gets `--unset`. The setting
    named by `but` gets no flag, as the command has its own of that name.
    """
    flagged = {
        field.name: field for group in groups for field in fields(group) if field.metadata["flag"]
    }
    flagged.pop(but, None)

    def decorate(function: Command) -> Command:
        @functools.wraps(function)
        def command(config: Path | None, **arguments: Any) -> Any:
            flags = {name: arguments.pop(name) for name in flagged}
            given = {
                name: ",".join(value) if isinstance(value, tuple) else value
                for name, value in flags.items()
                if value not in (None, ())
            }
            given |= _defaults(arguments.pop("unset", ()), given)
            return function(settings=load_settings(config, **given), **arguments)

        click.option(
            "--config",
            type=click.Path(path_type=Path),
            metavar="FILE",
            help="The settings file.  [default: lodkin.toml]",
        )(command)
        if PublishSettings in groups:
            click.option(
                "--unset",
                multiple=True,
                metavar="SETTING",
                help="Make the store forget a setting; `lodkin status` lists those that it has.",
            )(command)
        for name, field in reversed(flagged.items()):
            _option(field, hidden=name not in (*shown, "store"))(command)
        return command

    return decorate


def _defaults(unset: Collection[str], given: Collection[str]) -> dict[str, Any]:
    """A store forgets a setting when it is told the default."""
    names = [name.strip().replace("-", "_") for listed in unset for name in listed.split(",")]
    for name in names:
        if name not in REMEMBERED:
            hint = did_you_mean(difflib.get_close_matches(name, REMEMBERED, 1))
            raise UsageError(f"--unset {name}: a store remembers no such setting.{hint}")
        if name in given:
            raise UsageError(f"{name} cannot be both given and unset")
    return {name: getattr(Settings(), name) for name in names}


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


def read_as_option(command: Command) -> Command:
    """`--as`, given to the command as `read_as`."""
    from lodkin.values.visit import SourceKind  # Loads most of the values.

    kinds = click.Choice(get_args(SourceKind))
    meaning = "What the sources are. With auto, their content decides."
    return click.option("--as", "read_as", type=kinds, help=meaning)(command)
