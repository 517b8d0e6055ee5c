"""Applies the rules that make datasets private, before anything is published."""

import difflib

from lodkin.errors import UsageError, did_you_mean
from lodkin.settings.crawl import CrawlSettings
from lodkin.store.records import Records


def hide_private(records: Records, settings: CrawlSettings) -> None:
    """`UsageError` if a rule misses its dataset, which would then be published whole."""
    for rule in (rule for rule in settings.datasets if rule.private and rule.names):
        names = [*rule.names, rule.slug] if rule.slug else rule.names
        if not any(map(records.find, names)):
            hint = did_you_mean(difflib.get_close_matches(names[0], records.marks(), 3))
            cause = f"the private dataset {names[0]} is not in the store"
            raise UsageError(f"Nothing is published, as {cause}.{hint}")
        records.hide(names)
