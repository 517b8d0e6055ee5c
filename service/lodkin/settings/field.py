"""How a setting is declared, and how settings are read by group and named in messages."""

import dataclasses
from typing import Annotated, Any, TypeVar, dataclass_transform

from msgspec import Meta

T = TypeVar("T")

Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
Seconds = Annotated[float, Meta(gt=0)]
Share = Annotated[float, Meta(ge=0, le=1)]


@dataclass_transform(kw_only_default=True, frozen_default=True)
def settings_group(cls: type[T]) -> type[T]:
    """Declare a group of settings.

    Only `Settings` is compared or printed, and making those methods would slow every start.
    """
    return dataclasses.dataclass(frozen=True, kw_only=True, eq=False, repr=False)(cls)


def setting(default: T, meaning: str, *, flag: bool = True) -> T:
    """Declare a setting. Tables and secrets take `flag=False`: they have no command-line flag."""
    field: Any = dataclasses.field(default=default, metadata={"meaning": meaning, "flag": flag})
    return field  # type: ignore[no-any-return]


def values_of(settings: object, *groups: type) -> dict[str, Any]:
    """The settings of some groups, sorted by name."""
    names = {field.name for group in groups for field in dataclasses.fields(group)}
    return {name: getattr(settings, name) for name in sorted(names)}


def named_limits(settings: object, *names: str) -> str:
    """Limits as an error names them: `max_query_seconds (60)`."""
    return ", ".join(f"{name} ({getattr(settings, name):g})" for name in names)
