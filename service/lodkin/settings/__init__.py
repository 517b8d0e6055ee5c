"""Every setting, in one flat namespace. A stage is typed with its own group alone."""

from dataclasses import dataclass
from pathlib import Path

from lodkin.settings.cocoe import CocoeSettings
from lodkin.settings.common import StoreSettings
from lodkin.settings.crawl import CrawlSettings
from lodkin.settings.net import NetSettings
from lodkin.settings.pages import PageSettings
from lodkin.settings.publish import PublishSettings
from lodkin.settings.ranking import RankingSettings
from lodkin.settings.read import ReadSettings
from lodkin.settings.serve import ServeSettings
from lodkin.settings.topics import EvaluationSettings, TopicSettings
from lodkin.values.variant import Variant


@dataclass(frozen=True, kw_only=True)
class Settings(
    StoreSettings,
    CrawlSettings,
    NetSettings,
    ReadSettings,
    TopicSettings,
    RankingSettings,
    EvaluationSettings,
    CocoeSettings,
    PublishSettings,
    ServeSettings,
    PageSettings,
):
    """All settings. `load_settings` also checks them and reads the environment and the file."""

    def __post_init__(self) -> None:
        # Programs write `Settings(store="kin", variant="PL")`.
        for name, kind in (("store", Path), ("embedding_cache", Path), ("variant", Variant)):
            if isinstance(value := getattr(self, name), str):
                object.__setattr__(self, name, kind(value))
