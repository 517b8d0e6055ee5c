"""Settings that several stages share."""

from pathlib import Path

from lodkin.settings.field import Count, Positive, setting, settings_group


@settings_group
class StoreSettings:
    """Where the store is."""

    store: Path = setting(Path("lodkin-store"), "The folder of crawl records and snapshots.")


@settings_group
class RunSettings:
    """The random seed and the number of workers."""

    seed: Count = setting(0, "The seed of every random choice.")
    workers: Positive | None = setting(None, "Worker processes; by default one for each core.")
