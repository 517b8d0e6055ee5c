"""Settings for CoCoE."""

from dataclasses import dataclass

from lodkin.settings.common import RunSettings


@dataclass(frozen=True, kw_only=True)
class CocoeSettings(RunSettings):
    pass
