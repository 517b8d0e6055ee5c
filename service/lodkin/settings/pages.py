"""Settings for the pages and uploads."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class PageSettings:
    pass
