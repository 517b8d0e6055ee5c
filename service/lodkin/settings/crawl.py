"""Settings for a crawl."""

from dataclasses import dataclass

from lodkin.settings.common import RunSettings


@dataclass(frozen=True, kw_only=True)
class CrawlSettings(RunSettings):
    pass
