"""How a setting is declared."""

import dataclasses
from typing import Annotated, Any, TypeVar

from msgspec import Meta

T = TypeVar("T")

Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
Seconds = Annotated[float, Meta(gt=0)]
Share = Annotated[float, Meta(ge=0, le=1)]


def setting(default: T, meaning: str, *, flag: bool = True) -> T:
    """Declare a setting. Tables and secrets take `flag=False`: they have no command-line flag."""
    field: Any = dataclasses.field(default=default, metadata={"meaning": meaning, "flag": flag})
    return field  # type: ignore[no-any-return]
