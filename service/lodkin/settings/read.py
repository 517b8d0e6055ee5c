"""Settings for reading dumps."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class ReadSettings:
    pass
