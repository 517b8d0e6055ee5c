"""Settings for requests to other hosts."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class NetSettings:
    pass
