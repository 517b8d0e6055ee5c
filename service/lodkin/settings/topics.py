"""Settings for the topic model."""

from dataclasses import dataclass

from lodkin.settings.common import RunSettings


@dataclass(frozen=True, kw_only=True)
class TopicSettings(RunSettings):
    pass
