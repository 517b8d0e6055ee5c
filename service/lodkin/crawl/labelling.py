"""Labels for the classes and properties that their datasets do not label."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from lodkin.crawl.net.policy import Policy
from lodkin.settings import Settings
from lodkin.values.base import Progress
from lodkin.values.record import Record


def wanted_labels(
    records: Iterable[Record], settings: Settings, policy: Policy, progress: Progress
) -> dict[str, str]:
    """Look terms up in their vocabularies. A private dataset's terms are told to nobody."""
    wanted = Counter(term for record in records for term in _unlabelled(record))
    if not wanted or not __import__("importlib.util").util.find_spec("lodkin.crawl.labels"):
        return {}
    from lodkin.crawl.labels import fetch_labels

    terms = [term for term, _ in wanted.most_common()]
    return fetch_labels(terms, settings.store / "vocabularies", settings, policy, progress)


def labelled(record: Record, labels: Mapping[str, str]) -> Record:
    found = {term: labels[term] for term in _unlabelled(record) if term in labels} if labels else {}
    if not found:
        return record
    description = record.dataset.description
    declared = replace(description.declared, labels=found | description.declared.labels)
    description = replace(description, declared=declared)
    return replace(record, dataset=replace(record.dataset, description=description))


def _unlabelled(record: Record) -> Iterator[str]:
    if not record.private:
        profile = record.dataset.profile
        terms = (partition.term for partition in profile.classes + profile.properties)
        yield from (term for term in terms if term not in profile.labels)
