"""A VoID document that a publisher can put beside a dump."""

from collections.abc import Iterator
from datetime import UTC, datetime

from lodkin.namespaces import LOCAL_BASE
from lodkin.publish.linksets import Targets
from lodkin.publish.records import void_statements
from lodkin.publish.turtle import Term, describe, document, iri
from lodkin.values.dataset import Dataset
from lodkin.values.record import Record, State

#: As a fragment of the base, it stands for another dataset in each file that a crawl reads.
_UNNAMED = Term(f"<{LOCAL_BASE}#dataset>")


def void_document(dataset: Dataset) -> bytes:
    """Turtle about the publisher's IRI, or about a made-up one if the dataset has none."""
    return document(_statements(dataset), LOCAL_BASE)


def _statements(dataset: Dataset) -> Iterator[str]:
    subject = iri(dataset.description.iri) or _UNNAMED
    stem = subject.removesuffix(">") + ("-" if "#" in subject else "#")

    def node(fragment: str) -> Term:
        return Term(f"{stem}{fragment}>") if fragment else subject

    now = datetime.now(UTC)
    record = Record(slug="", dataset=dataset, state=State.READ, described_at=now, observed_at=now)
    yield from void_statements(node, record, Targets())
    for term, label in dataset.profile.labels.items():
        if labelled := iri(term):
            yield describe(labelled, "", {"rdfs:label": label})
