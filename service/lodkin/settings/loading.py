"""Settings from flags, then `LODKIN_*` variables, then `lodkin.toml`."""

import difflib
import os
from collections.abc import Iterator, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any, get_origin

import msgspec

from lodkin.errors import UsageError, did_you_mean
from lodkin.settings import Settings
from lodkin.settings.crawl import Location

DEFAULT_FILE = Path("lodkin.toml")
_TYPES = {field.name: field.type for field in fields(Settings)}


def load_settings(config: Path | str | None = None, **overrides: Any) -> Settings:
    """Read and check the settings; `overrides` win over variables, and those over the file.

    The file is `config`, else `$LODKIN_CONFIG`, else `./lodkin.toml` if there is one. Relative
    paths in it count from its folder.
    """
    values: dict[str, Any] = {}
    named = config or os.environ.get("LODKIN_CONFIG")
    file = Path(named or DEFAULT_FILE)
    if named or file.exists():
        for name, value in _read_file(file).items():
            values[name] = checked_value(name, value, f"{file}: {name}", file.parent)
    for name, variable, text in _variables(os.environ):
        values[name] = checked_value(name, text, variable)
    for name, value in overrides.items():
        values[name] = checked_value(name, value, flag_of(name))
    return Settings(**values)


def flag_of(name: str) -> str:
    """A setting's command-line flag: `--base-url` for `base_url`."""
    return "--" + name.replace("_", "-")


def _read_file(file: Path) -> dict[str, Any]:
    import tomllib  # Most runs have no file.

    try:
        table = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror}") from error
    except ValueError as error:
        raise UsageError(f"{file}: not valid TOML in UTF-8: {error}") from error
    return {name.replace("-", "_"): value for name, value in table.items()}


def _variables(environment: Mapping[str, str]) -> Iterator[tuple[str, str, str]]:
    for name in _TYPES:
        variable = f"LODKIN_{name.upper()}"
        if text := environment.get(variable):
            yield name, variable, text


def checked_value(name: str, value: Any, origin: str, folder: Path = Path()) -> Any:
    """A value as its setting's type, with paths that count from `folder`; errors name `origin`."""
    if name not in _TYPES:
        hint = did_you_mean(difflib.get_close_matches(name, _TYPES, 1))
        raise UsageError(f"{origin}: no such setting.{hint}")
    if get_origin(_TYPES[name]) is tuple and isinstance(value, str):
        value = [item.strip() for item in value.split(",") if item.strip()]

    def located(kind: type, text: str) -> Location | Path:
        if kind is Location:
            return Location.resolved(text, folder)
        return folder / Path(text).expanduser()

    try:
        return msgspec.convert(value, _TYPES[name], strict=False, dec_hook=located)
    except msgspec.ValidationError as error:
        raise UsageError(f"{origin}: {error}") from error
