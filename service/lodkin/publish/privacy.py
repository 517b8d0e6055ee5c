"""What may be shown of a private dataset."""

from msgspec.structs import replace

from lodkin.values.dataset import Dataset
from lodkin.values.profile import Profile
from lodkin.values.record import Failure, Record

# A list of what stays, so that a field added later is private until it is named here.
_COUNTS_AND_SCHEMA = (
    "triples",
    "entities",
    "distinct_subjects",
    "distinct_objects",
    "class_count",
    "property_count",
    "classes",
    "properties",
    "datatypes",
    "languages",
    "defined_classes",
    "defined_properties",
    "vocabularies",
    "is_linkset",
    "problem_count",
)


def publishable(record: Record) -> Record:
    """The record without the instance IRIs and literals of its data, if it is private.

    Its description, counts, schema terms and CoCoE measures stay. Messages go, as a parser's
    may quote the data. Everything that is trained or published starts from this.
    """
    if not record.private:
        return record
    failure, shared = record.failure, record.shared_endpoint
    return replace(
        record,
        dataset=_without_instances(record.dataset),
        shared_endpoint=shared and _without_instances(shared),
        failure=failure and Failure(failure.reason, "The details are private."),
    )


def _without_instances(dataset: Dataset) -> Dataset:
    description = dataset.description
    return Dataset(
        description=replace(description, declared=_counts_and_schema(description.declared)),
        observed=dataset.observed and _counts_and_schema(dataset.observed),
        cocoe=dataset.cocoe,
    )


def _counts_and_schema(profile: Profile) -> Profile:
    return Profile(**{field: getattr(profile, field) for field in _COUNTS_AND_SCHEMA})
