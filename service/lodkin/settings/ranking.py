"""Settings for ranking."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class RankingSettings:
    pass
